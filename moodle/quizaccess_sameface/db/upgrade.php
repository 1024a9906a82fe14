<?php
// This file is part of Moodle - http://moodle.org/
//
// Moodle is free software: you can redistribute it and/or modify
// it under the terms of the GNU General Public License as published by
// the Free Software Foundation, either version 3 of the License, or
// (at your option) any later version.
//
// Moodle is distributed in the hope that it will be useful,
// but WITHOUT ANY WARRANTY; without even the implied warranty of
// MERCHANTABILITY or FITNESS FOR A PARTICULAR PURPOSE.  See the
// GNU General Public License for more details.
//
// You should have received a copy of the GNU General Public License
// along with Moodle.  If not, see <http://www.gnu.org/licenses/>.

/**
 * Upgrade steps.
 *
 * @package   quizaccess_sameface
 * @copyright 2027 The Sameface contributors
 * @license   http://www.gnu.org/copyleft/gpl.html GNU GPL v3 or later
 */

/**
 * Upgrades the plugin's tables.
 *
 * @param int $oldversion The version that is installed.
 * @return bool
 */
function xmldb_quizaccess_sameface_upgrade($oldversion) {
    global $DB;
    $dbman = $DB->get_manager();

    if ($oldversion < 2027010300) {
        $quizzes = new xmldb_table('quizaccess_sameface');
        foreach (['timeoff' => '10', 'openuntil' => '10', 'startonly' => '1'] as $name => $length) {
            $dbman->add_field($quizzes, new xmldb_field($name, XMLDB_TYPE_INTEGER, $length, null, XMLDB_NOTNULL, null, '0'));
        }
        $dbman->add_field(new xmldb_table('quizaccess_sameface_attempt'), new xmldb_field('loginhash', XMLDB_TYPE_CHAR, '64'));

        $until = time() + 4 * HOURSECS;
        foreach ($DB->get_fieldset('quizaccess_sameface', 'quizid', ['opentoall' => 1]) as $quizid) {
            $DB->set_field('quizaccess_sameface', 'openuntil', $until, ['quizid' => $quizid]);
            $claims = json_encode(['at' => time(), 'open_until' => $until]);
            $DB->insert_record('quizaccess_sameface_report', ['quizid' => $quizid, 'event' => 'opened', 'claims' => $claims]);
        }
        $dbman->drop_field($quizzes, new xmldb_field('opentoall'));

        // The hash now covers the browser too. With the old one, a sitting student's answers would pass for a stranger's.
        $DB->set_field('quizaccess_sameface_attempt', 'sessionhash', null, ['timeended' => 0]);

        upgrade_plugin_savepoint(true, 2027010300, 'quizaccess', 'sameface');
    }
    if ($oldversion < 2027010401) {
        $field = new xmldb_field('waitsforstaff', XMLDB_TYPE_INTEGER, '1', null, XMLDB_NOTNULL, null, '0');
        $dbman->add_field(new xmldb_table('quizaccess_sameface'), $field);

        upgrade_plugin_savepoint(true, 2027010401, 'quizaccess', 'sameface');
    }
    return true;
}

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
 * Backup.
 *
 * @package   quizaccess_sameface
 * @copyright 2027 The Sameface contributors
 * @license   http://www.gnu.org/copyleft/gpl.html GNU GPL v3 or later
 */

defined('MOODLE_INTERNAL') || die();

require_once($CFG->dirroot . '/mod/quiz/backup/moodle2/backup_mod_quiz_access_subplugin.class.php');

/**
 * Records that a quiz is proctored. That its gate was lifted is left out, so a copy starts with the gate in place.
 *
 * @package   quizaccess_sameface
 * @copyright 2027 The Sameface contributors
 * @license   http://www.gnu.org/copyleft/gpl.html GNU GPL v3 or later
 */
class backup_quizaccess_sameface_subplugin extends backup_mod_quiz_access_subplugin {
    #[\Override]
    protected function define_quiz_subplugin_structure() {
        $setting = new backup_nested_element('quizaccess_sameface', null, ['quizid']);
        $proctored = ['quizid' => backup::VAR_ACTIVITYID, 'timeoff' => backup_helper::is_sqlparam(0)];
        $setting->set_source_table('quizaccess_sameface', $proctored);
        $wrapper = new backup_nested_element($this->get_recommended_name());
        $subplugin = $this->get_subplugin_element();
        $subplugin->add_child($wrapper);
        $wrapper->add_child($setting);
        return $subplugin;
    }
}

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

namespace quizaccess_sameface\privacy;

use core_privacy\local\metadata\collection;
use core_privacy\local\request\approved_contextlist;
use core_privacy\local\request\approved_userlist;
use core_privacy\local\request\contextlist;
use core_privacy\local\request\transform;
use core_privacy\local\request\userlist;
use core_privacy\local\request\writer;
use quizaccess_sameface\attempts;
use quizaccess_sameface\outbox;

/**
 * Privacy provider. It finds its own contexts, because a student who did the check may have no quiz attempt.
 *
 * @package   quizaccess_sameface
 * @copyright 2027 The Sameface contributors
 * @license   http://www.gnu.org/copyleft/gpl.html GNU GPL v3 or later
 */
class provider implements
    \core_privacy\local\request\core_userlist_provider,
    \core_privacy\local\metadata\provider,
    \core_privacy\local\request\plugin\provider {
    /** @var string Joins each attempt to its quiz's context. Every queued report about a student has such an attempt. */
    private const FROM = "FROM {quizaccess_sameface_attempt} a
                          JOIN {course_modules} cm ON cm.instance = a.quizid
                          JOIN {modules} m ON m.id = cm.module AND m.name = 'quiz'
                          JOIN {context} c ON c.instanceid = cm.id AND c.contextlevel = " . CONTEXT_MODULE;

    #[\Override]
    public static function get_metadata(collection $collection): collection {
        $describe = fn(string ...$names) => array_combine($names, array_map(fn($name) => "privacy:metadata:$name", $names));
        return $collection
            ->add_database_table(
                attempts::TABLE,
                $describe('userid', 'attemptnumber', 'timestarted', 'timeended', 'sessionhash', 'loginhash'),
                'privacy:metadata:attempts',
            )
            ->add_database_table(outbox::TABLE, $describe('userid', 'attemptnumber', 'event'), 'privacy:metadata:reports')
            ->add_external_location_link(
                'sameface',
                $describe('userid', 'fullname', 'email', 'idnumber', 'role', 'groups', 'picture', 'language', 'timezone')
                    + $describe('attemptnumber', 'event', 'sessionhash', 'camera'),
                'privacy:metadata:sameface',
            );
    }

    #[\Override]
    public static function get_contexts_for_userid(int $userid): contextlist {
        return (new contextlist())->add_from_sql('SELECT c.id ' . self::FROM . ' WHERE a.userid = :userid', ['userid' => $userid]);
    }

    #[\Override]
    public static function get_users_in_context(userlist $userlist) {
        $sql = 'SELECT a.userid ' . self::FROM . ' WHERE c.id = :contextid';
        $userlist->add_from_sql('userid', $sql, ['contextid' => $userlist->get_context()->id]);
    }

    #[\Override]
    public static function export_user_data(approved_contextlist $contextlist) {
        global $DB;
        $time = fn($time) => $time ? transform::datetime($time) : null;
        foreach ($contextlist as $context) {
            $owner = ['quizid' => self::quiz_id($context), 'userid' => $contextlist->get_user()->id];
            $attempts = array_map(fn($row) => [
                'attemptnumber' => $row->attemptnumber,
                'timestarted' => $time($row->timestarted),
                'timeended' => $time($row->timeended),
                'sessionhash' => $row->sessionhash,
                'loginhash' => $row->loginhash,
            ], array_values($DB->get_records(attempts::TABLE, $owner, 'attemptnumber')));
            if ($attempts) {
                writer::with_context($context)->export_data([get_string('pluginname', 'quizaccess_sameface')], (object) [
                    'attempts' => $attempts,
                    'reports' => array_values($DB->get_records(outbox::TABLE, $owner, 'id', 'id, attemptnumber, event, claims')),
                ]);
            }
        }
    }

    #[\Override]
    public static function delete_data_for_all_users_in_context(\context $context) {
        global $DB;
        self::delete($context, $DB->get_fieldset(attempts::TABLE, 'userid', ['quizid' => self::quiz_id($context)]));
    }

    #[\Override]
    public static function delete_data_for_user(approved_contextlist $contextlist) {
        foreach ($contextlist as $context) {
            self::delete($context, [$contextlist->get_user()->id]);
        }
    }

    #[\Override]
    public static function delete_data_for_users(approved_userlist $userlist) {
        self::delete($userlist->get_context(), $userlist->get_userids());
    }

    /**
     * Deletes some students' rows.
     *
     * @param \context $context Where.
     * @param int[] $userids Whose.
     */
    private static function delete(\context $context, array $userids): void {
        global $DB;
        [$among, $params] = $DB->get_in_or_equal($userids, onemptyitems: -1);
        foreach ([attempts::TABLE, outbox::TABLE] as $table) {
            $DB->delete_records_select($table, "userid $among AND quizid = ?", [...$params, self::quiz_id($context)]);
        }
    }

    /**
     * The quiz of a context.
     *
     * @param \context $context Any context.
     * @return int The quiz's id, or 0 if it is not a quiz's.
     */
    private static function quiz_id(\context $context): int {
        $cm = $context->contextlevel == CONTEXT_MODULE ? get_coursemodule_from_id('quiz', $context->instanceid) : null;
        return $cm->instance ?? 0;
    }
}

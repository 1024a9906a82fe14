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

namespace quizaccess_sameface;

use core\event\base;
use mod_quiz\quiz_attempt;

/**
 * Tells Sameface what becomes of each attempt, whatever the student's browser does.
 *
 * @package   quizaccess_sameface
 * @copyright 2027 The Sameface contributors
 * @license   http://www.gnu.org/copyleft/gpl.html GNU GPL v3 or later
 */
final class observer {
    /** @var int Seconds after a move in which the old device may still be saving what was typed on it. */
    private const HANDOVER = 90;

    /**
     * An attempt has started.
     *
     * @param base $event The event.
     */
    public static function started(base $event): void {
        $attempt = $event->get_record_snapshot('quiz_attempts', $event->objectid);
        if (proctored_quiz::is_reported($attempt->quiz)) {
            (new attempts($attempt->quiz, $attempt->userid))->open($attempt);
        }
    }

    /**
     * Answers were saved. Moodle asks no access rule first, and to refuse would lose them, so a stranger's are reported.
     *
     * @param base $event The event.
     */
    public static function saved(base $event): void {
        $attempt = $event->get_record_snapshot('quiz_attempts', $event->objectid);
        if ($attempt->preview || !proctored_quiz::is_gated($attempt->quiz, $attempt->userid)) {
            return;
        }
        $attempts = new attempts($attempt->quiz, $attempt->userid);
        $row = $attempt->state === quiz_attempt::IN_PROGRESS ? $attempts->open($attempt) : $attempts->latest();
        // Until a login has passed the check there is no other one, as when the gate came down in mid-attempt.
        if (!empty($row->sessionhash) && !gate::is_sitting($row) && time() > $row->timemoved + self::HANDOVER) {
            outbox::add($attempt->quiz, gate::shares_login($row) ? 'other_browser' : 'saved_elsewhere', [], $row);
        }
    }

    /**
     * An attempt was submitted or abandoned, or its time ran out.
     *
     * @param base $event The event.
     */
    public static function ended(base $event): void {
        global $SCRIPT;
        $attempt = $event->get_record_snapshot('quiz_attempts', $event->objectid);
        $attempts = new attempts($attempt->quiz, $attempt->userid);
        $row = $attempts->current();
        if (empty($row->attemptid)) {
            // Either it ended when it became overdue, or Sameface has not heard of its start.
            if ($attempt->preview || $attempts->knows($attempt->id) || !proctored_quiz::is_reported($attempt->quiz)) {
                return;
            }
            $row = $attempts->open($attempt);
        }
        if ($SCRIPT === '/mod/quiz/processattempt.php') {
            self::saved($event);
            $attempts->end($row, time(), false);
            return;
        }
        // Cron may notice a deadline long after it has passed.
        $deadline = quiz_attempt::create($attempt->id)->get_access_manager(time())->get_end_time($attempt);
        $attempts->end($row, min(time(), $deadline ?: time()), true);
    }

    /**
     * A teacher has deleted an attempt.
     *
     * @param base $event The event.
     */
    public static function deleted(base $event): void {
        // Looking for the current attempt ends one that has gone.
        (new attempts($event->other['quizid'], $event->relateduserid))->current();
    }

    /**
     * A course has been reset.
     *
     * @param base $event The event.
     */
    public static function reset(base $event): void {
        foreach (get_fast_modinfo($event->courseid, -1)->get_instances_of('quiz') as $cm) {
            proctored_quiz::reset($cm, !empty($event->other['reset_options']['reset_quiz_attempts']));
        }
    }
}

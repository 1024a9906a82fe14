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

use mod_quiz\quiz_attempt;

/**
 * What Moodle keeps about a quiz: whether it is proctored, and whether its gate is lifted.
 *
 * @package   quizaccess_sameface
 * @copyright 2027 The Sameface contributors
 * @license   http://www.gnu.org/copyleft/gpl.html GNU GPL v3 or later
 */
final class proctored_quiz {
    /** @var string The table. A quiz has a row once it has been proctored. */
    public const TABLE = 'quizaccess_sameface';

    /** @var int How long a quiz stays open to everyone, in seconds. */
    public const OPEN_FOR = 4 * HOURSECS;

    /**
     * The row of a quiz that is or was proctored.
     *
     * @param int $quizid The quiz.
     * @return \stdClass|null
     */
    public static function row(int $quizid): ?\stdClass {
        global $DB;
        return $DB->get_record(self::TABLE, ['quizid' => $quizid]) ?: null;
    }

    /**
     * Whether a quiz is proctored.
     *
     * @param int $quizid The quiz.
     * @return bool
     */
    public static function is_on(int $quizid): bool {
        global $DB;
        return $DB->record_exists(self::TABLE, ['quizid' => $quizid, 'timeoff' => 0]);
    }

    /**
     * Whether Sameface is told of new attempts. A box that was ticked by mistake, and unticked unused, tells it of none.
     *
     * @param int $quizid The quiz.
     * @return bool
     */
    public static function is_reported(int $quizid): bool {
        global $DB;
        return self::is_on($quizid) || $DB->record_exists_select(attempts::TABLE, 'quizid = ? AND timeadmitted > 0', [$quizid]);
    }

    /**
     * Whether a quiz is proctored, and neither a teacher nor the outage switch has lifted its gate.
     *
     * An attempt that was under way while it was lifted stays so, since Sameface may still be down.
     *
     * @param int $quizid The quiz.
     * @param int $userid The student, or 0 for one who has yet to start.
     * @return bool
     */
    public static function is_gated(int $quizid, int $userid = 0): bool {
        $row = self::row($quizid);
        return $row && !$row->timeoff && !self::lifts(max($row->openuntil, outage_switch::until()), $quizid, $userid);
    }

    /**
     * Whether an opening holds for a student: it has yet to end, or their attempt was under way before it did.
     *
     * @param int $until When it ends or ended, or 0 if there was none.
     * @param int $quizid The quiz.
     * @param int $userid The student, or 0 for one who has yet to start.
     * @return bool
     */
    public static function lifts(int $until, int $quizid, int $userid): bool {
        return $until > time() || ($until && $userid && ((new attempts($quizid, $userid))->under_way_since() ?? $until) < $until);
    }

    /**
     * Switches proctoring on or off, and tells Sameface.
     *
     * @param int $quizid The quiz.
     * @param bool $on The new setting.
     * @param int|null $copiedfrom The quiz on this site whose settings Sameface should copy.
     */
    public static function set(int $quizid, bool $on, ?int $copiedfrom = null): void {
        global $DB;
        if ($on === self::is_on($quizid)) {
            return;
        }
        if ($row = self::row($quizid)) {
            $DB->update_record(self::TABLE, ['id' => $row->id, 'timeoff' => $on ? 0 : time(), 'openuntil' => 0]);
        } else {
            $DB->insert_record(self::TABLE, ['quizid' => $quizid]);
        }
        $origin = $copiedfrom ? ['copied_from' => tool::resource_link($copiedfrom)] : [];
        outbox::add($quizid, 'switched', ['enabled' => $on] + $origin + outbox::actor());
        if ($on) {
            self::report_missed_attempts($quizid, $row->timeoff ?? time());
        }
    }

    /**
     * Lifts the gate for a while or puts it back, on the record.
     *
     * @param \cm_info $cm The quiz.
     * @param bool $open Whether students get in without Sameface.
     */
    public static function open_to_all(\cm_info $cm, bool $open): void {
        global $DB;
        if (!self::is_on($cm->instance)) {
            return;
        }
        $until = $open ? time() + self::OPEN_FOR : 0;
        $DB->set_field(self::TABLE, 'openuntil', $until, ['quizid' => $cm->instance]);
        outbox::add($cm->instance, 'opened', array_filter(['open_until' => $until]) + outbox::actor());
        event\gate_updated::create(['context' => $cm->context, 'other' => ['opentoall' => $open]])->trigger();
    }

    /**
     * Follows a course reset: the gate is put back, and Sameface sets the deleted attempts apart.
     *
     * @param \cm_info $cm The quiz.
     * @param bool $emptied Whether its attempts were deleted.
     */
    public static function reset(\cm_info $cm, bool $emptied): void {
        global $DB;
        if (!$row = self::row($cm->instance)) {
            return;
        }
        if ($row->openuntil) {
            self::open_to_all($cm, false);
        }
        if ($emptied) {
            $DB->delete_records(attempts::TABLE, ['quizid' => $cm->instance]);
            outbox::add($cm->instance, 'reset', outbox::actor());
        }
    }

    /**
     * Forgets a quiz that is about to be deleted, and tells Sameface.
     *
     * @param int $quizid The quiz.
     */
    public static function delete(int $quizid): void {
        global $DB;
        if (self::row($quizid)) {
            outbox::add($quizid, 'deleted', outbox::actor());
        }
        outbox::outlive_quiz($quizid);
        $DB->delete_records(self::TABLE, ['quizid' => $quizid]);
        $DB->delete_records(attempts::TABLE, ['quizid' => $quizid]);
    }

    /**
     * Tells Sameface of the attempts that are under way, or began while proctoring was off.
     *
     * @param int $quizid The quiz.
     * @param int $since When it was switched off.
     */
    private static function report_missed_attempts(int $quizid, int $since): void {
        global $DB;
        $where = "quiz = ? AND preview = 0 AND state <> 'notstarted' AND (state = ? OR timestart >= ?)";
        foreach ($DB->get_records_select('quiz_attempts', $where, [$quizid, quiz_attempt::IN_PROGRESS, $since], 'id') as $attempt) {
            $attempts = new attempts($quizid, $attempt->userid);
            if ($attempts->knows($attempt->id)) {
                continue;
            }
            $row = $attempts->open($attempt, true);
            if ($attempt->state !== quiz_attempt::IN_PROGRESS && $row->attemptid == $attempt->id) {
                $attempts->end($row, $attempt->timefinish ?: $attempt->timemodified, !$attempt->timefinish);
            }
        }
    }
}

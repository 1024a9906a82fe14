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

/**
 * The two things that Moodle keeps about a quiz: whether it is proctored, and whether its gate is lifted.
 *
 * @package   quizaccess_sameface
 * @copyright 2027 The Sameface contributors
 * @license   http://www.gnu.org/copyleft/gpl.html GNU GPL v3 or later
 */
final class proctored_quiz {
    /** @var string The table. A quiz is proctored if it has a row. */
    public const TABLE = 'quizaccess_sameface';

    /**
     * Whether a quiz is proctored.
     *
     * @param int $quizid The quiz.
     * @return bool
     */
    public static function is_on(int $quizid): bool {
        global $DB;
        return $DB->record_exists(self::TABLE, ['quizid' => $quizid]);
    }

    /**
     * Whether a quiz is proctored, and its gate has not been lifted.
     *
     * @param int $quizid The quiz.
     * @return bool
     */
    public static function is_gated(int $quizid): bool {
        global $DB;
        return $DB->record_exists(self::TABLE, ['quizid' => $quizid, 'opentoall' => 0]);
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
        if ($on) {
            $DB->insert_record(self::TABLE, ['quizid' => $quizid]);
        } else {
            $DB->delete_records(self::TABLE, ['quizid' => $quizid]);
        }
        $origin = $copiedfrom ? ['copied_from' => tool::resource_link($copiedfrom)] : [];
        outbox::add($quizid, 'switched', ['enabled' => $on] + $origin);
    }

    /**
     * Lifts the gate or puts it back, on the record.
     *
     * @param \cm_info $cm The quiz.
     * @param bool $open Whether students get in without Sameface.
     */
    public static function open_to_all(\cm_info $cm, bool $open): void {
        global $DB;
        $DB->set_field(self::TABLE, 'opentoall', (int) $open, ['quizid' => $cm->instance]);
        event\gate_updated::create(['context' => $cm->context, 'other' => ['opentoall' => $open]])->trigger();
    }
}

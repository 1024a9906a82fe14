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
 * One student's attempts at one quiz, as Sameface numbers them.
 *
 * Moodle's own numbers will not do: it reuses the number of a deleted attempt, and can reopen an abandoned one. Either
 * would put a new sitting under an old result.
 *
 * @package   quizaccess_sameface
 * @copyright 2027 The Sameface contributors
 * @license   http://www.gnu.org/copyleft/gpl.html GNU GPL v3 or later
 */
final class attempts {
    /** @var string The table. */
    public const TABLE = 'quizaccess_sameface_attempt';

    /** @var array The columns that select this student's rows. */
    private readonly array $owner;

    /**
     * Constructor.
     *
     * @param int $quizid The quiz.
     * @param int $userid The student.
     */
    public function __construct(int $quizid, int $userid) {
        $this->owner = ['quizid' => $quizid, 'userid' => $userid];
    }

    /**
     * The row with the highest number.
     *
     * @return \stdClass|null
     */
    public function latest(): ?\stdClass {
        global $DB;
        return current($DB->get_records(self::TABLE, $this->owner, 'attemptnumber DESC', '*', 0, 1)) ?: null;
    }

    /**
     * The row of the attempt that is under way or about to start, if it has one.
     *
     * @return \stdClass|null
     */
    public function current(): ?\stdClass {
        global $DB;
        $row = $this->latest();
        if (!$row || $row->timeended) {
            return null;
        }
        // Not every way of deleting an attempt has an event.
        if ($row->attemptid && !$DB->record_exists('quiz_attempts', ['id' => $row->attemptid])) {
            $this->end($row, time(), true);
            return null;
        }
        return $row;
    }

    /**
     * Moodle's attempt that is under way. One that was only pre-created is not.
     *
     * @return \stdClass|null
     */
    public function in_progress(): ?\stdClass {
        global $DB;
        return $DB->get_record('quiz_attempts', [
            'quiz' => $this->owner['quizid'],
            'userid' => $this->owner['userid'],
            'preview' => 0,
            'state' => quiz_attempt::IN_PROGRESS,
        ], '*', IGNORE_MULTIPLE) ?: null;
    }

    /**
     * When the attempt that is under way began or, if a teacher has reopened it, began again.
     *
     * @return int|null Null if there is none.
     */
    public function under_way_since(): ?int {
        if (!$attempt = $this->in_progress()) {
            return null;
        }
        $row = $this->latest();
        if ($row && $row->attemptid == $attempt->id && !$row->timeended) {
            return (int) $row->timestarted;
        }
        return $this->knows($attempt->id) ? time() : (int) $attempt->timestart;
    }

    /**
     * The current row, made if need be. If it is new to Moodle's attempt, Sameface is told of the start.
     *
     * @param \stdClass|null $attempt Moodle's attempt, if it has started.
     * @param bool $wasoff Whether it began before proctoring was switched on.
     * @return \stdClass
     */
    public function open(?\stdClass $attempt, bool $wasoff = false): \stdClass {
        global $DB;
        $row = $this->current();
        if (!$row) {
            $number = max(($this->latest()->attemptnumber ?? 0) + 1, $attempt->attempt ?? 1);
            $DB->insert_record(self::TABLE, $this->owner + ['attemptnumber' => $number]);
            $row = $this->latest();
        }
        if ($attempt && !$row->attemptid) {
            $row->timestarted = $this->knows($attempt->id) ? time() : (int) $attempt->timestart;
            $row->attemptid = $attempt->id;
            $DB->update_record(self::TABLE, ['id' => $row->id, 'attemptid' => $attempt->id, 'timestarted' => $row->timestarted]);
            $off = $wasoff || !proctored_quiz::is_on($row->quizid);
            $lifted = fn($until) => !$off && proctored_quiz::lifts($until, $row->quizid, $row->userid) && !gate::holds_lease($row);
            outbox::add($row->quizid, 'started', [
                'at' => $row->timestarted,
                'attempt_id' => $this->reported_id($row),
                'opened_to_all' => $lifted(proctored_quiz::row($row->quizid)->openuntil ?? 0),
                'site_opened' => $lifted(outage_switch::until()),
                'proctoring_off' => $off,
            ], $row);
        }
        return $row;
    }

    /**
     * Whether Sameface has been told of one of Moodle's attempts.
     *
     * @param int $attemptid Moodle's attempt.
     * @return bool
     */
    public function knows(int $attemptid): bool {
        global $DB;
        return $DB->record_exists(self::TABLE, $this->owner + ['attemptid' => $attemptid]);
    }

    /**
     * Ends an attempt, and with it its lease, and tells Sameface.
     *
     * @param \stdClass $row The attempt's row.
     * @param int $time When it ended.
     * @param bool $abandoned Whether Moodle closed it with the student away.
     */
    public function end(\stdClass $row, int $time, bool $abandoned): void {
        global $DB;
        $time = max($time, (int) $row->timestarted);
        $DB->update_record(self::TABLE, ['id' => $row->id, 'timeended' => $time, 'leaseexpires' => 0]);
        outbox::add($row->quizid, 'ended', [
            'at' => $time,
            'attempt_id' => $this->reported_id($row),
            'started_at' => (int) $row->timestarted,
            'abandoned' => $abandoned,
            // Sameface may have heard of the switch before it heard of the start.
            'site_opened' => !$abandoned && outage_switch::until() > $row->timestarted,
        ], $row);
    }

    /**
     * Moodle's id for an attempt, with a suffix each time that it was reopened.
     *
     * @param \stdClass $row The attempt's row.
     * @return string
     */
    private function reported_id(\stdClass $row): string {
        global $DB;
        $count = $DB->count_records(self::TABLE, $this->owner + ['attemptid' => $row->attemptid]);
        return $count > 1 ? "$row->attemptid-$count" : (string) $row->attemptid;
    }
}

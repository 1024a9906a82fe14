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

use core\url;
use mod_quiz\access_manager;
use mod_quiz\quiz_attempt;
use mod_quiz\quiz_settings;

/**
 * The page that holds Sameface and the quiz side by side, so that the camera outlives page turns.
 *
 * @package   quizaccess_sameface
 * @copyright 2027 The Sameface contributors
 * @license   http://www.gnu.org/copyleft/gpl.html GNU GPL v3 or later
 */
final class shell {
    /** @var int How long before the quiz opens a student may do the check, in seconds. */
    public const EARLY = 15 * MINSECS;

    /**
     * Constructor.
     *
     * @param quiz_settings $quizobj The quiz, with the current user's overrides.
     */
    public function __construct(
        /** @var quiz_settings The quiz. */
        public readonly quiz_settings $quizobj,
    ) {
    }

    /**
     * The current user's shell for a quiz.
     *
     * @param \cm_info $cm The quiz.
     * @return self
     */
    public static function for_cm(\cm_info $cm): self {
        global $CFG, $USER;
        require_once($CFG->dirroot . '/mod/quiz/locallib.php');
        return new self(quiz_settings::create_for_cmid($cm->id, $USER->id));
    }

    /**
     * The address of one of this plugin's pages.
     *
     * @param string $page The script's name.
     * @param int $cmid The quiz's course module.
     * @return url
     */
    public static function url(string $page, int $cmid): url {
        return new url("/mod/quiz/accessrule/sameface/$page.php", ['cmid' => $cmid]);
    }

    /**
     * Seconds until the quiz opens to this student.
     *
     * @return int
     */
    public function wait(): int {
        return max(0, $this->quizobj->get_quiz()->timeopen - time());
    }

    /**
     * Why the current user may not start the camera for this quiz. Nobody is filmed for a quiz that they cannot sit.
     *
     * @return string HTML, or an empty string if nothing stands in the way.
     */
    public function obstacle(): string {
        global $USER;
        if (\core\session\manager::is_loggedinas()) {
            return get_string('loggedinas', 'quizaccess_sameface');
        }
        $quizid = $this->quizobj->get_quizid();
        $student = $this->quizobj->has_capability('mod/quiz:attempt') && !$this->quizobj->is_preview_user();
        if (!$student || !proctored_quiz::is_on($quizid)) {
            return get_string('notneeded', 'quizaccess_sameface');
        }
        $rules = new access_manager($this->quizobj, time() + min($this->wait(), self::EARLY), false);
        $reasons = $rules->prevent_access();
        if (!quiz_get_user_attempt_unfinished($quizid, $USER->id)) {
            $earlier = quiz_get_user_attempts($quizid, $USER->id, 'finished');
            $reasons = array_merge($reasons, $rules->prevent_new_attempt(count($earlier), end($earlier)));
        }
        return implode(' ', $reasons);
    }

    /**
     * What the page needs to know to show or cover the quiz.
     *
     * @param int $number The attempt that the page was opened for.
     * @param bool $silent Whether the page has yet to hear from Sameface. It is a reason to ask, and proves nothing.
     * @return array
     */
    public function status(int $number, bool $silent): array {
        global $DB;
        $gate = new gate($this->quizobj->get_quizid());
        $row = $gate->attempts->current();
        if ($row && $row->attemptnumber == $number) {
            $state = $gate->state($silent ? DAYSECS : gate::RENEWAL_MISSED, $silent);
            if ($state === gate_state::WATCHED) {
                outbox::send(['quizid' => $row->quizid, 'userid' => $row->userid]);
            }
            $wait = $this->wait();
            $inwords = format_time((int) ceil($wait / MINSECS) * MINSECS);
            return ['state' => $state->value, 'open' => $state->is_open(), 'wait' => $wait, 'waitinwords' => $inwords];
        }

        $attempt = $DB->get_record('quiz_attempts', ['id' => $gate->attempts->latest()->attemptid ?? 0]);
        $overdue = $attempt && $attempt->state === quiz_attempt::OVERDUE;
        $next = match (true) {
            !$attempt => $this->quizobj->view_url(),
            $overdue => $this->quizobj->summary_url($attempt->id),
            default => $this->quizobj->review_url($attempt->id),
        };
        // A grace period is short, and is not to be spent on Sameface's result.
        return ['state' => 'ended', 'next' => (new url($next))->out(false), 'hurry' => $overdue];
    }
}

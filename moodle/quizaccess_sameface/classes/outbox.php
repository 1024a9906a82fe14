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
 * Reports wait here until Sameface has acknowledged them.
 *
 * @package   quizaccess_sameface
 * @copyright 2027 The Sameface contributors
 * @license   http://www.gnu.org/copyleft/gpl.html GNU GPL v3 or later
 */
final class outbox {
    /** @var string The table. */
    public const TABLE = 'quizaccess_sameface_report';

    /** @var int In place of a quiz, for a report about the whole site. */
    public const SITE = 0;

    /** @var int Seconds for which one failed call vouches for an outage. A sitting student's page asks again sooner. */
    private const OUTAGE_STEP = 30;

    /** @var int Seconds before a refused report is offered again. It takes an administrator to mend the cause. */
    private const RETRY_REFUSED = 10 * MINSECS;

    /** @var int How many reports one request waits for. Cron sends the rest. */
    private const AT_ONCE = 20;

    /** @var int How many reports this request has made. */
    private static int $added = 0;

    /**
     * Queues a report, as part of any open transaction, and tries to send it when this request ends.
     *
     * @param int $quizid The quiz.
     * @param string $event What happened.
     * @param array $claims The event's own claims.
     * @param \stdClass|null $attempt The row in quizaccess_sameface_attempt, if the event is about one.
     */
    public static function add(int $quizid, string $event, array $claims, ?\stdClass $attempt = null): void {
        global $DB;
        $about = ['quizid' => $quizid, 'userid' => $attempt->userid ?? 0];
        $DB->insert_record(self::TABLE, $about + [
            'attemptnumber' => $attempt->attemptnumber ?? 0,
            'event' => $event,
            'claims' => json_encode($claims + ['at' => time()]),
            // It must not overtake a report about the same thing that is still waiting.
            'timeretry' => min(time(), (int) $DB->get_field(self::TABLE, 'MAX(timeretry)', $about)),
        ]);
        if ($event !== 'outage' && self::$added++ < self::AT_ONCE) {
            \core_shutdown_manager::register_function(fn() => $DB->is_transaction_started() || self::send($about));
        }
    }

    /**
     * The claim that says who made a change. Under "Log in as", it is the real user. Cron is nobody.
     *
     * @return array
     */
    public static function actor(): array {
        $user = \core\session\manager::get_realuser();
        return CLI_SCRIPT || empty($user->id) ? [] : ['by' => ['sub' => (string) $user->id, 'name' => fullname($user, true)]];
    }

    /**
     * Writes a quiz's name and course into its waiting reports, before it is deleted.
     *
     * @param int $quizid The quiz.
     */
    public static function outlive_quiz(int $quizid): void {
        global $DB;
        foreach ($DB->get_records_menu(self::TABLE, ['quizid' => $quizid], '', 'id, claims') as $id => $claims) {
            $claims = json_decode($claims, true) + tool::quiz_claims($quizid);
            $DB->set_field(self::TABLE, 'claims', json_encode($claims), ['id' => $id]);
        }
    }

    /**
     * Notes that Sameface could not be reached during an attempt. Failures that follow one another make one report.
     *
     * @param \stdClass $attempt The row in quizaccess_sameface_attempt.
     * @param int $since When Sameface was last known to be up.
     */
    public static function add_outage(\stdClass $attempt, int $since): void {
        global $DB;
        $until = time() + self::OUTAGE_STEP;
        $same = ['quizid' => $attempt->quizid, 'userid' => $attempt->userid, 'attemptnumber' => $attempt->attemptnumber];
        $latest = current($DB->get_records(self::TABLE, $same + ['event' => 'outage'], 'id DESC', '*', 0, 1));
        $claims = $latest ? json_decode($latest->claims, true) : null;
        if ($claims && $claims['until'] >= $since) {
            $DB->set_field(self::TABLE, 'claims', json_encode(['until' => $until] + $claims), ['id' => $latest->id]);
        } else {
            self::add($attempt->quizid, 'outage', ['at' => $since, 'until' => $until], $attempt);
        }
    }

    /**
     * Sends the reports that are due, oldest first.
     *
     * @param array $only Values that the rows must have.
     * @param int $patience How many unanswered reports it takes to give up.
     * @return string[] What went wrong.
     */
    public static function send(array $only = [], int $patience = 1): array {
        global $DB;
        $where = implode('', array_map(fn($column) => " AND $column = :$column", array_keys($only)));
        $reports = $DB->get_records_select(self::TABLE, "timeretry <= :now$where", $only + ['now' => time()], 'timeretry, id');
        if (!$reports || !$tool = tool::find()) {
            return [];
        }
        $problems = [];
        foreach ($reports as $report) {
            // Of a quiz or the site, Sameface believes what it heard last. A student's reports hold in any order.
            $earlier = 'quizid = ? AND userid = 0 AND id < ?';
            if (!$report->userid && $DB->record_exists_select(self::TABLE, $earlier, [$report->quizid, $report->id])) {
                continue;
            }
            $answer = $tool->report(self::claims($report));
            if ($answer === null) {
                // It goes to the back of the queue, so that a report that Sameface fails on cannot hold up the others.
                $DB->set_field(self::TABLE, 'timeretry', time(), ['quizid' => $report->quizid, 'userid' => $report->userid]);
                $problems[] = "Report $report->id: no answer";
                if (--$patience === 0) {
                    break;
                }
            } else if (isset($answer['error'])) {
                $DB->set_field(self::TABLE, 'timeretry', time() + self::RETRY_REFUSED, ['id' => $report->id]);
                $problems[] = "Report $report->id: " . json_encode($answer['error']);
            } else {
                $DB->delete_records(self::TABLE, ['id' => $report->id]);
            }
        }
        return $problems;
    }

    /**
     * The claims of a queued report.
     *
     * @param \stdClass $report Its row.
     * @return array
     */
    private static function claims(\stdClass $report): array {
        $claims = ['event' => $report->event] + json_decode($report->claims, true);
        if ($report->quizid != self::SITE && !isset($claims[token_checker::LTI . 'context'])) {
            $claims += tool::quiz_claims($report->quizid);
        }
        if (isset($claims['until'])) {
            $claims['until'] = min($claims['until'], time());
        }
        if ($report->event === 'started') {
            // A student who never opens Sameface must still be listed for their group's teacher.
            $course = (object) ['id' => $claims[token_checker::LTI . 'context']['id']];
            $claims += (new roster($course))->claim($report->userid, false);
        }
        if ($report->userid) {
            $claims += [
                'sub' => (string) $report->userid,
                'name' => fullname(\core_user::get_user($report->userid, '*', MUST_EXIST), true),
                token_checker::PROCTORING . 'attempt_number' => (int) $report->attemptnumber,
            ];
        }
        return $claims;
    }
}

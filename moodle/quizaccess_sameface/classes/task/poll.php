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

namespace quizaccess_sameface\task;

use quizaccess_sameface\class_list;
use quizaccess_sameface\outbox;
use quizaccess_sameface\proctored_quiz;
use quizaccess_sameface\profile_picture;
use quizaccess_sameface\roster;
use quizaccess_sameface\site_pages;
use quizaccess_sameface\token_checker;
use quizaccess_sameface\tool;

/**
 * Sends Sameface the times, rosters and pictures that it lacks, and hears of its questions, grants and quizzes' settings.
 *
 * @package   quizaccess_sameface
 * @copyright 2027 The Sameface contributors
 * @license   http://www.gnu.org/copyleft/gpl.html GNU GPL v3 or later
 */
class poll extends \core\task\scheduled_task {
    #[\Override]
    public function get_name() {
        return get_string('taskpoll', 'quizaccess_sameface');
    }

    #[\Override]
    public function execute() {
        $tool = tool::find();
        $answer = $tool?->report(['event' => 'poll', 'at' => time()]);
        // To throw would make Moodle wait ever longer between tries.
        if (!isset($answer['courses'])) {
            mtrace('Sameface did not answer. ' . ($answer['error'] ?? ''));
            return;
        }
        $this->note_setting('startonly', $answer['start_only']);
        $this->note_setting('waitsforstaff', $answer['waits_for_staff'] ?? []);
        site_pages::note_granted($answer['granted'] ?? []);
        foreach ($answer['courses'] as $course) {
            $this->send_roster($tool, $course);
        }
        if (isset($answer['times'])) {
            $this->send_times($tool, $answer['times']);
        }
        $this->notify(array_column($answer['questions'], null, 'id'));
        foreach ($answer['pictures'] ?? [] as $subject) {
            $about = ['event' => 'picture', 'at' => time(), 'sub' => $subject];
            if ($tool->report($about + profile_picture::claims((int) $subject)) !== []) {
                mtrace("Picture of user $subject: Sameface did not take it.");
            }
        }
    }

    /**
     * Sends a course's roster and, if it has a coming or running exam, its class list.
     *
     * @param tool $tool Sameface.
     * @param array $wanted The course's id, its staff in Sameface, its coming exams, and the version of what Sameface knows.
     */
    private function send_roster(tool $tool, array $wanted): void {
        global $DB;
        $course = $DB->get_record('course', ['id' => (int) $wanted['id']]);
        $claims = $course
            ? (new roster($course))->report($wanted['staff'])
            : ['staff' => (object) roster::nobody($wanted['staff']), 'groups' => (object) []];
        if ($course && !empty($wanted['exams'])) {
            $class = new class_list($tool, $course);
            foreach ($class->students($wanted['exams']) as $part => $students) {
                // Once a day in any case, for a Sameface that was restored from a backup.
                $this->send_if_new($tool, $wanted['id'], $students + ['event' => 'students'], "students$part", date('Ymd'));
            }
            $claims = $class->groups() + $claims;
        }
        $this->send_if_new($tool, $wanted['id'], $claims + ['event' => 'roster'], 'roster', $wanted['version']);
    }

    /**
     * Sends a report about a course, unless Sameface has just this one.
     *
     * @param tool $tool Sameface.
     * @param string $courseid The course.
     * @param array $claims The event and its claims.
     * @param string $name Which of the course's reports it is.
     * @param string $version It is sent again when this changes.
     */
    private function send_if_new(tool $tool, string $courseid, array $claims, string $name, string $version): void {
        $cache = \cache::make('quizaccess_sameface', 'tool');
        $key = $name . '_' . (int) $courseid;
        $digest = sha1(json_encode([$tool->type->id, $version, $claims]));
        if ($cache->get($key) !== $digest) {
            $answer = $tool->report($claims + ['at' => time(), token_checker::LTI . 'context' => ['id' => $courseid]]);
            if ($answer === []) {
                $cache->set($key, $digest);
            } else {
                mtrace("Roster of course $courseid: " . ($answer['error'] ?? 'no answer'));
            }
        }
    }

    /**
     * Sends the times that differ from Sameface's, whatever changed them. A quiz whose own reports still wait is left to them.
     *
     * @param tool $tool Sameface.
     * @param array $known Sameface's, by resource link id.
     */
    private function send_times(tool $tool, array $known): void {
        global $DB;
        $quizzes = $DB->get_records_sql(
            'SELECT q.id, q.timeopen, q.timeclose, q.timelimit
               FROM {quiz} q
               JOIN {' . proctored_quiz::TABLE . '} s ON s.quizid = q.id AND s.timeoff = 0
              WHERE NOT EXISTS (SELECT 1 FROM {' . outbox::TABLE . '} r WHERE r.quizid = q.id AND r.userid = 0)
           ORDER BY q.timeopen DESC',
        );
        foreach ($quizzes as $quiz) {
            if (($known[tool::resource_link($quiz->id)] ?? null) !== array_values(tool::times($quiz))) {
                $answer = $tool->report(['event' => 'scheduled', 'at' => time()] + tool::quiz_claims($quiz->id));
                if ($answer !== []) {
                    mtrace("Times of quiz $quiz->id: " . ($answer['error'] ?? 'no answer'));
                }
                if ($answer === null) {
                    return;
                }
            }
        }
    }

    /**
     * Notes which quizzes have one of Sameface's settings, so that their pages can say so.
     *
     * @param string $column Where it is kept.
     * @param string[] $links Their resource link ids.
     */
    private function note_setting(string $column, array $links): void {
        global $DB;
        $links = array_flip($links);
        foreach ($DB->get_records_menu(proctored_quiz::TABLE, [], '', "quizid, $column") as $quizid => $was) {
            if (isset($links[tool::resource_link($quizid)]) !== (bool) $was) {
                $DB->set_field(proctored_quiz::TABLE, $column, (int) !$was, ['quizid' => $quizid]);
            }
        }
    }

    /**
     * Tells each student, once, that an officer has a question.
     *
     * @param array $questions The open questions, by id.
     */
    private function notify(array $questions): void {
        $sent = array_intersect(json_decode(get_config('quizaccess_sameface', 'notified') ?: '[]'), array_keys($questions));
        foreach (array_diff_key($questions, array_flip($sent)) as $id => $question) {
            $user = \core_user::get_user((int) $question['sub']);
            if ($user && !$user->deleted && message_send(self::message($user, $question['title']))) {
                $sent[] = $id;
            }
        }
        set_config('notified', json_encode(array_values($sent)), 'quizaccess_sameface');
    }

    /**
     * The notification of a question. It holds neither the question nor a finding.
     *
     * @param \stdClass $user The student.
     * @param string $title The quiz's name.
     * @return \core\message\message
     */
    private static function message(\stdClass $user, string $title): \core\message\message {
        $say = fn($key, $value = null) => get_string_manager()->get_string($key, 'quizaccess_sameface', $value, $user->lang);
        $message = new \core\message\message();
        $message->component = 'quizaccess_sameface';
        $message->name = 'question';
        $message->notification = 1;
        $message->courseid = SITEID;
        $message->userfrom = \core_user::get_noreply_user();
        $message->userto = $user;
        $message->contexturl = (new \core\url('/mod/quiz/accessrule/sameface/mine.php'))->out(false);
        $message->contexturlname = $say('myattempts');
        $message->subject = $message->smallmessage = $say('questionsubject', $title);
        $message->fullmessage = $say('questionbody', $title) . "\n\n" . $message->contexturl;
        $message->fullmessageformat = FORMAT_PLAIN;
        $message->fullmessagehtml = \html_writer::tag('p', s($say('questionbody', $title)), ['dir' => 'auto'])
            . \html_writer::link($message->contexturl, $message->contexturlname);
        return $message;
    }
}

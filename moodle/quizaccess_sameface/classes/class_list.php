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
 * The students and groups of a course that has a coming or running exam.
 *
 * @package   quizaccess_sameface
 * @copyright 2027 The Sameface contributors
 * @license   http://www.gnu.org/copyleft/gpl.html GNU GPL v3 or later
 */
final class class_list {
    /** @var int How many students one report names. */
    private const PART = 500;

    /**
     * Constructor.
     *
     * @param tool $tool Sameface.
     * @param \stdClass $course The course.
     */
    public function __construct(
        /** @var tool Sameface. */
        private readonly tool $tool,
        /** @var \stdClass The course. */
        private readonly \stdClass $course,
    ) {
    }

    /**
     * Those who can attempt any of these quizzes, with the details that the tool's settings let Moodle share.
     *
     * A hidden quiz counts, and a restriction by date or grade excludes nobody: both will have changed by the day.
     *
     * @param string[] $links The quizzes' resource link ids.
     * @return array[] The claims of each report.
     */
    public function students(array $links): array {
        global $DB;
        // A quiz with no dates never closes, so an old course's would be coming for ever.
        $dated = 'course = ? AND (timeopen > ? OR timeclose > ?)';
        $over = $this->course->enddate && $this->course->enddate < time()
            && !$DB->record_exists_select('quiz', $dated, [$this->course->id, time(), time()]);
        if ($over || empty($this->tool->config['ltiservice_memberships'])) {
            return [];
        }
        $fields = 'u.id, u.email, u.idnumber, u.suspended, u.lang, u.timezone' . \core_user\fields::for_name()->get_sql('u')->selects;
        $users = [];
        foreach (get_fast_modinfo($this->course, -1)->get_instances_of('quiz') as $cm) {
            if (in_array(tool::resource_link($cm->instance), $links, true) && proctored_quiz::is_on($cm->instance)) {
                $holding = fn($capability) => get_enrolled_users($cm->context, $capability, 0, $fields, 'u.id', 0, 0, true);
                $sitting = array_diff_key($holding('mod/quiz:attempt'), $holding('mod/quiz:preview'));
                $users += (new \core_availability\info_module($cm))->filter_user_list($sitting);
            }
        }
        ksort($users);
        $students = array_map(fn($user) => [
            'name' => fullname($user, true),
            'email' => $this->tool->email_of($user),
            'lis_person_sourcedid' => $user->idnumber,
            'locale' => tool::locale($user->lang),
            'zone' => \core_date::get_user_timezone($user),
        ], array_filter($users, fn($user) => !$user->suspended));
        return array_map(fn($part) => ['students' => (object) $part], array_chunk($students, self::PART, true));
    }

    /**
     * What a roster says of the whole class: ids alone, by which Sameface sorts or drops those whom it knows.
     *
     * @return array Claims.
     */
    public function groups(): array {
        global $DB;
        $context = \core\context\course::instance($this->course->id);
        $enrolled = get_enrolled_users($context, '', 0, 'u.id, u.suspended', 'u.id', 0, 0, true);
        $names = $DB->get_records_menu('groups', ['courseid' => $this->course->id], 'id', 'id, name');
        return [
            'enrolled' => array_map('strval', array_keys(array_filter($enrolled, fn($user) => !$user->suspended))),
            'group_names' => (object) array_map(tool::plain(...), $names),
            'groups' => roster::members(array_keys($names)),
        ];
    }
}

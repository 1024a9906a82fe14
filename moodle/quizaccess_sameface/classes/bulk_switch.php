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

use mod_quiz\access_manager;
use mod_quiz\quiz_attempt;

/**
 * Switches proctoring on or off for the quizzes of a category, each as its own form would.
 *
 * @package   quizaccess_sameface
 * @copyright 2027 The Sameface contributors
 * @license   http://www.gnu.org/copyleft/gpl.html GNU GPL v3 or later
 */
final class bulk_switch {
    /** @var int How many quizzes are offered at once. */
    public const MOST = 500;

    /**
     * Constructor.
     *
     * @param \core\context $context The category's, or the system's.
     * @param bool $on What the quizzes are switched to.
     */
    public function __construct(
        /** @var \core\context The category's, or the system's. */
        private readonly \core\context $context,
        /** @var bool What the quizzes are switched to. */
        private readonly bool $on,
    ) {
    }

    /**
     * The quizzes that would change. Those that have closed are left alone.
     *
     * @param string $name Text in the quiz's name.
     * @param int $from The earliest opening, or 0.
     * @param int $before A time that is past the latest opening, or 0.
     * @return \stdClass[] One more than MOST, if there are more.
     */
    public function find(string $name, int $from, int $before): array {
        global $DB;
        $where = $DB->sql_like('q.name', ':name', false) . ' AND (q.timeclose = 0 OR q.timeclose > :now) AND q.timeopen >= :first';
        $where .= $before ? ' AND q.timeopen > 0 AND q.timeopen < :last' : '';
        $name = '%' . $DB->sql_like_escape($name) . '%';
        return $this->quizzes($where, ['name' => $name, 'now' => time(), 'first' => $from, 'last' => $before]);
    }

    /**
     * Switches the chosen quizzes. One that has gained a warning since the user saw the list stays as it is.
     *
     * @param int[] $plain Course modules that were shown with no warning.
     * @param int[] $warned Those that were chosen in spite of one.
     * @return int How many were switched.
     */
    public function apply(array $plain, array $warned): int {
        global $DB;
        [$in, $params] = $DB->get_in_or_equal(array_merge($plain, $warned), SQL_PARAMS_NAMED, onemptyitems: 0);
        $done = 0;
        foreach ($this->quizzes("cm.id $in", $params) as $quiz) {
            if ($quiz->allowed && (!$quiz->warnings || in_array($quiz->cmid, $warned))) {
                proctored_quiz::set($quiz->id, $this->on);
                $cm = get_coursemodule_from_id('quiz', $quiz->cmid, 0, false, MUST_EXIST);
                \core\event\course_module_updated::create_from_cm($cm)->trigger();
                $done++;
            }
        }
        return $done;
    }

    /**
     * Quizzes in the category that are not yet as wanted, with whether the user may change each, and its warnings.
     *
     * @param string $where A further condition.
     * @param array $params Its parameters.
     * @return \stdClass[]
     */
    private function quizzes(string $where, array $params): array {
        global $DB;
        $state = $this->on ? 'IS NULL' : 'IS NOT NULL';
        $quizzes = $DB->get_records_sql(
            "SELECT q.id, q.name, q.timeopen, cm.id AS cmid, c.fullname AS course
               FROM {quiz} q
               JOIN {course} c ON c.id = q.course
               JOIN {modules} m ON m.name = 'quiz'
               JOIN {course_modules} cm ON cm.module = m.id AND cm.instance = q.id AND cm.deletioninprogress = 0
               JOIN {context} x ON x.instanceid = c.id AND x.contextlevel = :level
          LEFT JOIN {quizaccess_sameface} s ON s.quizid = q.id AND s.timeoff = 0
              WHERE s.id $state AND x.path LIKE :path AND $where
           ORDER BY c.fullname, c.id, q.timeopen, q.id",
            $params + ['level' => CONTEXT_COURSE, 'path' => $this->context->path . '/%'],
            0,
            self::MOST + 1,
        );
        $address = $this->on ? tool::get()->type->baseurl : null;
        foreach ($quizzes as $quiz) {
            $needed = ['quizaccess/sameface:manage', 'moodle/course:manageactivities'];
            $quiz->allowed = has_all_capabilities($needed, \core\context\module::instance($quiz->cmid));
            $settings = $address ? ['cmid' => $quiz->cmid] + access_manager::load_settings($quiz->id) : [];
            $quiz->warnings = $address ? safe_exam_browser::warnings($settings, $address) : [];
            if ($DB->record_exists('quiz_attempts', ['quiz' => $quiz->id, 'preview' => 0, 'state' => quiz_attempt::IN_PROGRESS])) {
                $quiz->warnings[] = get_string($this->on ? 'bulksittingon' : 'bulksittingoff', 'quizaccess_sameface');
            }
        }
        return array_values($quizzes);
    }
}

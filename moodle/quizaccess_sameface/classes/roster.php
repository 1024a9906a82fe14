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
 * Who teaches a course, and whose results Moodle's group modes let them see.
 *
 * @package   quizaccess_sameface
 * @copyright 2027 The Sameface contributors
 * @license   http://www.gnu.org/copyleft/gpl.html GNU GPL v3 or later
 */
final class roster {
    /** @var string The claim that holds a user's groups. */
    public const CLAIM = 'urn:sameface:groups';

    /**
     * Constructor.
     *
     * @param \stdClass $course The course.
     */
    public function __construct(
        /** @var \stdClass The course. */
        private readonly \stdClass $course,
    ) {
    }

    /**
     * The claim for a launch.
     *
     * @param int $userid The user.
     * @param bool $staff Whether they may view results.
     * @return array
     */
    public function claim(int $userid, bool $staff): array {
        return [self::CLAIM => ['in' => self::within($this->groups_of($userid), 0)] + ($staff ? $this->limit($userid) : [])];
    }

    /**
     * The claims of a roster report: these users' roles, and the members of the groups that limit them.
     *
     * @param string[] $userids Those who hold a role in Sameface.
     * @return array
     */
    public function report(array $userids): array {
        global $DB;
        $context = \core\context\course::instance($this->course->id);
        $staff = [];
        $limiting = [];
        foreach ($DB->get_records_list('user', 'id', array_map('intval', $userids), 'id') as $user) {
            $present = !$user->deleted && !$user->suspended;
            if ($present && can_access_course($this->course, $user, '', true)
                    && has_capability('quizaccess/sameface:viewresults', $context, $user)) {
                $limit = $this->limit($user->id);
                $role = has_capability('quizaccess/sameface:manage', $context, $user) ? 'instructor' : 'assistant';
                $staff[$user->id] = ['role' => $role] + $limit;
                $limiting = array_merge($limiting, $limit['sees'] ?? [], ...array_values(array_filter((array) $limit['sees_in'])));
            }
        }
        return ['staff' => (object) ($staff + self::nobody($userids)), 'groups' => self::members(array_unique($limiting))];
    }

    /**
     * Who is in these groups.
     *
     * @param array $groupids The groups.
     * @return \stdClass Users' ids by group.
     */
    public static function members(array $groupids): \stdClass {
        global $DB;
        $groups = [];
        foreach ($DB->get_records_list('groups_members', 'groupid', $groupids, 'id') as $member) {
            $groups[$member->groupid][] = (string) $member->userid;
        }
        return (object) $groups;
    }

    /**
     * A roster's entries for users who hold no role.
     *
     * @param string[] $userids The users.
     * @return array
     */
    public static function nobody(array $userids): array {
        return array_fill_keys($userids, ['role' => null]);
    }

    /**
     * The groups that a member of staff sees in the course and in each quiz. Null stands for everybody.
     *
     * @param int $userid The member of staff.
     * @return array
     */
    private function limit(int $userid): array {
        $own = $this->groups_of($userid);
        $seesall = fn($context) => has_capability('moodle/site:accessallgroups', $context, $userid);
        $unlimited = $seesall(\core\context\course::instance($this->course->id));
        // Nobody can say what mode a quiz had that is no longer here, so it counts as separate.
        $others = $unlimited ? null : self::within($own, 0);
        $quizzes = $unlimited ? [] : ['*' => $others];
        $taking = array_filter($own, fn($group) => $group->participation);
        foreach (get_fast_modinfo($this->course, -1)->get_instances_of('quiz') as $cm) {
            $separate = $cm->effectivegroupmode == SEPARATEGROUPS && !$seesall($cm->context);
            $quizzes[tool::resource_link($cm->instance)] = $separate ? self::within($taking, $cm->groupingid) : null;
        }
        $separate = $this->course->groupmode == SEPARATEGROUPS && !$unlimited;
        return [
            'sees' => $separate ? self::within($own, $this->course->defaultgroupingid) : null,
            'sees_in' => (object) array_filter($quizzes, fn($seen, $id) => $id === '*' || $seen !== $others, ARRAY_FILTER_USE_BOTH),
        ];
    }

    /**
     * A user's groups. Moodle's own functions leave out those that are hidden from whoever is asking.
     *
     * @param int $userid The user.
     * @return \stdClass[] By id.
     */
    private function groups_of(int $userid): array {
        global $DB;
        return $DB->get_records_sql(
            'SELECT g.id, g.participation
               FROM {groups} g
               JOIN {groups_members} m ON m.groupid = g.id
              WHERE g.courseid = ? AND m.userid = ?
           ORDER BY g.id',
            [$this->course->id, $userid],
        );
    }

    /**
     * The ids of those groups that are in a grouping.
     *
     * @param \stdClass[] $groups By id.
     * @param int $groupingid The grouping, or 0 for all.
     * @return string[]
     */
    private static function within(array $groups, int $groupingid): array {
        global $DB;
        $ids = array_keys($groups);
        if ($groupingid) {
            $ids = array_intersect($ids, $DB->get_fieldset('groupings_groups', 'groupid', ['groupingid' => $groupingid]));
        }
        return array_map('strval', array_values($ids));
    }
}

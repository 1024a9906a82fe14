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
 * A user's profile picture, for Sameface to use as their official photo.
 *
 * @package   quizaccess_sameface
 * @copyright 2027 The Sameface contributors
 * @license   http://www.gnu.org/copyleft/gpl.html GNU GPL v3 or later
 */
final class profile_picture {
    /**
     * The claims of a report. A picture that its user may change proves nothing, so it is not sent.
     *
     * @param int $userid The user.
     * @return array
     */
    public static function claims(int $userid): array {
        $user = \core_user::get_user($userid);
        $context = $user && !$user->deleted ? \core\context\user::instance($userid, IGNORE_MISSING) : false;
        if (!$context) {
            return ['changeable' => false];
        }
        if (self::may_change($user)) {
            return ['changeable' => true];
        }
        // The largest of the three sizes that Moodle keeps. A Gravatar is not among them.
        foreach ($user->picture ? ['f3.jpg', 'f3.png', 'f1.jpg', 'f1.png'] : [] as $name) {
            if ($file = get_file_storage()->get_file($context->id, 'user', 'icon', 0, '/', $name)) {
                return ['changeable' => false, 'picture' => base64_encode($file->get_content())];
            }
        }
        return ['changeable' => false];
    }

    /**
     * Whether one of Moodle's two profile forms lets a user change their own picture.
     *
     * @param \stdClass $user The user.
     * @return bool
     */
    private static function may_change(\stdClass $user): bool {
        global $CFG;
        $system = \core\context\system::instance();
        return has_capability('moodle/user:update', $system, $user)
            || (empty($CFG->disableuserimages) && has_capability('moodle/user:editownprofile', $system, $user));
    }
}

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

/**
 * Callbacks.
 *
 * @package   quizaccess_sameface
 * @copyright 2027 The Sameface contributors
 * @license   http://www.gnu.org/copyleft/gpl.html GNU GPL v3 or later
 */

use quizaccess_sameface\launch;
use quizaccess_sameface\tool;

/**
 * Passes the launch of a Sameface course link from Moodle's authorisation endpoint to this plugin's.
 *
 * Moodle's own launch says neither that the user is logged in as somebody else, nor that a teacher may not edit.
 *
 * @param mixed $courseorid The course.
 * @param bool|null $autologinguest Unused.
 * @param mixed $cm The activity, if there is one.
 */
function quizaccess_sameface_after_require_login($courseorid = null, $autologinguest = null, $cm = null): void {
    global $SCRIPT;
    if ($SCRIPT !== '/mod/lti/auth.php' || !$cm) {
        return;
    }
    $tool = tool::find();
    if ($tool && launch::is_course_link($tool, cm_info::create($cm))) {
        $request = ['lti_message_hint' => "sameface:link:$cm->id"];
        foreach (['client_id', 'redirect_uri', 'login_hint', 'nonce', 'state'] as $name) {
            $request[$name] = optional_param($name, '', PARAM_RAW);
        }
        redirect(new \core\url('/mod/quiz/accessrule/sameface/auth.php', $request));
    }
}

/**
 * Puts a link to their attempts on a user's own profile, where it outlasts the quiz and the course.
 *
 * @param \core_user\output\myprofile\tree $tree The profile's links.
 * @param stdClass $user Whose profile it is.
 * @param bool $iscurrentuser Whether it is the current user's.
 */
function quizaccess_sameface_myprofile_navigation(\core_user\output\myprofile\tree $tree, $user, $iscurrentuser): void {
    if ($iscurrentuser && !isguestuser() && tool::find()) {
        $title = get_string('myattemptsprofile', 'quizaccess_sameface');
        $url = new \core\url('/mod/quiz/accessrule/sameface/mine.php');
        $tree->add_node(new \core_user\output\myprofile\node('miscellaneous', 'sameface', $title, null, $url));
    }
}

/**
 * Puts the page that switches many quizzes in a category's menu.
 *
 * @param navigation_node $menu The category's menu.
 * @param context_coursecat $context The category.
 */
function quizaccess_sameface_extend_navigation_category_settings(navigation_node $menu, context_coursecat $context): void {
    if (has_capability('quizaccess/sameface:manage', $context)) {
        $url = new \core\url('/mod/quiz/accessrule/sameface/quizzes.php', ['categoryid' => $context->instanceid]);
        $menu->add(get_string('bulktitle', 'quizaccess_sameface'), $url, navigation_node::TYPE_SETTING, null, 'sameface');
    }
}

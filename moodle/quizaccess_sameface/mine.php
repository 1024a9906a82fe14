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
 * Takes a student to their own attempts in Sameface, or with a quiz to the practice check.
 *
 * @package   quizaccess_sameface
 * @copyright 2027 The Sameface contributors
 * @license   http://www.gnu.org/copyleft/gpl.html GNU GPL v3 or later
 */

use quizaccess_sameface\launch;
use quizaccess_sameface\tool;

require_once(__DIR__ . '/../../../../config.php');

$cmid = optional_param('cmid', 0, PARAM_INT);
$PAGE->set_url('/mod/quiz/accessrule/sameface/mine.php', array_filter(['cmid' => $cmid]));
// A student's record stays open to them after the quiz is hidden, or they have left the course.
[$course, $cm] = $cmid ? get_course_and_cm_from_cmid($cmid, 'quiz') : [null, null];
require_login($course, false, $cm);

redirect((new launch(tool::get(), $cm, $cm ? 'practise' : 'attempts'))->login_url());

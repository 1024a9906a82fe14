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
 * Lets a teacher open a proctored quiz to everyone, or require Sameface again. It works while Sameface is down.
 *
 * @package   quizaccess_sameface
 * @copyright 2027 The Sameface contributors
 * @license   http://www.gnu.org/copyleft/gpl.html GNU GPL v3 or later
 */

use quizaccess_sameface\proctored_quiz;
use quizaccess_sameface\shell;

require_once(__DIR__ . '/../../../../config.php');

[$course, $cm] = get_course_and_cm_from_cmid(required_param('cmid', PARAM_INT), 'quiz');
$PAGE->set_url(shell::url('opentoall', $cm->id));
require_login($course, false, $cm);
require_capability('quizaccess/sameface:opentoall', $cm->context);

if (data_submitted()) {
    require_sesskey();
    proctored_quiz::open_to_all($cm, required_param('open', PARAM_BOOL));
    redirect($cm->url);
}

$open = (proctored_quiz::row($cm->instance)->openuntil ?? 0) <= time();
$action = $open ? 'opentoall' : 'requireagain';
$label = get_string($action, 'quizaccess_sameface');
$PAGE->set_title($label);
$PAGE->set_heading($course->fullname);
$PAGE->activityheader->disable();
echo $OUTPUT->header();
echo $OUTPUT->confirm(
    get_string("{$action}confirm", 'quizaccess_sameface', format_time(proctored_quiz::OPEN_FOR)),
    new single_button(new \core\url($PAGE->url, ['open' => (int) $open]), $label, 'post', single_button::BUTTON_PRIMARY),
    $cm->url,
);
echo $OUTPUT->footer();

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
 * The page on which a student sits a proctored quiz.
 *
 * @package   quizaccess_sameface
 * @copyright 2027 The Sameface contributors
 * @license   http://www.gnu.org/copyleft/gpl.html GNU GPL v3 or later
 */

use quizaccess_sameface\attempts;
use quizaccess_sameface\gate;
use quizaccess_sameface\launch;
use quizaccess_sameface\shell;
use quizaccess_sameface\tool;

require_once(__DIR__ . '/../../../../config.php');

[$course, $cm] = get_course_and_cm_from_cmid(required_param('cmid', PARAM_INT), 'quiz');
$PAGE->set_url(shell::url('shell', $cm->id));
require_login($course, false, $cm);

$shell = shell::for_cm($cm);
if ($obstacle = $shell->obstacle()) {
    redirect($cm->url, $obstacle, null, \core\output\notification::NOTIFY_WARNING);
}
$tool = tool::get();
gate::name_browser();
$attempts = new attempts($cm->instance, $USER->id);

// The address names one attempt, so that neither Back nor a reload can begin the next.
$number = optional_param('attempt', 0, PARAM_INT);
if (!$number) {
    redirect(new \core\url($PAGE->url, ['attempt' => $attempts->open($attempts->in_progress())->attemptnumber]));
}
if ($number != $attempts->current()?->attemptnumber) {
    redirect($cm->url);
}

$PAGE->set_pagelayout('embedded');
$PAGE->set_cacheable(false);
$PAGE->set_title($cm->get_formatted_name());
$PAGE->activityheader->disable();
$PAGE->requires->js('/mod/quiz/accessrule/sameface/js/shell.js');
$PAGE->requires->strings_for_js(
    [
        'stateexcused', 'statelifted', 'stateoff', 'stateshut', 'statemoved', 'statedown', 'statebarred', 'statewaiting',
        'staterefused', 'stateoffline',
    ],
    'quizaccess_sameface',
);
$PAGE->requires->js_function_call('M.quizaccess_sameface.shell', [[
    'attempt' => $number,
    'origin' => tool::origin($tool->type->baseurl),
    'startUrl' => (new launch($tool, $cm, 'start'))->login_url()->out(false),
    'endUrl' => (new launch($tool, $cm, 'end'))->login_url()->out(false),
    'quizUrl' => $shell->quizobj->start_attempt_url()->out(false),
    'leaseUrl' => shell::url('lease', $cm->id)->out(false),
]]);

echo $OUTPUT->header();
echo $OUTPUT->render_from_template('quizaccess_sameface/shell', [
    'name' => $cm->get_formatted_name(),
    'origin' => tool::origin($tool->type->baseurl),
    'viewurl' => $cm->url->out(false),
]);
echo $OUTPUT->footer();

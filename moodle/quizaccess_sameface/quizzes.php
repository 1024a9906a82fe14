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
 * Switches proctoring on or off for many quizzes at once, after showing which will change.
 *
 * @package   quizaccess_sameface
 * @copyright 2027 The Sameface contributors
 * @license   http://www.gnu.org/copyleft/gpl.html GNU GPL v3 or later
 */

use core\output\notification;
use quizaccess_sameface\bulk_switch;
use quizaccess_sameface\form\quiz_filter;
use quizaccess_sameface\tool;

require_once(__DIR__ . '/../../../../config.php');
require_once($CFG->dirroot . '/mod/quiz/locallib.php');

$categoryid = optional_param('categoryid', 0, PARAM_INT);
$on = optional_param('on', true, PARAM_BOOL);
$PAGE->set_url('/mod/quiz/accessrule/sameface/quizzes.php', ['categoryid' => $categoryid, 'on' => (int) $on]);
require_login(null, false);
$PAGE->set_context($categoryid ? context_coursecat::instance($categoryid) : context_system::instance());
require_capability('quizaccess/sameface:manage', $PAGE->context);

$switch = new bulk_switch($PAGE->context, $on);
if (data_submitted() && optional_param('apply', false, PARAM_BOOL)) {
    require_sesskey();
    core_php_time_limit::raise();
    [$plain, $warned] = [optional_param_array('plain', [], PARAM_INT), optional_param_array('warned', [], PARAM_INT)];
    $done = $switch->apply($plain, $warned);
    if ($left = count($plain) + count($warned) - $done) {
        \core\notification::warning(get_string('bulkleft', 'quizaccess_sameface', $left));
    }
    $said = get_string($on ? 'bulkdoneon' : 'bulkdoneoff', 'quizaccess_sameface', $done);
    redirect($PAGE->url, $said, null, notification::NOTIFY_SUCCESS);
}

$form = new quiz_filter($PAGE->url->out_omit_querystring());
$form->set_data(['categoryid' => $categoryid, 'on' => (int) $on]);
$PAGE->set_pagelayout('standard');
$PAGE->set_secondary_navigation(false);
$PAGE->set_title($title = get_string('bulktitle', 'quizaccess_sameface'));
$PAGE->set_heading($title);
echo $OUTPUT->header();
echo html_writer::tag('p', get_string('bulkabout', 'quizaccess_sameface'));
$form->display();

if ($on && !tool::find()) {
    echo $OUTPUT->notification(get_string('notconnected', 'quizaccess_sameface'), notification::NOTIFY_ERROR, false);
} else if ($filter = $form->get_data()) {
    $quizzes = $switch->find($filter->name, $filter->first, $filter->last ? $filter->last + DAYSECS : 0);
    echo $OUTPUT->render_from_template('quizaccess_sameface/quizzes', [
        'action' => $PAGE->url->out(false),
        'sesskey' => sesskey(),
        'on' => $on,
        'any' => (bool) $quizzes,
        'most' => count($quizzes) > bulk_switch::MOST ? bulk_switch::MOST : 0,
        'quizzes' => array_map(fn($quiz) => [
            'cmid' => $quiz->cmid,
            'name' => tool::plain($quiz->name),
            'course' => tool::plain($quiz->course),
            'opens' => $quiz->timeopen ? userdate($quiz->timeopen, get_string('strftimedatetimeshort', 'langconfig')) : '',
            'allowed' => $quiz->allowed,
            'warning' => implode(' ', $quiz->warnings),
        ], array_slice($quizzes, 0, bulk_switch::MOST)),
    ]);
}
echo $OUTPUT->footer();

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
 * The outage switch, which opens every proctored quiz for a stated time. It works while Sameface is down.
 *
 * @package   quizaccess_sameface
 * @copyright 2027 The Sameface contributors
 * @license   http://www.gnu.org/copyleft/gpl.html GNU GPL v3 or later
 */

use quizaccess_sameface\outage_switch;

require_once(__DIR__ . '/../../../../config.php');

$PAGE->set_url('/mod/quiz/accessrule/sameface/outage.php');
$PAGE->set_context(context_system::instance());
require_login(null, false);
require_capability('quizaccess/sameface:outage', $PAGE->context);

if (data_submitted()) {
    require_sesskey();
    $seconds = optional_param('end', false, PARAM_BOOL) ? 0 : required_param('seconds', PARAM_INT);
    if ($seconds && !in_array($seconds, outage_switch::DURATIONS, true)) {
        throw new moodle_exception('invalidrequest');
    }
    outage_switch::set($seconds);
    redirect($PAGE->url);
}

$PAGE->set_pagelayout('standard');
$PAGE->set_cacheable(false);
$PAGE->set_title($title = get_string('outagetitle', 'quizaccess_sameface'));
$PAGE->set_heading($title);
echo $OUTPUT->header();
echo $OUTPUT->render_from_template('quizaccess_sameface/outage', [
    'action' => $PAGE->url->out(false),
    'sesskey' => sesskey(),
    'until' => outage_switch::is_on() ? userdate(outage_switch::until()) : '',
    'durations' => array_map(
        fn($seconds) => ['seconds' => $seconds, 'label' => format_time($seconds), 'usual' => $seconds === HOURSECS],
        outage_switch::DURATIONS,
    ),
]);
echo $OUTPUT->footer();

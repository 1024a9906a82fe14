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
 * Takes a teacher to a quiz's results, or one attempt's record, in Sameface.
 *
 * @package   quizaccess_sameface
 * @copyright 2027 The Sameface contributors
 * @license   http://www.gnu.org/copyleft/gpl.html GNU GPL v3 or later
 */

use quizaccess_sameface\launch;
use quizaccess_sameface\outbox;
use quizaccess_sameface\shell;
use quizaccess_sameface\tool;

require_once(__DIR__ . '/../../../../config.php');

[$course, $cm] = get_course_and_cm_from_cmid(required_param('cmid', PARAM_INT), 'quiz');
$PAGE->set_url(shell::url('results', $cm->id));
require_login($course, false, $cm);
require_capability('quizaccess/sameface:viewresults', context_course::instance($course->id));

// The results should not lag behind what Moodle knows.
outbox::send(['quizid' => outbox::SITE]);
outbox::send(['quizid' => $cm->instance]);
redirect((new launch(tool::get(), $cm, 'results', optional_param('attempt', 0, PARAM_INT)))->login_url());

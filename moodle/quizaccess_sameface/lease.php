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
 * Takes start messages and leases from the shell, and tells it whether the quiz is open.
 *
 * @package   quizaccess_sameface
 * @copyright 2027 The Sameface contributors
 * @license   http://www.gnu.org/copyleft/gpl.html GNU GPL v3 or later
 */

use quizaccess_sameface\gate;
use quizaccess_sameface\invalid_token;
use quizaccess_sameface\shell;

define('AJAX_SCRIPT', true);
require_once(__DIR__ . '/../../../../config.php');

try {
    [$course, $cm] = get_course_and_cm_from_cmid(required_param('cmid', PARAM_INT), 'quiz');
    require_login($course, false, $cm);
    require_sesskey();
    require_capability('mod/quiz:attempt', $cm->context);
} catch (moodle_exception $e) {
    if ($e instanceof dml_exception && !$e instanceof dml_missing_record_exception) {
        throw $e;
    }
    // The student is logged out or suspended, or the quiz has gone. Nobody is filmed for a quiz that they cannot sit.
    echo json_encode(['state' => 'barred', 'open' => false]);
    die();
}
// The student's page turns must not queue behind a call to Sameface.
\core\session\manager::write_close();

$gate = new gate($cm->instance);
$refusal = [];
try {
    if ($start = optional_param('jwt', '', PARAM_RAW)) {
        $gate->admit($start);
    }
    if ($lease = optional_param('lease', '', PARAM_RAW)) {
        $gate->renew($lease);
    }
} catch (invalid_token $e) {
    $refusal = ['refused' => $e->getMessage()];
}
$status = shell::for_cm($cm)->status(required_param('attempt', PARAM_INT), optional_param('silent', false, PARAM_BOOL));
echo json_encode($status + $refusal);

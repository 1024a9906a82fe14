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
 * Tells Sameface's status page which step of the set-up is missing on this side.
 *
 * @package   quizaccess_sameface
 * @copyright 2027 The Sameface contributors
 * @license   http://www.gnu.org/copyleft/gpl.html GNU GPL v3 or later
 */

use quizaccess_sameface\tool;

define('AJAX_SCRIPT', true);
define('NO_MOODLE_COOKIES', true);
// It cannot ask for a signature, because fetching Sameface's keys is among the things that may be broken.
// phpcs:ignore moodle.Files.RequireLogin.Missing
require_once(__DIR__ . '/../../../../config.php');

$tool = tool::find();
if ($tool?->type->clientid !== required_param('client_id', PARAM_RAW)) {
    echo json_encode(['active' => false]);
    die();
}
echo json_encode([
    'active' => true,
    'groups' => true,
    'times' => true,
    'time' => time(),
    'cron' => get_config('tool_task', 'lastcronstart') > time() - 10 * MINSECS,
    'reachable' => (bool) $tool->fetch_keys(),
]);

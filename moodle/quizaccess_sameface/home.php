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
 * Takes the user to their first page in Sameface, with no course. What they may do there follows from its grants.
 *
 * @package   quizaccess_sameface
 * @copyright 2027 The Sameface contributors
 * @license   http://www.gnu.org/copyleft/gpl.html GNU GPL v3 or later
 */

use quizaccess_sameface\launch;
use quizaccess_sameface\outbox;
use quizaccess_sameface\tool;

require_once(__DIR__ . '/../../../../config.php');

$PAGE->set_url('/mod/quiz/accessrule/sameface/home.php');
require_login(null, false);

outbox::send(['quizid' => outbox::SITE]);
redirect((new launch(tool::get(), null, 'home'))->login_url());

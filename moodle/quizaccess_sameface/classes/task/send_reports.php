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

namespace quizaccess_sameface\task;

use quizaccess_sameface\outbox;

/**
 * Sends the reports that could not be delivered when they were made.
 *
 * @package   quizaccess_sameface
 * @copyright 2027 The Sameface contributors
 * @license   http://www.gnu.org/copyleft/gpl.html GNU GPL v3 or later
 */
class send_reports extends \core\task\scheduled_task {
    #[\Override]
    public function get_name() {
        return get_string('tasksendreports', 'quizaccess_sameface');
    }

    #[\Override]
    public function execute() {
        foreach (outbox::send(patience: 5) as $problem) {
            mtrace($problem);
        }
    }
}

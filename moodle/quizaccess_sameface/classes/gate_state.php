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

namespace quizaccess_sameface;

/**
 * Why the quiz is open or shut to one login.
 *
 * @package   quizaccess_sameface
 * @copyright 2027 The Sameface contributors
 * @license   http://www.gnu.org/copyleft/gpl.html GNU GPL v3 or later
 */
enum gate_state: string {
    // It holds a lease.
    case WATCHED = 'watched';
    // It was sitting the quiz when Sameface went down.
    case EXCUSED = 'excused';
    // A teacher, or the outage switch, has lifted the gate.
    case LIFTED = 'lifted';

    // A teacher has switched proctoring off.
    case OFF = 'off';
    // It has not passed the check, or Sameface has refused it a lease.
    case SHUT = 'shut';
    // Another login has passed the check since.
    case MOVED = 'moved';
    // Sameface is down, and it was not sitting the quiz.
    case DOWN = 'down';

    /**
     * Whether the quiz may be shown.
     *
     * @return bool
     */
    public function is_open(): bool {
        return in_array($this, [self::WATCHED, self::EXCUSED, self::LIFTED, self::OFF], true);
    }
}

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

namespace quizaccess_sameface\event;

/**
 * Somebody has opened every proctored quiz for a while, or ended that early.
 *
 * @package   quizaccess_sameface
 * @copyright 2027 The Sameface contributors
 * @license   http://www.gnu.org/copyleft/gpl.html GNU GPL v3 or later
 */
class outage_switch_updated extends \core\event\base {
    #[\Override]
    protected function init() {
        $this->context = \core\context\system::instance();
        $this->data['crud'] = 'u';
        $this->data['edulevel'] = self::LEVEL_OTHER;
    }

    #[\Override]
    public static function get_name() {
        return get_string('eventoutageswitchupdated', 'quizaccess_sameface');
    }

    #[\Override]
    public function get_description() {
        return $this->other['until']
            ? "The user with id '$this->userid' opened every proctored quiz until " . userdate($this->other['until']) . '.'
            : "The user with id '$this->userid' ended Sameface's outage switch early.";
    }

    #[\Override]
    public function get_url() {
        return new \core\url('/mod/quiz/accessrule/sameface/outage.php');
    }

    #[\Override]
    public static function get_other_mapping() {
        return false;
    }
}

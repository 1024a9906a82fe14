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

namespace quizaccess_sameface\form;

defined('MOODLE_INTERNAL') || die();

require_once($CFG->libdir . '/formslib.php');

/**
 * Chooses which quizzes are offered for switching.
 *
 * @package   quizaccess_sameface
 * @copyright 2027 The Sameface contributors
 * @license   http://www.gnu.org/copyleft/gpl.html GNU GPL v3 or later
 */
class quiz_filter extends \moodleform {
    #[\Override]
    protected function definition() {
        $form = $this->_form;
        $say = fn($key) => get_string($key, 'quizaccess_sameface');
        $categories = \core_course_category::make_categories_list('quizaccess/sameface:manage');
        $site = has_capability('quizaccess/sameface:manage', \core\context\system::instance()) ? [$say('bulksite')] : [];
        $form->addElement('select', 'categoryid', get_string('category'), $site + $categories);
        $form->addElement('select', 'on', $say('bulkto'), [1 => $say('bulktoon'), 0 => $say('bulktooff')]);
        $form->addElement('text', 'name', $say('bulkname'));
        $form->setType('name', PARAM_RAW_TRIMMED);
        $form->addElement('date_selector', 'first', $say('bulkfirst'), ['optional' => true]);
        $form->addElement('date_selector', 'last', $say('bulklast'), ['optional' => true]);
        $form->disable_form_change_checker();
        $this->add_action_buttons(false, $say('bulkshow'));
    }
}

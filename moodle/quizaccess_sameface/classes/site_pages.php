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

use core\hook\navigation\primary_extend;
use core\url;

/**
 * What an exam office sees outside any course.
 *
 * @package   quizaccess_sameface
 * @copyright 2027 The Sameface contributors
 * @license   http://www.gnu.org/copyleft/gpl.html GNU GPL v3 or later
 */
final class site_pages {
    /**
     * Adds Sameface to the site's navigation, for those who have any use for it.
     *
     * @param primary_extend $hook The hook.
     */
    public static function add_menu(primary_extend $hook): void {
        $pages = self::pages();
        if (!$pages) {
            return;
        }
        $title = get_string('menu', 'quizaccess_sameface');
        $alone = array_keys($pages) === ['home'];
        $menu = $hook->get_primaryview()->add($title, $alone ? $pages['home'] : null, key: 'sameface');
        foreach ($alone ? [] : $pages as $name => $url) {
            $menu->add(get_string("menu$name", 'quizaccess_sameface'), $url, key: "sameface$name");
        }
    }

    /**
     * Tells the same people on their first pages that the outage switch is on.
     */
    public static function warn_of_outage(): void {
        global $PAGE;
        if (in_array($PAGE->pagelayout, ['frontpage', 'mydashboard', 'mycourses']) && self::pages() && outage_switch::is_on()) {
            \core\notification::warning(get_string('outageon', 'quizaccess_sameface', userdate(outage_switch::until())));
        }
    }

    /**
     * Notes who holds a grant in Sameface. It decides only who is shown the link.
     *
     * @param string[] $userids Their ids.
     */
    public static function note_granted(array $userids): void {
        \cache::make('quizaccess_sameface', 'tool')->set('granted', $userids);
    }

    /**
     * The current user's pages.
     *
     * @return url[] By name.
     */
    private static function pages(): array {
        global $CFG, $USER;
        // Hooks are called before an upgrade has made the capability.
        if (during_initial_install() || !empty($CFG->upgraderunning) || !isloggedin() || isguestuser()
                || !get_capability_info('quizaccess/sameface:outage')) {
            return [];
        }
        $site = \core\context\system::instance();
        $shown = array_keys(array_filter([
            'home' => in_array($USER->id, \cache::make('quizaccess_sameface', 'tool')->get('granted') ?: []),
            'quizzes' => has_capability('quizaccess/sameface:manage', $site),
            'outage' => has_capability('quizaccess/sameface:outage', $site),
        ]));
        return array_combine($shown, array_map(fn($name) => new url("/mod/quiz/accessrule/sameface/$name.php"), $shown));
    }
}

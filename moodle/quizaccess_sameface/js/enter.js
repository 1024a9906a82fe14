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
 * Leads a student from the quiz's own pages into the shell.
 *
 * @copyright 2027 The Sameface contributors
 * @license   http://www.gnu.org/copyleft/gpl.html GNU GPL v3 or later
 */

M.quizaccess_sameface = {
    /**
     * @param {Object} options
     * @param {string} options.url The shell.
     * @param {boolean} options.now Whether to go at once, and not wait for the start button.
     * @param {?string} options.popup The features of the window that the quiz must open in.
     */
    enter({url, now, popup}) {
        if (window.frameElement?.name === 'sameface-quiz') {
            return;
        }
        if (now) {
            window.location.replace(url);
            return;
        }
        // This gets in ahead of Moodle's dialogue, so the password and the time limit come once, after the check.
        document.addEventListener('click', (event) => {
            if (!event.target.closest('.quizstartbuttondiv [type=submit], .quizaccess-sameface-early')) {
                return;
            }
            event.preventDefault();
            event.stopPropagation();
            if (popup) {
                window.openpopup(null, {url, name: 'quizpopup', options: popup, fullscreen: true});
            } else {
                window.location.assign(url);
            }
        }, true);
    },
};

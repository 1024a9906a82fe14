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
 * The site's one switch that opens every proctored quiz for a while. It needs neither Sameface nor cron.
 *
 * @package   quizaccess_sameface
 * @copyright 2027 The Sameface contributors
 * @license   http://www.gnu.org/copyleft/gpl.html GNU GPL v3 or later
 */
final class outage_switch {
    /** @var int[] The times for which it can be switched on, in seconds. */
    public const DURATIONS = [
        MINSECS, 15 * MINSECS, 30 * MINSECS, HOURSECS, 2 * HOURSECS, 4 * HOURSECS, 8 * HOURSECS, DAYSECS,
    ];

    /**
     * When it goes off, or last went off.
     *
     * @return int 0 if it has never been on.
     */
    public static function until(): int {
        return (int) get_config('quizaccess_sameface', 'outageuntil');
    }

    /**
     * Whether it is on.
     *
     * @return bool
     */
    public static function is_on(): bool {
        return self::until() > time();
    }

    /**
     * Switches it on or ends it, on the record. To end it is to let its time be up, so those who are sitting can finish.
     *
     * @param int $seconds For how long from now, or 0 to end it.
     */
    public static function set(int $seconds): void {
        if (!$seconds && !self::is_on()) {
            return;
        }
        $now = time();
        set_config('outageuntil', $now + $seconds, 'quizaccess_sameface');
        $until = $seconds ? $now + $seconds : 0;
        outbox::add(outbox::SITE, 'site_opened', array_filter(['at' => $now, 'open_until' => $until]) + outbox::actor());
        event\outage_switch_updated::create(['other' => ['until' => $until]])->trigger();
    }
}

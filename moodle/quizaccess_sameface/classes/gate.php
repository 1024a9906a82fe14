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
 * Holds one quiz shut to the current login unless Sameface vouches for it.
 *
 * @package   quizaccess_sameface
 * @copyright 2027 The Sameface contributors
 * @license   http://www.gnu.org/copyleft/gpl.html GNU GPL v3 or later
 */
final class gate {
    /** @var string Lasts until the browser closes. */
    private const BROWSER_COOKIE = 'SamefaceBrowser';

    /** @var int How long a lease lasts, in seconds. */
    private const LEASE = 60;

    /** @var int Leases come every 20 s, so one with this many seconds left has missed its renewal. */
    public const RENEWAL_MISSED = 30;

    /** @var attempts The current user's attempts. */
    public readonly attempts $attempts;

    /**
     * Constructor.
     *
     * @param int $quizid The quiz.
     */
    public function __construct(
        /** @var int The quiz. */
        private readonly int $quizid,
    ) {
        global $USER;
        $this->attempts = new attempts($quizid, $USER->id);
    }

    /**
     * A value that names this login in this browser, and is no use for stealing it.
     *
     * A browser that was given only the session's cookie has another. The network address plays no part.
     *
     * @return string
     */
    public static function session(): string {
        return hash('sha256', self::login() . (self::is_browser_named() ? $_COOKIE[self::BROWSER_COOKIE] : ''));
    }

    /**
     * Whether the request has the cookie that names its browser.
     *
     * @return bool
     */
    public static function is_browser_named(): bool {
        return is_string($_COOKIE[self::BROWSER_COOKIE] ?? null);
    }

    /**
     * Gives this browser its cookie, unless it has one.
     */
    public static function name_browser(): void {
        global $CFG;
        if (!self::is_browser_named()) {
            $_COOKIE[self::BROWSER_COOKIE] = bin2hex(random_bytes(16));
            setcookie(self::BROWSER_COOKIE, $_COOKIE[self::BROWSER_COOKIE], [
                'path' => $CFG->sessioncookiepath ?: '/',
                'secure' => is_moodle_cookie_secure(),
                'httponly' => true,
                'samesite' => 'Lax',
            ]);
        }
    }

    /**
     * Whether this is a second browser, with the session cookie of the one that passed an attempt's latest check.
     *
     * @param \stdClass|null $row The attempt's row.
     * @return bool
     */
    public static function shares_login(?\stdClass $row): bool {
        return $row && $row->loginhash === self::login() && $row->sessionhash !== self::session();
    }

    /**
     * A value that names this login, in any browser.
     *
     * @return string
     */
    private static function login(): string {
        return hash('sha256', 'quizaccess_sameface' . session_id());
    }

    /**
     * Whether this login passed an attempt's latest check. A web service has no session, and never did.
     *
     * @param \stdClass|null $row The attempt's row.
     * @return bool
     */
    public static function is_sitting(?\stdClass $row): bool {
        return $row && $row->sessionhash === self::session() && !\core\session\manager::is_loggedinas();
    }

    /**
     * Whether this login holds a lease on an attempt.
     *
     * @param \stdClass|null $row The attempt's row.
     * @param int $margin How many seconds the lease must have left.
     * @return bool
     */
    public static function holds_lease(?\stdClass $row, int $margin = 0): bool {
        return self::is_sitting($row) && $row->leaseexpires > time() + $margin;
    }

    /**
     * Whether the quiz is open. If the lease is stale, Sameface is asked directly.
     *
     * @param int $margin A lease counts as stale when it has this many seconds left.
     * @param bool $probe Whether to find out if Sameface is down, even where that cannot open the quiz.
     * @return gate_state
     */
    public function state(int $margin = 0, bool $probe = false): gate_state {
        global $USER;
        if (!proctored_quiz::is_on($this->quizid)) {
            return gate_state::OFF;
        }
        $row = $this->attempts->current();
        if (self::holds_lease($row, $margin)) {
            return gate_state::WATCHED;
        }
        if (!proctored_quiz::is_gated($this->quizid, $USER->id)) {
            return gate_state::LIFTED;
        }
        if (!self::is_sitting($row)) {
            if ($probe && $row && $this->ask($row) === null) {
                return gate_state::DOWN;
            }
            return empty($row->sessionhash) ? gate_state::SHUT : gate_state::MOVED;
        }

        $answer = $this->ask($row);
        if ($answer === null && $row->attemptid) {
            outbox::add_outage($row, max($row->leaseexpires, time()) - self::LEASE);
            return gate_state::EXCUSED;
        }
        if ($answer === null) {
            return gate_state::DOWN;
        }
        if (is_string($answer['lease'] ?? null)) {
            try {
                $this->renew($answer['lease']);
            } catch (invalid_token $e) {
                debugging('Sameface sent a lease with a bad ' . $e->getMessage(), DEBUG_NORMAL);
            }
        }
        return self::holds_lease($this->attempts->current()) ? gate_state::WATCHED : gate_state::SHUT;
    }

    /**
     * Gives the attempt to this login, which has passed the check, and takes it from any other.
     *
     * @param string $jwt Sameface's start message.
     * @throws invalid_token
     */
    public function admit(string $jwt): void {
        global $DB;
        $row = $this->attempts->current() ?? throw new invalid_token('attempt_number');
        $signed = $this->checker($row)->start($jwt, time());
        $changes = ['timeadmitted' => max($signed, $row->timeadmitted)];
        if (!self::is_sitting($row)) {
            // The device that was left behind cannot take the attempt back with its old message.
            if ($signed <= $row->timeadmitted) {
                throw new invalid_token('iat');
            }
            $changes += ['sessionhash' => self::session(), 'loginhash' => self::login()];
            $changes += ['leaseexpires' => 0, 'timemoved' => $row->sessionhash ? time() : 0];
        }
        $DB->update_record(attempts::TABLE, ['id' => $row->id] + $changes);
    }

    /**
     * Takes a lease.
     *
     * @param string $jwt The lease.
     * @throws invalid_token
     */
    public function renew(string $jwt): void {
        global $DB;
        $row = $this->attempts->current() ?? throw new invalid_token('attempt_number');
        $expires = $this->checker($row)->lease($jwt, time());
        $DB->set_field_select(
            attempts::TABLE,
            'leaseexpires',
            $expires,
            'id = ? AND sessionhash = ? AND leaseexpires < ? AND timeended = 0',
            [$row->id, self::session(), $expires],
        );
    }

    /**
     * Asks Sameface for a lease. Nothing that a student can edit goes into the request, or they might make it fail.
     *
     * @param \stdClass $row The attempt's row.
     * @return array|null The answer, or null if Sameface is down.
     */
    private function ask(\stdClass $row): ?array {
        return tool::find()?->report(tool::quiz_claims($this->quizid) + [
            'event' => 'lease',
            'at' => time(),
            'sub' => (string) $row->userid,
            'session' => self::session(),
            token_checker::PROCTORING . 'attempt_number' => (int) $row->attemptnumber,
        ]);
    }

    /**
     * What checks the tokens for an attempt.
     *
     * @param \stdClass $row The attempt's row.
     * @return token_checker
     */
    private function checker(\stdClass $row): token_checker {
        global $CFG;
        $tool = tool::get();
        return new token_checker(
            findkey: $tool->find_key(...),
            clientid: $tool->type->clientid,
            deploymentid: (string) $tool->type->id,
            issuer: $CFG->wwwroot,
            subject: (string) $row->userid,
            resourcelink: tool::resource_link($this->quizid),
            attemptnumber: (int) $row->attemptnumber,
            session: self::session(),
        );
    }
}

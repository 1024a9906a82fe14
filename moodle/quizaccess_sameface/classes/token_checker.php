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
 * Checks that a token from Sameface is meant for one student, quiz, attempt and login.
 *
 * It uses nothing of Moodle's, so that it can be tested against Sameface's real tokens without a site.
 *
 * @package   quizaccess_sameface
 * @copyright 2027 The Sameface contributors
 * @license   http://www.gnu.org/copyleft/gpl.html GNU GPL v3 or later
 */
final class token_checker {
    /** @var string Prefix of the LTI core claims. */
    public const LTI = 'https://purl.imsglobal.org/spec/lti/claim/';

    /** @var string Prefix of the Proctoring Services claims. */
    public const PROCTORING = 'https://purl.imsglobal.org/spec/lti-ap/claim/';

    /** @var int How far ahead of ours Sameface's clock may run, in seconds. */
    private const CLOCK_SKEW = 30;

    /** @var int Far longer than any real token, in bytes. */
    private const MAX_LENGTH = 16384;

    /**
     * Constructor.
     *
     * @param \Closure $findkey Takes a key id, and returns Sameface's public key or null.
     * @param string $clientid The tool's client id.
     * @param string $deploymentid The tool's deployment id.
     * @param string $issuer This site's address.
     * @param string $subject The student.
     * @param string $resourcelink The quiz.
     * @param int $attemptnumber The attempt.
     * @param string $session The login.
     */
    public function __construct(
        /** @var \Closure Finds Sameface's public key by its id. */
        private readonly \Closure $findkey,
        /** @var string The tool's client id. */
        private readonly string $clientid,
        /** @var string The tool's deployment id. */
        private readonly string $deploymentid,
        /** @var string This site's address. */
        private readonly string $issuer,
        /** @var string The student. */
        private readonly string $subject,
        /** @var string The quiz. */
        private readonly string $resourcelink,
        /** @var int The attempt. */
        private readonly int $attemptnumber,
        /** @var string The login. */
        private readonly string $session,
    ) {
    }

    /**
     * Checks a start message.
     *
     * @param string $jwt The message.
     * @param int $now The time.
     * @return int When it was signed.
     * @throws invalid_token
     */
    public function start(string $jwt, int $now): int {
        return $this->check($jwt, $now, [
            self::LTI . 'message_type' => 'LtiStartAssessment',
            self::LTI . 'deployment_id' => $this->deploymentid,
            self::PROCTORING . 'session_data' => $this->session,
        ])['iat'];
    }

    /**
     * Checks a lease.
     *
     * @param string $jwt The lease.
     * @param int $now The time.
     * @return int When it expires.
     * @throws invalid_token
     */
    public function lease(string $jwt, int $now): int {
        return $this->check($jwt, $now, [self::LTI . 'message_type' => 'SamefaceLease', 'session' => $this->session])['exp'];
    }

    /**
     * Checks what all tokens have in common, and some claims more.
     *
     * @param string $jwt The token.
     * @param int $now The time.
     * @param array $expected Claims of this type of token, and the value that each must have.
     * @return array Its claims.
     * @throws invalid_token
     */
    private function check(string $jwt, int $now, array $expected): array {
        $claims = $this->signed_claims($jwt);
        $expected += [
            'iss' => $this->clientid,
            'sub' => $this->subject,
            self::PROCTORING . 'attempt_number' => $this->attemptnumber,
        ];
        foreach ($expected as $name => $value) {
            if (($claims[$name] ?? null) !== $value) {
                throw new invalid_token(basename($name));
            }
        }
        if ((array) ($claims['aud'] ?? []) !== [$this->issuer]) {
            throw new invalid_token('aud');
        }
        if (($claims[self::LTI . 'resource_link']['id'] ?? null) !== $this->resourcelink) {
            throw new invalid_token('resource_link');
        }
        if (!is_int($claims['iat'] ?? null) || $claims['iat'] > $now + self::CLOCK_SKEW) {
            throw new invalid_token('iat');
        }
        if (!is_int($claims['exp'] ?? null) || $claims['exp'] <= $now) {
            throw new invalid_token('exp');
        }
        return $claims;
    }

    /**
     * Checks the signature. The algorithm is RS256 whatever the token says.
     *
     * @param string $jwt The token.
     * @return array Its claims.
     * @throws invalid_token
     */
    private function signed_claims(string $jwt): array {
        if (strlen($jwt) > self::MAX_LENGTH || substr_count($jwt, '.') !== 2) {
            throw new invalid_token('format');
        }
        $parts = explode('.', $jwt);
        [$header, $payload, $signature] = array_map(fn($part) => base64_decode(strtr($part, '-_', '+/')), $parts);
        $kid = json_decode($header, true)['kid'] ?? null;
        $key = is_string($kid) ? ($this->findkey)($kid) : null;
        if (!$key || openssl_verify("$parts[0].$parts[1]", $signature, $key, OPENSSL_ALGO_SHA256) !== 1) {
            throw new invalid_token('signature');
        }
        return (array) json_decode($payload, true);
    }
}

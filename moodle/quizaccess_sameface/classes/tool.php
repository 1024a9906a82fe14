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

use core\url;
use Firebase\JWT\JWK;
use Firebase\JWT\JWT;
use mod_lti\local\ltiopenid\jwks_helper;

/**
 * Sameface as registered under "Manage tools", and all traffic with its server.
 *
 * @package   quizaccess_sameface
 * @copyright 2027 The Sameface contributors
 * @license   http://www.gnu.org/copyleft/gpl.html GNU GPL v3 or later
 */
final class tool {
    /** @var int Seconds to wait for Sameface. A student's page may be waiting on the call. */
    private const TIMEOUT = 5;

    /** @var int Seconds for which a failed call is not repeated, so that an outage does not tie up Moodle's workers. */
    private const PAUSE = 10;

    /** @var int Seconds for which a key is trusted after Sameface has withdrawn it. */
    private const KEYS_LIFETIME = 600;

    /**
     * Constructor.
     *
     * @param \stdClass $type The row in lti_types.
     * @param array $config The tool's settings.
     * @param string $reportsurl Where reports go.
     */
    private function __construct(
        /** @var \stdClass The row in lti_types. */
        public readonly \stdClass $type,
        /** @var array The tool's settings. */
        public readonly array $config,
        /** @var string Where reports go. */
        private readonly string $reportsurl,
    ) {
    }

    /**
     * Finds the newest active site tool that has the custom parameter sameface_reports.
     *
     * A teacher can add a course tool, so those never count.
     *
     * @return self|null
     */
    public static function find(): ?self {
        global $CFG, $DB;
        require_once($CFG->dirroot . '/mod/lti/locallib.php');

        $types = $DB->get_records_sql(
            "SELECT t.id, t.clientid, t.baseurl, c.value AS parameters
               FROM {lti_types} t
               JOIN {lti_types_config} c ON c.typeid = t.id AND c.name = 'customparameters'
              WHERE t.course = ? AND t.state = ? AND t.ltiversion = ?
           ORDER BY t.id DESC",
            [SITEID, LTI_TOOL_STATE_CONFIGURED, LTI_VERSION_1P3],
        );
        foreach ($types as $type) {
            if ($reportsurl = lti_split_parameters($type->parameters ?? '')['sameface_reports'] ?? null) {
                return new self($type, lti_get_type_config($type->id), $reportsurl);
            }
        }
        return null;
    }

    /**
     * Finds the tool, for a page that cannot go on without it.
     *
     * @return self
     */
    public static function get(): self {
        return self::find() ?? throw new \moodle_exception('notconnected', 'quizaccess_sameface');
    }

    /**
     * The resource link id under which Sameface knows a quiz.
     *
     * @param int $quizid The quiz.
     * @return string
     */
    public static function resource_link(int $quizid): string {
        return "quiz-$quizid";
    }

    /**
     * A name as plain text.
     *
     * @param string $name As Moodle stores it.
     * @return string
     */
    public static function plain(string $name): string {
        return format_string($name, true, ['context' => \core\context\system::instance(), 'escape' => false]);
    }

    /**
     * A user's email address, unless the tool is set not to share it.
     *
     * @param \stdClass $user The user.
     * @return string
     */
    public function email_of(\stdClass $user): string {
        return $this->config['sendemailaddr'] == LTI_SETTING_ALWAYS ? $user->email : '';
    }

    /**
     * The claims that name a course and one of its activities.
     *
     * @param \stdClass $course The course.
     * @param string $id The activity's resource link id.
     * @param string $name The activity's name.
     * @return array
     */
    public static function place_claims(\stdClass $course, string $id, string $name): array {
        return [
            token_checker::LTI . 'context' => ['id' => (string) $course->id, 'title' => self::plain($course->fullname)],
            token_checker::LTI . 'resource_link' => ['id' => $id, 'title' => self::plain($name)],
        ];
    }

    /**
     * The claims that name a quiz and its course, and give its times.
     *
     * @param int $quizid The quiz.
     * @return array
     */
    public static function quiz_claims(int $quizid): array {
        global $DB;
        $quiz = $DB->get_record('quiz', ['id' => $quizid], 'course, name, timeopen, timeclose, timelimit', MUST_EXIST);
        $place = self::place_claims(get_course($quiz->course), self::resource_link($quizid), $quiz->name);
        return $place + ['times' => self::times($quiz)];
    }

    /**
     * A quiz's own times, with 0 for each that it does not have.
     *
     * @param \stdClass $quiz Its row.
     * @return int[]
     */
    public static function times(\stdClass $quiz): array {
        $times = ['opens_at' => $quiz->timeopen, 'closes_at' => $quiz->timeclose, 'time_limit' => $quiz->timelimit];
        return array_map(fn($seconds) => max(0, (int) $seconds), $times);
    }

    /**
     * The origin of an address, as a browser writes it.
     *
     * @param string $address A URL.
     * @return string
     */
    public static function origin(string $address): string {
        $url = new url($address);
        $usual = in_array($url->get_port(), ['', $url->get_scheme() === 'https' ? 443 : 80]);
        return strtolower($url->get_scheme() . '://' . $url->get_host()) . ($usual ? '' : ':' . $url->get_port());
    }

    /**
     * Signs a message to Sameface with the site's LTI key.
     *
     * @param string $messagetype The LTI message type.
     * @param array $claims The claims of that type.
     * @return string
     */
    public function sign(string $messagetype, array $claims): string {
        global $CFG;
        $key = jwks_helper::get_private_key();
        $claims += [
            'iss' => $CFG->wwwroot,
            'aud' => $this->type->clientid,
            'iat' => time(),
            'exp' => time() + 2 * MINSECS,
            token_checker::LTI . 'version' => LTI_VERSION_1P3,
            token_checker::LTI . 'deployment_id' => (string) $this->type->id,
            token_checker::LTI . 'message_type' => $messagetype,
        ];
        return JWT::encode($claims, $key['key'], 'RS256', $key['kid']);
    }

    /**
     * Sends a report.
     *
     * @param array $claims The event and its claims.
     * @return array|null Sameface's answer, which has "error" if it refused the report. Null if Sameface is down.
     */
    public function report(array $claims): ?array {
        $cache = \cache::make('quizaccess_sameface', 'tool');
        if ($cache->get('silentuntil') > time()) {
            return null;
        }

        $curl = self::curl();
        $answer = json_decode($curl->post($this->reportsurl, 'JWT=' . $this->sign('SamefaceReport', $claims)), true);
        $status = $curl->get_info()['http_code'] ?? 0;
        if ($curl->get_errno() === CURLE_OPERATION_TIMEDOUT) {
            $cache->set('silentuntil', time() + self::PAUSE);
        }
        if ($status === 429) {
            // A student can use up a rate limit, so it must not pass for an outage.
            return ['error' => 'Too many requests'];
        }
        // Anything else comes from a broken Sameface, or from a proxy that stands in for it.
        $answered = is_array($answer) && ($status === 200 || ($status >= 400 && $status < 500 && isset($answer['error'])));
        return $answered ? $answer : null;
    }

    /**
     * Finds one of Sameface's public keys.
     *
     * @param string $kid The key's id.
     * @return \OpenSSLAsymmetricKey|null
     */
    public function find_key(string $kid): ?\OpenSSLAsymmetricKey {
        $cache = \cache::make('quizaccess_sameface', 'tool');
        $name = 'keys' . $this->type->id;
        $known = $cache->get($name) ?: ['keys' => [], 'time' => 0];
        if (time() - $known['time'] > (isset($known['keys'][$kid]) ? self::KEYS_LIFETIME : self::PAUSE)) {
            $known = ['keys' => $this->fetch_keys() ?: $known['keys'], 'time' => time()];
            $cache->set($name, $known);
        }
        return isset($known['keys'][$kid]) ? JWK::parseKey($known['keys'][$kid], 'RS256')?->getKeyMaterial() : null;
    }

    /**
     * Downloads Sameface's public keys.
     *
     * @return array JSON web keys by id. Empty if Sameface cannot be reached.
     */
    public function fetch_keys(): array {
        $keyset = json_decode(self::curl()->get($this->config['publickeyset']), true);
        return array_column($keyset['keys'] ?? [], null, 'kid');
    }

    /**
     * An HTTP client that obeys the site's proxy and its list of blocked hosts.
     *
     * @return \curl
     */
    private static function curl(): \curl {
        global $CFG;
        require_once($CFG->libdir . '/filelib.php');

        $curl = new \curl();
        $curl->setopt([
            'CURLOPT_CONNECTTIMEOUT' => self::TIMEOUT,
            'CURLOPT_TIMEOUT' => self::TIMEOUT,
            'CURLOPT_FOLLOWLOCATION' => 0,
            'CURLOPT_SSL_VERIFYPEER' => 1,
        ]);
        return $curl;
    }

    /**
     * A language pack's code as a language tag: "pt-br" for pt_br, and "es-mx" for its child es_mx_kids.
     *
     * @param string $lang The pack. One with a name of the site's own stands for its parent's language.
     * @return string
     */
    public static function locale(string $lang): string {
        return preg_match('/^[a-z]{2,3}(_[a-z]{2})?(?=_|$)/', $lang, $found)
            ? strtr($found[0], '_', '-')
            : get_string_manager()->get_string('iso6391', 'langconfig', null, $lang);
    }
}

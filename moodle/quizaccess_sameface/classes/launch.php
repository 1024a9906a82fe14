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

/**
 * The LTI launches that this plugin signs. Moodle's own know neither the proctoring messages nor "Log in as".
 *
 * @package   quizaccess_sameface
 * @copyright 2027 The Sameface contributors
 * @license   http://www.gnu.org/copyleft/gpl.html GNU GPL v3 or later
 */
final class launch {
    /** @var string The form of lti_message_hint: what to launch, the course module, and for a record Moodle's attempt. */
    public const HINT = '/^sameface:(start|end|results|link|practise|attempts|home):(\d+)(?::(\d+))?$/';

    /**
     * Constructor.
     *
     * @param tool $tool Sameface.
     * @param \cm_info|null $cm A quiz; for "link" an external tool activity; for "attempts" and "home" none.
     * @param string $kind One of the kinds in HINT.
     * @param int $attemptid For "results", Moodle's attempt whose record is wanted.
     */
    public function __construct(
        /** @var tool Sameface. */
        private readonly tool $tool,
        /** @var \cm_info|null The activity. */
        private readonly ?\cm_info $cm,
        /** @var string What to launch. */
        private readonly string $kind,
        /** @var int Moodle's attempt. */
        private readonly int $attemptid = 0,
    ) {
    }

    /**
     * Whether an activity is an external tool that launches this Sameface.
     *
     * @param tool $tool Sameface.
     * @param \cm_info $cm The activity.
     * @return bool
     */
    public static function is_course_link(tool $tool, \cm_info $cm): bool {
        global $DB;
        return $cm->modname === 'lti'
            && lti_get_instance_type($DB->get_record('lti', ['id' => $cm->instance], '*', MUST_EXIST))?->id == $tool->type->id;
    }

    /**
     * The address that begins the launch. It holds no secret: rights are checked when the token is signed.
     *
     * @return url
     */
    public function login_url(): url {
        global $CFG, $USER;
        return new url($this->tool->config['initiatelogin'], [
            'iss' => $CFG->wwwroot,
            'client_id' => $this->tool->type->clientid,
            'lti_deployment_id' => $this->tool->type->id,
            'target_link_uri' => $this->tool->type->baseurl,
            'login_hint' => $USER->id,
            'lti_message_hint' => "sameface:$this->kind:" . ($this->cm->id ?? 0) . ($this->attemptid ? ":$this->attemptid" : ''),
        ] + $this->storage());
    }

    /**
     * In the shell, the page keeps the login's proof for a frame that may have no cookie.
     *
     * @return array The parameter that says so, for the login and for the launch.
     */
    public function storage(): array {
        return in_array($this->kind, ['start', 'end']) ? ['lti_storage_target' => '_parent'] : [];
    }

    /**
     * The claim that describes the shell.
     *
     * @return array
     */
    private static function shell_claim(): array {
        global $CFG;
        $shell = ['origin' => tool::origin($CFG->wwwroot), 'session' => gate::session(), 'browser' => gate::session()];
        return ['urn:sameface:shell' => $shell];
    }

    /**
     * Checks that the current user may make this launch, and signs it.
     *
     * @param string $nonce Sameface's nonce.
     * @return string
     */
    public function id_token(string $nonce): string {
        global $CFG, $USER;
        $course = $this->cm?->get_course() ?? get_site();
        $staff = in_array($this->kind, ['results', 'link', 'practise'])
            && has_capability('quizaccess/sameface:viewresults', \core\context\course::instance($course->id));
        $custom = [
            'sameface_manage' => json_encode($staff && $this->may_manage()),
            'sameface_acting' => json_encode(\core\session\manager::is_loggedinas()),
            'sameface_zone' => \core_date::get_user_timezone(),
        ];
        $link = match ($this->kind) {
            'attempts', 'home' => $this->kind,
            'link' => (string) $this->cm->instance,
            default => tool::resource_link($this->cm->instance),
        };
        $claims = tool::place_claims($course, $link, $this->cm->name ?? '') + (new roster($course))->claim($USER->id, $staff);
        if ($this->kind === 'results') {
            $custom += ['sameface_exam' => $link, 'sameface_exam_title' => $claims[token_checker::LTI . 'resource_link']['title']];
            $custom += array_filter(['sameface_attempt' => (string) $this->attemptid]);
        } else if (in_array($this->kind, ['practise', 'attempts', 'home'])) {
            $custom += ['sameface_page' => $this->kind];
        }
        [$messagetype, $particular] = match ($this->kind) {
            'start' => ['LtiStartProctoring', $this->start_claims()],
            'end' => ['LtiEndAssessment', $this->end_claims()],
            'results', 'link' => ['LtiResourceLinkRequest', $this->link_claims()],
            default => ['LtiResourceLinkRequest', isguestuser() ? throw new \moodle_exception('noguest') : []],
        };
        $role = 'http://purl.imsglobal.org/vocab/lis/v2/membership#' . ($staff ? 'Instructor' : 'Learner');
        return $this->tool->sign($messagetype, $claims + $particular + [
            'nonce' => $nonce,
            'sub' => (string) $USER->id,
            'name' => fullname($USER, true),
            'given_name' => $USER->firstname,
            'family_name' => $USER->lastname,
            'email' => $this->tool->email_of($USER),
            token_checker::LTI . 'lis' => ['person_sourcedid' => $USER->idnumber],
            token_checker::LTI . 'roles' => $this->cm ? [$role] : [],
            token_checker::LTI . 'custom' => $custom,
            token_checker::LTI . 'target_link_uri' => $this->tool->type->baseurl,
            token_checker::LTI . 'launch_presentation' => ['locale' => tool::locale(current_language())],
            token_checker::LTI . 'tool_platform' => ['product_family_code' => 'moodle', 'version' => (string) $CFG->version],
        ]);
    }

    /**
     * Whether the user may change Sameface's settings, some of which hold for the whole course.
     *
     * @return bool
     */
    private function may_manage(): bool {
        return has_capability('quizaccess/sameface:manage', $this->cm->context)
            && has_capability('quizaccess/sameface:manage', $this->cm->context->get_course_context());
    }

    /**
     * The claims that begin a sitting.
     *
     * @return array
     */
    private function start_claims(): array {
        global $USER;
        if ($obstacle = shell::for_cm($this->cm)->obstacle()) {
            throw new \moodle_exception('attempterror', 'quiz', '', $obstacle);
        }
        $attempts = new attempts($this->cm->instance, $USER->id);
        return [
            token_checker::PROCTORING . 'attempt_number' => (int) $attempts->open($attempts->in_progress())->attemptnumber,
            token_checker::PROCTORING . 'start_assessment_url' => shell::url('lease', $this->cm->id)->out(false),
            token_checker::PROCTORING . 'session_data' => gate::session(),
        ] + self::shell_claim();
    }

    /**
     * The claims that show the result of the attempt that has just ended.
     *
     * @return array
     */
    private function end_claims(): array {
        global $USER;
        $row = $this->cm->modname === 'quiz' ? (new attempts($this->cm->instance, $USER->id))->latest() : null;
        if (empty($row->timeended)) {
            throw new \moodle_exception('invalidrequest');
        }
        return [token_checker::PROCTORING . 'attempt_number' => (int) $row->attemptnumber] + self::shell_claim();
    }

    /**
     * The claims of a visit outside an attempt.
     *
     * @return array
     */
    private function link_claims(): array {
        global $CFG;
        if ($this->kind === 'results' && $this->cm->modname === 'quiz') {
            require_capability('quizaccess/sameface:viewresults', $this->cm->context->get_course_context());
        } else if ($this->kind === 'link' && self::is_course_link($this->tool, $this->cm) && !isguestuser()) {
            require_capability('mod/lti:view', $this->cm->context);
        } else {
            throw new \moodle_exception('invalidrequest');
        }
        if (empty($this->tool->config['ltiservice_memberships'])) {
            return [];
        }
        return ['https://purl.imsglobal.org/spec/lti-nrps/claim/namesroleservice' => [
            'context_memberships_url' =>
                "$CFG->wwwroot/mod/lti/services.php/CourseSection/{$this->cm->course}/bindings/{$this->tool->type->id}/memberships",
            'service_versions' => ['2.0'],
        ]];
    }
}

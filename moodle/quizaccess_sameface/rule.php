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

use mod_quiz\form\preflight_check_form;
use mod_quiz\local\access_rule_base;
use mod_quiz\quiz_attempt;
use mod_quiz\quiz_settings;
use quizaccess_sameface\attempts;
use quizaccess_sameface\gate;
use quizaccess_sameface\outage_switch;
use quizaccess_sameface\outbox;
use quizaccess_sameface\proctored_quiz;
use quizaccess_sameface\roster;
use quizaccess_sameface\safe_exam_browser;
use quizaccess_sameface\shell;
use quizaccess_sameface\tool;

/**
 * A quiz access rule that requires a lease from Sameface.
 *
 * The gate is a preflight check. With prevent_access() there would be no start button, and so no way to get a lease.
 *
 * @package   quizaccess_sameface
 * @copyright 2027 The Sameface contributors
 * @license   http://www.gnu.org/copyleft/gpl.html GNU GPL v3 or later
 */
class quizaccess_sameface extends access_rule_base {
    /** @var bool|null Whether the gate is open. Moodle asks several times for one page, and Sameface is asked once. */
    private ?bool $open = null;

    #[\Override]
    public static function make(quiz_settings $quizobj, $timenow, $canignoretimelimits) {
        // Not every caller's quiz record carries the rules' settings, and a missing field must not open the gate.
        return proctored_quiz::is_on($quizobj->get_quizid()) ? new self($quizobj, $timenow) : null;
    }

    #[\Override]
    public function is_preflight_check_required($attemptid) {
        global $DB;
        if ($this->quizobj->is_preview_user()) {
            return false;
        }
        // An overdue attempt shows no questions and can only be handed in, which nothing may hinder.
        if ($attemptid && $DB->record_exists('quiz_attempts', ['id' => $attemptid, 'state' => quiz_attempt::OVERDUE])) {
            return false;
        }
        if ($this->open === null) {
            $gate = new gate($this->quiz->id);
            $this->open = $gate->state()->is_open();
            if (!$this->open && gate::shares_login($row = $gate->attempts->current())) {
                outbox::add($this->quiz->id, 'other_browser', [], $row);
            }
        }
        return !$this->open;
    }

    #[\Override]
    public function add_preflight_check_form_fields(preflight_check_form $quizform, MoodleQuickForm $mform, $attemptid) {
        $link = html_writer::link(
            shell::url('shell', $this->quizobj->get_cmid()),
            get_string('startcheck', 'quizaccess_sameface'),
            ['id' => 'quizaccess-sameface-needed', 'target' => '_top'],
        );
        $mform->addElement('static', 'sameface', '', get_string('checkneeded', 'quizaccess_sameface') . ' ' . $link);
    }

    #[\Override]
    public function validate_preflight_check($data, $files, $errors, $attemptid) {
        // Nothing in the form can satisfy this rule.
        if ($this->is_preflight_check_required($attemptid)) {
            $errors['sameface'] = get_string(WS_SERVER ? 'browserneeded' : 'leaseneeded', 'quizaccess_sameface');
        }
        return $errors;
    }

    #[\Override]
    public function setup_attempt_page($page) {
        global $DB, $SCRIPT, $USER;
        if ($SCRIPT === '/mod/quiz/review.php') {
            $attemptid = required_param('attempt', PARAM_INT);
            $recorded = $DB->record_exists(attempts::TABLE, ['quizid' => $this->quiz->id, 'attemptid' => $attemptid]);
            if ($recorded && $this->may_view_results()) {
                $page->add_header_action($this->button('results', 'record', params: ['attempt' => $attemptid]));
            }
            return;
        }
        if (!$this->is_gated()) {
            return;
        }
        if ($SCRIPT !== '/mod/quiz/summary.php' || (new attempts($this->quiz->id, $USER->id))->in_progress()) {
            $this->lead_to_shell($page, ['now' => true]);
        }
    }

    #[\Override]
    public function description() {
        global $PAGE, $SCRIPT, $USER;
        $gated = proctored_quiz::is_gated($this->quiz->id);
        $row = proctored_quiz::row($this->quiz->id);
        $description = match (true) {
            $gated => $row->startonly ? 'descriptionstart' : 'description',
            $row->openuntil < outage_switch::until() => 'descriptionoutage',
            default => 'descriptionopen',
        };
        $lines = [get_string($description, 'quizaccess_sameface', userdate(max($row->openuntil, outage_switch::until())))];
        if ($gated && $row->waitsforstaff) {
            $lines[] = get_string('descriptionwait', 'quizaccess_sameface');
        }
        if ($SCRIPT !== '/mod/quiz/view.php') {
            return $lines;
        }
        if (!tool::find()) {
            $lines[] = get_string('notconnected', 'quizaccess_sameface');
        }
        $lines[] = $this->may_view_results() ? $this->counts() : '';
        $lines[] = $this->buttons($row->openuntil > time());

        $unfinished = quiz_get_user_attempt_unfinished($this->quiz->id, $USER->id);
        if ($this->is_gated() && !($unfinished && $unfinished->state === quiz_attempt::OVERDUE)) {
            $rules = $this->quizobj->get_access_manager($this->timenow);
            $popup = new popup_action('click', $PAGE->url, 'quizpopup', $rules->get_popup_options());
            $this->lead_to_shell($PAGE, ['popup' => $rules->attempt_must_be_in_popup() ? $popup->get_js_options() : null]);
            $wait = (new shell($this->quizobj))->wait();
            if ($wait > shell::EARLY) {
                $lines[] = get_string('checkfrom', 'quizaccess_sameface', userdate($this->quiz->timeopen - shell::EARLY));
            } else if ($wait) {
                $lines[] = $this->button('shell', 'checkearly', 'btn-primary quizaccess-sameface-early');
            }
        }
        return array_filter($lines);
    }

    #[\Override]
    public static function add_settings_form_fields(mod_quiz_mod_form $quizform, MoodleQuickForm $mform) {
        $mform->addElement('advcheckbox', 'samefaceenabled', get_string('setting', 'quizaccess_sameface'));
        $mform->addHelpButton('samefaceenabled', 'setting', 'quizaccess_sameface');
        if (!has_capability('quizaccess/sameface:manage', $quizform->get_context())) {
            $mform->hardFreeze('samefaceenabled');
            return;
        }
        $mform->addElement('advcheckbox', 'samefaceignoreseb', get_string('sebignore', 'quizaccess_sameface'));
        $mform->hideIf('samefaceignoreseb', 'samefaceenabled');
        $mform->hideIf('samefaceignoreseb', 'seb_requiresafeexambrowser', 'eq', 0);
    }

    #[\Override]
    public static function validate_settings_form_fields(array $errors, array $data, $files, mod_quiz_mod_form $quizform) {
        if (empty($data['samefaceenabled']) || !has_capability('quizaccess/sameface:manage', $quizform->get_context())) {
            return $errors;
        }
        $tool = tool::find();
        if (!$tool && !proctored_quiz::is_on((int) $quizform->get_instance())) {
            $errors['samefaceenabled'] = get_string('notconnected', 'quizaccess_sameface');
        }
        if ($tool && empty($data['samefaceignoreseb']) && $warnings = safe_exam_browser::warnings($data, $tool->type->baseurl)) {
            $errors['samefaceenabled'] = implode(' ', $warnings);
        }
        return $errors;
    }

    #[\Override]
    public static function save_settings($quiz) {
        if (proctored_quiz::is_on($quiz->id)) {
            outbox::add($quiz->id, 'scheduled', []);
        }
        // Code that updates a quiz without the form leaves the setting alone.
        $context = context_module::instance($quiz->coursemodule);
        if (isset($quiz->samefaceenabled) && has_capability('quizaccess/sameface:manage', $context)) {
            proctored_quiz::set($quiz->id, (bool) $quiz->samefaceenabled);
        }
    }

    #[\Override]
    public static function delete_settings($quiz) {
        proctored_quiz::delete($quiz->id);
    }

    #[\Override]
    public static function get_settings_sql($quizid) {
        return [
            'CASE WHEN sameface.id IS NULL THEN 0 ELSE 1 END AS samefaceenabled',
            'LEFT JOIN {quizaccess_sameface} sameface ON sameface.quizid = quiz.id AND sameface.timeoff = 0',
            [],
        ];
    }

    /**
     * Whether the current user is a student who must sit this quiz in the shell.
     *
     * @return bool
     */
    private function is_gated(): bool {
        global $USER;
        return !$this->quizobj->is_preview_user()
            && $this->quizobj->has_capability('mod/quiz:attempt')
            && proctored_quiz::is_gated($this->quiz->id, $USER->id);
    }

    /**
     * Has a page that is outside the shell lead into it. This is a convenience: the gate does not depend on it.
     *
     * @param moodle_page $page The page.
     * @param array $options "now" to go at once, not on the start button; "popup", the features of the window to open.
     */
    private function lead_to_shell(moodle_page $page, array $options): void {
        $page->requires->js('/mod/quiz/accessrule/sameface/js/enter.js');
        $page->requires->js_function_call('M.quizaccess_sameface.enter', [
            ['url' => shell::url('shell', $this->quizobj->get_cmid())->out(false)] + $options,
        ]);
    }

    /**
     * Whether the current user may see results in Sameface.
     *
     * @return bool
     */
    private function may_view_results(): bool {
        return has_capability('quizaccess/sameface:viewresults', $this->quizobj->get_context()->get_course_context());
    }

    /**
     * How many of the attempts that the current user may see have each result.
     *
     * @return string HTML. Empty if there are none, or Sameface does not answer.
     */
    private function counts(): string {
        global $USER;
        $claims = tool::quiz_claims($this->quiz->id) + (new roster($this->quizobj->get_course()))->claim($USER->id, true);
        $counts = tool::find()?->report(['event' => 'counts', 'at' => time()] + $claims)['counts'] ?? [];
        $parts = [];
        foreach (['flagged', 'incomplete', 'clear', 'confirmed', 'running'] as $result) {
            if (!empty($counts[$result])) {
                $parts[] = get_string("count$result", 'quizaccess_sameface', (int) $counts[$result]);
            }
        }
        return $parts ? get_string('counts', 'quizaccess_sameface', implode(', ', $parts)) : '';
    }

    /**
     * What the current user can do from the quiz's page.
     *
     * @param bool $opened Whether a teacher has opened the quiz to everyone.
     * @return string HTML.
     */
    private function buttons(bool $opened): string {
        $context = $this->quizobj->get_context();
        $buttons = [];
        if ($this->may_view_results()) {
            $buttons[] = $this->button('results', 'results');
        } else if ($this->quizobj->has_capability('mod/quiz:attempt')) {
            $buttons[] = $this->button('mine', 'practise');
            $buttons[] = $this->button('mine', 'myattempts', params: ['cmid' => 0]);
        }
        if (has_capability('quizaccess/sameface:opentoall', $context) && ($opened || !outage_switch::is_on())) {
            $buttons[] = $this->button('opentoall', $opened ? 'requireagain' : 'opentoall');
        }
        return implode(' ', $buttons);
    }

    /**
     * A link to one of this plugin's pages, in the form of a button.
     *
     * @param string $page The script's name.
     * @param string $label The language string.
     * @param string $classes CSS classes.
     * @param array $params For the address.
     * @return string HTML.
     */
    private function button(string $page, string $label, string $classes = 'btn-secondary', array $params = []): string {
        $url = new \core\url(shell::url($page, $this->quizobj->get_cmid()), $params);
        return html_writer::link($url, get_string($label, 'quizaccess_sameface'), ['class' => "btn mb-1 $classes"]);
    }
}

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

/**
 * The OpenID Connect authorisation endpoint for the launches that this plugin signs.
 *
 * @package   quizaccess_sameface
 * @copyright 2027 The Sameface contributors
 * @license   http://www.gnu.org/copyleft/gpl.html GNU GPL v3 or later
 */

use quizaccess_sameface\gate;
use quizaccess_sameface\launch;
use quizaccess_sameface\tool;

require_once(__DIR__ . '/../../../../config.php');

$request = [];
foreach (['client_id', 'redirect_uri', 'login_hint', 'lti_message_hint', 'nonce', 'state'] as $name) {
    $request[$name] = required_param($name, PARAM_RAW);
}
$PAGE->set_url('/mod/quiz/accessrule/sameface/auth.php');
$PAGE->set_context(context_system::instance());
header('Cache-Control: no-store');

$inshell = preg_match('/^sameface:(start|end):/', $request['lti_message_hint']);
if ((!isloggedin() || ($inshell && !gate::is_browser_named())) && !optional_param('repost', false, PARAM_BOOL)) {
    // A browser keeps cookies from a request that another site starts, but sends them when we ask again.
    header_remove('Set-Cookie');
    $action = $PAGE->url->out(false);
    $fields = $request + ['repost' => 1];
} else {
    $tool = tool::get();
    $registered = array_map('trim', explode("\n", $tool->config['redirectionuris']));
    if (
        $request['client_id'] !== $tool->type->clientid
        || !in_array($request['redirect_uri'], $registered, true)
        || !preg_match(launch::HINT, $request['lti_message_hint'], $hint)
    ) {
        throw new moodle_exception('invalidrequest');
    }
    [$course, $cm] = in_array($hint[1], ['attempts', 'home']) ? [null, null] : get_course_and_cm_from_cmid($hint[2]);
    require_login($course, false, $cm, false, true);
    if ($request['login_hint'] !== (string) $USER->id) {
        throw new moodle_exception('invalidrequest');
    }
    $action = $request['redirect_uri'];
    $launch = new launch($tool, $cm, $hint[1], (int) ($hint[3] ?? 0));
    $fields = ['id_token' => $launch->id_token($request['nonce']), 'state' => $request['state']] + $launch->storage();
}

header('Content-Type: text/html; charset=utf-8');
echo $OUTPUT->render_from_template('quizaccess_sameface/post', [
    'action' => $action,
    'fields' => array_map(fn($name, $value) => ['name' => $name, 'value' => $value], array_keys($fields), $fields),
]);

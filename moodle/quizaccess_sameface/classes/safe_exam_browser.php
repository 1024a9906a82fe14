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

use quizaccess_seb\property_list;
use quizaccess_seb\settings_provider;
use quizaccess_seb\template;

/**
 * Finds Safe Exam Browser settings that would stop Sameface from working.
 *
 * @package   quizaccess_sameface
 * @copyright 2027 The Sameface contributors
 * @license   http://www.gnu.org/copyleft/gpl.html GNU GPL v3 or later
 */
final class safe_exam_browser {
    /**
     * Looks through a submitted quiz form, or a quiz's stored settings.
     *
     * @param array $data The form's values, or the stored ones with "cmid".
     * @param string $address Sameface's address.
     * @return string[] Warnings.
     */
    public static function warnings(array $data, string $address): array {
        $settings = self::settings($data);
        $warnings = [];
        if ($settings && !$settings['camera']) {
            $warnings[] = get_string('sebcamera', 'quizaccess_sameface');
        }
        if ($settings && $settings['filter'] && !self::allows($settings['rules'], $address)) {
            $warnings[] = get_string('sebfilter', 'quizaccess_sameface', s(parse_url($address, PHP_URL_HOST)));
        }
        return $warnings;
    }

    /**
     * The settings that matter, wherever the form takes them from.
     *
     * @param array $data The form's values.
     * @return array|null Null if Safe Exam Browser is off, or is set up on the student's computer.
     */
    private static function settings(array $data): ?array {
        $mode = (int) ($data['seb_requiresafeexambrowser'] ?? 0);
        if (!$mode) {
            return null;
        }
        if ($mode === settings_provider::USE_SEB_CONFIG_MANUALLY) {
            $rules = [];
            foreach (['expressions' => false, 'regex' => true] as $kind => $regex) {
                foreach (['blocked', 'allowed'] as $action => $list) {
                    foreach (array_filter(array_map('trim', explode("\n", $data["seb_$kind$list"] ?? ''))) as $expression) {
                        $rules[] = ['action' => $action, 'active' => true, 'regex' => $regex, 'expression' => $expression];
                    }
                }
            }
            return [
                'camera' => !empty($data['seb_allowcapturecamera']),
                'filter' => !empty($data['seb_activateurlfiltering']),
                'rules' => $rules,
            ];
        }
        $xml = match ($mode) {
            settings_provider::USE_SEB_TEMPLATE =>
                (template::get_record(['id' => $data['seb_templateid'] ?? 0]) ?: null)?->get('content'),
            settings_provider::USE_SEB_UPLOAD_CONFIG => (isset($data['cmid'])
                ? settings_provider::get_module_context_sebconfig_file($data['cmid'])
                : settings_provider::get_current_user_draft_file($data['filemanager_sebconfigfile'] ?? '0'))?->get_content(),
            default => null,
        };
        if (!$xml || !\quizaccess_seb\helper::is_valid_seb_config($xml)) {
            return null;
        }
        $config = json_decode((new property_list($xml))->to_json(), true);
        return [
            'camera' => !empty($config['browserMediaCaptureCamera']),
            'filter' => !empty($config['URLFilterEnable']),
            'rules' => $config['URLFilterRules'] ?? [],
        ];
    }

    /**
     * Whether a URL filter lets an address through: some rule must allow it, and none may block it.
     *
     * @param array $rules The filter's rules.
     * @param string $address Sameface's address.
     * @return bool
     */
    private static function allows(array $rules, string $address): bool {
        $host = parse_url($address, PHP_URL_HOST);
        $actions = [];
        foreach (array_filter($rules, fn($rule) => !empty($rule['active'])) as $rule) {
            if (!empty($rule['regex'])) {
                // A teacher's pattern may not compile, and then it matches nothing.
                $matches = @preg_match("\x01{$rule['expression']}\x01i", $address);
            } else {
                // A host name covers its subdomains, unless it starts with a dot.
                $pattern = preg_replace('~^\w+://|[:/].*~', '', $rule['expression']);
                $matches = fnmatch(ltrim($pattern, '.'), $host, FNM_CASEFOLD) || fnmatch("*.$pattern", $host, FNM_CASEFOLD);
            }
            if ($matches) {
                $actions[] = (int) $rule['action'];
            }
        }
        return $actions && min($actions) === 1;
    }
}

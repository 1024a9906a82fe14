<?php
// Runs the plugin's token checker on cases read as JSON from standard input, and prints its verdict on each.

use quizaccess_sameface\invalid_token;
use quizaccess_sameface\token_checker;

require __DIR__ . '/../../moodle/quizaccess_sameface/classes/invalid_token.php';
require __DIR__ . '/../../moodle/quizaccess_sameface/classes/token_checker.php';

error_reporting(E_ALL);
set_error_handler(fn($level, $message) => throw new ErrorException($message));

['keys' => $keys, 'cases' => $cases] = json_decode(stream_get_contents(STDIN), true);
$findkey = fn(string $kid) => isset($keys[$kid]) ? openssl_pkey_get_public($keys[$kid]) : null;
echo json_encode(array_map(function (array $case) use ($findkey) {
    try {
        return (new token_checker($findkey, ...$case['expected']))->{$case['kind']}($case['token'], $case['now']);
    } catch (invalid_token $refusal) {
        return $refusal->getMessage();
    }
}, $cases));

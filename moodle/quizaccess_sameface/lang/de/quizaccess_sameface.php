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
 * German strings for students. Model-translated, and not checked by a native speaker.
 *
 * Each line ends with the checksum of the English that it translates.
 *
 * @package   quizaccess_sameface
 * @copyright 2027 The Sameface contributors
 * @license   http://www.gnu.org/copyleft/gpl.html GNU GPL v3 or later
 */

$string['backtoquiz'] = 'Zurück zum Test'; // df1ce794
$string['browserneeded'] = 'Dieser Test erfordert eine Prüfung per Kamera, die in der App nicht möglich ist. Öffnen Sie ihn in einem Webbrowser.'; // 4563a936
$string['checkearly'] = 'Identitätsprüfung jetzt durchführen'; // 36cb93c7
$string['checkfrom'] = 'Sie können die Identitätsprüfung ab {$a} durchführen. Sie wird auf keine Zeitbegrenzung angerechnet.'; // 1e0d9a04
$string['checkneeded'] = 'Dieser Test öffnet sich nach einer Identitätsprüfung und bleibt geöffnet, solange Ihre Kamera eingeschaltet ist.'; // ed72a620
$string['description'] = 'Dieser Test prüft mit Ihrer Kamera von Anfang bis Ende, dass Sie es sind. Es wird kein Video aufgezeichnet.'; // ed06a0c9
$string['descriptionopen'] = 'Eine Lehrkraft hat diesen Test bis {$a} für alle geöffnet, daher gibt es vorerst keine Identitätsprüfung. Versuche ohne Kamera werden als unbeaufsichtigt geführt.'; // fb125ae8
$string['descriptionoutage'] = 'Der Notfallschalter der Website hat alle beaufsichtigten Tests bis {$a} geöffnet, daher gibt es vorerst keine Identitätsprüfung. Versuche ohne Kamera werden als unbeaufsichtigt geführt.'; // 4ed8673a
$string['descriptionstart'] = 'Dieser Test prüft mit Ihrer Kamera nur zu Beginn, dass Sie es sind. Es wird kein Video aufgezeichnet.'; // 87823be7
$string['descriptionwait'] = 'Wenn die Identitätsprüfung nicht gelingt oder Sie sie ablehnen, warten Sie, bis das Personal Sie einlässt. Während Sie warten, beginnt keine Zeitbegrenzung, aber der Zeitpunkt der Testschließung verschiebt sich nicht.'; // 8886775b
$string['leaseneeded'] = 'Führen Sie zuerst die Identitätsprüfung durch.'; // a8847bcb
$string['leave'] = 'Verlassen'; // 5a71afd4
$string['loggedinas'] = 'Sie sind als eine andere Person angemeldet und können daher weder deren Identitätsprüfung durchführen noch diesen Test für sie ablegen.'; // f62f3111
$string['messageprovider:question'] = 'Eine Rückfrage zu einem beaufsichtigten Versuch'; // 39c76ca3
$string['myattempts'] = 'Meine Versuche'; // 2413f1f8
$string['myattemptsprofile'] = 'Meine Versuche in Sameface'; // 2b6a39fe
$string['notconnected'] = 'Sameface ist nicht mit dieser Website verbunden. Die Administration muss es unter „Tools verwalten“ registrieren und aktivieren.'; // c813806a
$string['notneeded'] = 'Für diesen Test brauchen Sie keine Identitätsprüfung.'; // 36fd6365
$string['pluginname'] = 'Sameface-Identitätsprüfung'; // 72033c92
$string['practise'] = 'Identitätsprüfung üben'; // c6b607d8
$string['questionbody'] = 'Das Personal hat eine Rückfrage zu Ihrem Versuch in {$a}. Das ist keine Feststellung eines Verstoßes, und Ihre Bewertung wurde nicht geändert. Sie können die Frage lesen, sehen, was festgehalten wurde, und antworten.'; // 9dacf6db
$string['questionsubject'] = 'Eine Rückfrage zu Ihrem Versuch in {$a}'; // d5f4924a
$string['reconnect'] = 'Neu verbinden'; // cb05f5e0
$string['startcheck'] = 'Identitätsprüfung starten'; // fbc0a91f
$string['statebarred'] = 'Moodle lässt Sie nicht mehr in diesen Test, daher ist Ihre Kamera aus. Falls Sie abgemeldet wurden, wählen Sie „Verlassen“ und melden Sie sich neu an. Andernfalls informieren Sie Ihre Lehrkraft.'; // 948e4d3f
$string['statedown'] = 'Die Identitätsprüfung ist gerade nicht verfügbar. Das liegt nicht an Ihnen. Diese Seite versucht es weiter. Wenn es andauert, informieren Sie Ihre Lehrkraft. Sie kann den Test ohne Identitätsprüfung öffnen.'; // 031d619d
$string['stateexcused'] = 'Die Identitätsprüfung ist gerade nicht verfügbar. Machen Sie mit dem Test weiter: Das wird Ihnen nicht angelastet.'; // 6a719e8b
$string['statelifted'] = 'Das Personal hat diesen Test für alle geöffnet. Sie können ohne Kamera weitermachen.'; // bdc1fbd5
$string['statemoved'] = 'Dieser Versuch läuft jetzt auf einem anderen Gerät oder in einem anderen Browser. Um hier weiterzumachen, verbinden Sie sich neu und wiederholen Sie die Identitätsprüfung.'; // c8efe2e0
$string['stateoff'] = 'Ihre Lehrkraft hat die Identitätsprüfung ausgeschaltet, daher ist Ihre Kamera aus. Machen Sie mit dem Test weiter.'; // 370820b9
$string['stateoffline'] = 'Moodle ist nicht erreichbar. Lassen Sie diese Seite geöffnet: Ihre Eingaben werden gesendet, sobald die Verbindung wieder steht.'; // 683695f8
$string['staterefused'] = 'Moodle konnte die Identitätsprüfung nicht annehmen ({$a}). Verbinden Sie sich neu und informieren Sie Ihre Lehrkraft, falls es wieder passiert.'; // 875adcf1
$string['stateshut'] = 'Der Test ist ausgeblendet, bis Ihre Kamera wieder verbunden ist. Ihre Antworten bleiben erhalten.'; // 1b0b4d0d
$string['statewaiting'] = 'Sie sind bereit. Der Test öffnet sich hier in {$a}. Lassen Sie diese Seite geöffnet.'; // 30d8fd0e

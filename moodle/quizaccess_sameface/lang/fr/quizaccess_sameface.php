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
 * French strings for students. Model-translated, and not checked by a native speaker.
 *
 * Each line ends with the checksum of the English that it translates.
 *
 * @package   quizaccess_sameface
 * @copyright 2027 The Sameface contributors
 * @license   http://www.gnu.org/copyleft/gpl.html GNU GPL v3 or later
 */

$string['backtoquiz'] = 'Retour au test'; // df1ce794
$string['browserneeded'] = 'Ce test demande une vérification par caméra que l’application ne peut pas faire. Ouvrez-le dans un navigateur web.'; // 4563a936
$string['checkearly'] = 'Faire la vérification d’identité maintenant'; // 36cb93c7
$string['checkfrom'] = 'Vous pouvez faire la vérification d’identité à partir du {$a}. Elle n’est décomptée d’aucun temps limite.'; // 1e0d9a04
$string['checkneeded'] = 'Ce test s’ouvre après une vérification d’identité et reste ouvert tant que votre caméra est allumée.'; // ed72a620
$string['description'] = 'Ce test utilise votre caméra pour vérifier que c’est bien vous, du début à la fin. Aucune vidéo n’est enregistrée.'; // ed06a0c9
$string['descriptionopen'] = 'Un enseignant a ouvert ce test à tous jusqu’au {$a}. Il n’y a donc pas de vérification d’identité pour le moment. Les tentatives faites sans caméra sont indiquées comme non surveillées.'; // fb125ae8
$string['descriptionoutage'] = 'L’interrupteur d’urgence du site a ouvert tous les tests surveillés jusqu’au {$a}. Il n’y a donc pas de vérification d’identité pour le moment. Les tentatives faites sans caméra sont indiquées comme non surveillées.'; // 4ed8673a
$string['descriptionstart'] = 'Ce test utilise votre caméra pour vérifier que c’est bien vous, au début seulement. Aucune vidéo n’est enregistrée.'; // 87823be7
$string['descriptionwait'] = 'Si vous ne réussissez pas la vérification d’identité, ou si vous la refusez, vous attendez qu’un membre du personnel vous laisse entrer. Aucun temps limite ne démarre pendant l’attente, mais l’heure de fermeture ne change pas.'; // 8886775b
$string['leaseneeded'] = 'Faites d’abord la vérification d’identité.'; // a8847bcb
$string['leave'] = 'Quitter'; // 5a71afd4
$string['loggedinas'] = 'Vous utilisez le compte d’une autre personne. Vous ne pouvez donc ni faire sa vérification d’identité ni passer ce test à sa place.'; // f62f3111
$string['messageprovider:question'] = 'Une question sur une tentative surveillée'; // 39c76ca3
$string['myattempts'] = 'Mes tentatives'; // 2413f1f8
$string['myattemptsprofile'] = 'Mes tentatives dans Sameface'; // 2b6a39fe
$string['notconnected'] = 'Sameface n’est pas connecté à ce site. Un administrateur doit l’enregistrer sous « Gérer les outils », puis l’activer.'; // c813806a
$string['notneeded'] = 'Vous n’avez pas besoin de vérification d’identité pour ce test.'; // 36fd6365
$string['pluginname'] = 'Vérification d’identité Sameface'; // 72033c92
$string['practise'] = 'S’entraîner à la vérification d’identité'; // c6b607d8
$string['questionbody'] = 'Un membre du personnel a une question sur votre tentative pour {$a}. Ce n’est pas une conclusion, et votre note n’a pas été modifiée. Vous pouvez lire la question, voir ce qui a été consigné et répondre.'; // 9dacf6db
$string['questionsubject'] = 'Une question sur votre tentative pour {$a}'; // d5f4924a
$string['reconnect'] = 'Se reconnecter'; // cb05f5e0
$string['startcheck'] = 'Commencer la vérification d’identité'; // fbc0a91f
$string['statebarred'] = 'Moodle ne vous laisse plus accéder à ce test, votre caméra est donc éteinte. Si votre session a été fermée, appuyez sur « Quitter » et connectez-vous de nouveau. Sinon, prévenez votre enseignant.'; // 948e4d3f
$string['statedown'] = 'La vérification d’identité est indisponible pour le moment, et vous n’y êtes pour rien. Cette page continue d’essayer. Si cela dure, prévenez votre enseignant, qui peut ouvrir le test sans elle.'; // 031d619d
$string['stateexcused'] = 'La vérification d’identité est indisponible pour le moment. Continuez le test : cela ne sera pas retenu contre vous.'; // 6a719e8b
$string['statelifted'] = 'Le personnel a ouvert ce test à tous. Vous pouvez continuer sans la caméra.'; // bdc1fbd5
$string['statemoved'] = 'Cette tentative est passée sur un autre appareil ou navigateur. Pour continuer ici, reconnectez-vous et refaites la vérification.'; // c8efe2e0
$string['stateoff'] = 'Votre enseignant a désactivé la vérification d’identité, votre caméra est donc éteinte. Continuez le test.'; // 370820b9
$string['stateoffline'] = 'Moodle est injoignable. Gardez cette page ouverte : ce que vous avez saisi sera envoyé dès le retour de la connexion.'; // 683695f8
$string['staterefused'] = 'Moodle n’a pas pu accepter la vérification d’identité ({$a}). Reconnectez-vous, et prévenez votre enseignant si cela se reproduit.'; // 875adcf1
$string['stateshut'] = 'Le test est masqué jusqu’à ce que votre caméra soit reconnectée. Vos réponses sont conservées.'; // 1b0b4d0d
$string['statewaiting'] = 'Tout est prêt. Le test s’ouvrira ici dans {$a}. Gardez cette page ouverte.'; // 30d8fd0e

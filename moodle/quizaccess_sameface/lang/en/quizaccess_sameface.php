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
 * English strings.
 *
 * @package   quizaccess_sameface
 * @copyright 2027 The Sameface contributors
 * @license   http://www.gnu.org/copyleft/gpl.html GNU GPL v3 or later
 */

$string['backtoquiz'] = 'Back to the quiz';
$string['browserneeded'] = 'This quiz needs a camera check that the app cannot do. Open it in a web browser.';
$string['bulkabout'] = 'Choose which quizzes to list. Subcategories are included, and quizzes that have closed are left alone. Nothing changes until you confirm the list. A quiz with a warning changes only if you tick it.';
$string['bulkapplyoff'] = 'Switch off the ticked quizzes';
$string['bulkapplyon'] = 'Switch on the ticked quizzes';
$string['bulkbarred'] = 'You may not change this quiz.';
$string['bulkdoneoff'] = 'Quizzes switched off: {$a}.';
$string['bulkdoneon'] = 'Quizzes switched on: {$a}.';
$string['bulkfirst'] = 'Opens on or after';
$string['bulklast'] = 'Opens on or before';
$string['bulkleft'] = 'Quizzes left alone, because they had changed since the list was shown: {$a}.';
$string['bulkmost'] = 'Only the first {$a} quizzes are listed. Switch these, then ask again for the rest.';
$string['bulkname'] = 'The quiz’s name contains';
$string['bulknone'] = 'No quiz would change.';
$string['bulkopens'] = 'Opens';
$string['bulkshow'] = 'Show what will change';
$string['bulksite'] = 'The whole site';
$string['bulksittingoff'] = 'Students are sitting this quiz. Their cameras would go off.';
$string['bulksittingon'] = 'Students are sitting this quiz. Their next page would ask for the identity check.';
$string['bulktitle'] = 'Switch Sameface on or off';
$string['bulkto'] = 'Switch Sameface';
$string['bulktooff'] = 'Off';
$string['bulktoon'] = 'On';
$string['cachedef_tool'] = 'Sameface’s public keys, whether it answers, which rosters it has, and who holds a grant there';
$string['checkearly'] = 'Do the identity check now';
$string['checkfrom'] = 'You can do the identity check from {$a}. It does not count towards any time limit.';
$string['checkneeded'] = 'This quiz opens after an identity check, and stays open while your camera is on.';
$string['countclear'] = '{$a} clear';
$string['countconfirmed'] = '{$a} confirmed by staff';
$string['countflagged'] = '{$a} flagged';
$string['countincomplete'] = '{$a} incomplete';
$string['countrunning'] = '{$a} in progress';
$string['counts'] = 'In Sameface: {$a}.';
$string['description'] = 'This quiz uses your camera to check that it is you, from start to finish. No video is recorded.';
$string['descriptionopen'] = 'A teacher has opened this quiz to everyone until {$a}, so there is no identity check for now. Attempts made without the camera are listed as unmonitored.';
$string['descriptionoutage'] = 'The site’s outage switch has opened every proctored quiz until {$a}, so there is no identity check for now. Attempts made without the camera are listed as unmonitored.';
$string['descriptionstart'] = 'This quiz uses your camera to check that it is you, at the start only. No video is recorded.';
$string['descriptionwait'] = 'If you cannot pass the identity check, or decline it, you wait until a member of staff lets you in. No time limit starts while you wait, but the closing time does not move.';
$string['eventgateupdated'] = 'Sameface gate lifted or restored';
$string['eventoutageswitchupdated'] = 'Sameface outage switch used';
$string['leaseneeded'] = 'Do the identity check first.';
$string['leave'] = 'Leave';
$string['loggedinas'] = 'You are logged in as somebody else, so you cannot do their identity check or sit this quiz for them.';
$string['menu'] = 'Sameface';
$string['menuhome'] = 'Open Sameface';
$string['menuoutage'] = 'Outage switch';
$string['menuquizzes'] = 'Switch quizzes on or off';
$string['messageprovider:question'] = 'A question about a proctored attempt';
$string['myattempts'] = 'My attempts';
$string['myattemptsprofile'] = 'My attempts in Sameface';
$string['notconnected'] = 'Sameface is not connected to this site. An administrator must register it under Manage tools, and activate it.';
$string['notneeded'] = 'You need no identity check for this quiz.';
$string['opentoall'] = 'Open to everyone';
$string['opentoallconfirm'] = 'For {$a}, students will get into this quiz with no identity check, and Sameface will list their attempts as unmonitored. Those who are sitting by then can finish. The password, dates and other restrictions still apply. Use this when Sameface is down.';
$string['outageabout'] = 'Use this when Sameface is down. Students get into every proctored quiz on this site with no identity check, even one that waits for staff, and Sameface lists their attempts as unmonitored. Passwords, dates and other restrictions still apply.';
$string['outageafter'] = 'When the time is up, or you end it, the quizzes need the check again. Those who are sitting by then can finish. Moodle and Sameface both log who used the switch.';
$string['outagechange'] = 'Change the time';
$string['outageend'] = 'End it now';
$string['outagefor'] = 'For how long, from now';
$string['outageoff'] = 'The outage switch is off.';
$string['outageon'] = 'Sameface’s outage switch is on until {$a}. Students get into every proctored quiz with no identity check.';
$string['outageopen'] = 'Open every proctored quiz';
$string['outagetitle'] = 'Sameface outage switch';
$string['pluginname'] = 'Sameface identity check';
$string['practise'] = 'Practise the identity check';
$string['privacy:metadata:attemptnumber'] = 'The number of the attempt.';
$string['privacy:metadata:attempts'] = 'Each proctored attempt, and which login may sit it.';
$string['privacy:metadata:camera'] = 'Pictures from the camera. They go from the browser to Sameface and never pass through Moodle.';
$string['privacy:metadata:email'] = 'The user’s email address, unless the tool is set not to share it.';
$string['privacy:metadata:event'] = 'What happened to the attempt, such as its start or its end, and when.';
$string['privacy:metadata:fullname'] = 'The user’s name.';
$string['privacy:metadata:groups'] = 'The user’s groups in the course.';
$string['privacy:metadata:idnumber'] = 'The user’s ID number.';
$string['privacy:metadata:language'] = 'The language in which the user reads Moodle.';
$string['privacy:metadata:loginhash'] = 'A one-way hash that tells one login from another.';
$string['privacy:metadata:picture'] = 'The user’s profile picture, if they have enrolled in Sameface, cannot change the picture, and Sameface is set to use it.';
$string['privacy:metadata:reports'] = 'Reports about attempts, kept until Sameface has received them.';
$string['privacy:metadata:role'] = 'Whether the user is a student or a teacher in the course.';
$string['privacy:metadata:sameface'] = 'The institution’s Sameface server checks who is sitting the quiz. It has its own export and erasure.';
$string['privacy:metadata:sessionhash'] = 'A one-way hash that tells one login, in one browser, from another.';
$string['privacy:metadata:timeended'] = 'When the attempt ended.';
$string['privacy:metadata:timestarted'] = 'When the attempt started.';
$string['privacy:metadata:timezone'] = 'The user’s time zone.';
$string['privacy:metadata:userid'] = 'The ID of the user.';
$string['questionbody'] = 'A member of staff has a question about your attempt at {$a}. This is not a finding, and your grade has not been changed. You can read the question, see what was recorded and reply.';
$string['questionsubject'] = 'A question about your attempt at {$a}';
$string['reconnect'] = 'Reconnect';
$string['record'] = 'Sameface record';
$string['requireagain'] = 'Require Sameface again';
$string['requireagainconfirm'] = 'Students will need the identity check again. Any who are sitting the quiz without the camera must do the check before they can go on. Their answers are kept.';
$string['results'] = 'Sameface results';
$string['sameface:manage'] = 'Switch Sameface on or off for a quiz, and change its settings';
$string['sameface:opentoall'] = 'Open a proctored quiz to everyone';
$string['sameface:outage'] = 'Open every proctored quiz during an outage';
$string['sameface:viewresults'] = 'View Sameface results';
$string['sebcamera'] = 'Safe Exam Browser would block the camera. In its settings, allow browser access to the camera.';
$string['sebfilter'] = 'Safe Exam Browser’s URL filter would block Sameface. Allow {$a} in its settings.';
$string['sebignore'] = 'Save even if Safe Exam Browser seems to block Sameface';
$string['setting'] = 'Check identity with Sameface';
$string['setting_help'] = 'Students pass a face check before the quiz opens, and their camera confirms that it is still them until they submit. Sameface never ends an attempt or changes a grade: it lists the moments that a person should look at. Teachers preview the quiz without a check.';
$string['startcheck'] = 'Start the identity check';
$string['statebarred'] = 'Moodle no longer lets you into this quiz, so your camera is off. If you were logged out, press Leave and log in again. Otherwise, tell your teacher.';
$string['statedown'] = 'The identity check is not available just now, through no fault of yours. This page keeps trying. If it lasts, tell your teacher, who can open the quiz without it.';
$string['stateexcused'] = 'The identity check is not available just now. Carry on with the quiz: this does not count against you.';
$string['statelifted'] = 'Staff have opened this quiz to everyone. You can go on without the camera.';
$string['statemoved'] = 'This attempt has moved to another device or browser. To go on here, reconnect and do the check again.';
$string['stateoff'] = 'Your teacher has switched the identity check off, so your camera is off. Carry on with the quiz.';
$string['stateoffline'] = 'Moodle cannot be reached. Keep this page open: what you have typed is sent as soon as the connection is back.';
$string['staterefused'] = 'Moodle could not accept the identity check ({$a}). Reconnect, and tell your teacher if it happens again.';
$string['stateshut'] = 'The quiz is hidden until your camera is connected again. Your answers are kept.';
$string['statewaiting'] = 'You are ready. The quiz opens here in {$a}. Keep this page open.';
$string['taskpoll'] = 'Keep Sameface’s dates, class lists, staff and questions up to date';
$string['tasksendreports'] = 'Send waiting reports to Sameface';

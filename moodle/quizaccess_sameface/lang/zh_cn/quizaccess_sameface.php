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
 * Simplified Chinese strings for students. Model-translated, and not checked by a native speaker.
 *
 * Each line ends with the checksum of the English that it translates.
 *
 * @package   quizaccess_sameface
 * @copyright 2027 The Sameface contributors
 * @license   http://www.gnu.org/copyleft/gpl.html GNU GPL v3 or later
 */

$string['backtoquiz'] = '返回测验'; // df1ce794
$string['browserneeded'] = '本测验需要通过摄像头核验，应用内无法完成。请在网页浏览器中打开。'; // 4563a936
$string['checkearly'] = '现在进行身份核验'; // 36cb93c7
$string['checkfrom'] = '您可以从 {$a} 起进行身份核验。核验不计入任何时间限制。'; // 1e0d9a04
$string['checkneeded'] = '本测验在身份核验后打开，并在您的摄像头开启期间保持打开。'; // ed72a620
$string['description'] = '本测验会全程使用您的摄像头确认是您本人。不会录制任何视频。'; // ed06a0c9
$string['descriptionopen'] = '教师已将本测验向所有人开放至 {$a}，因此暂不进行身份核验。未使用摄像头的试答会被列为“未监考”。'; // fb125ae8
$string['descriptionoutage'] = '本站的应急开关已将所有监考测验开放至 {$a}，因此暂不进行身份核验。未使用摄像头的试答会被列为“未监考”。'; // 4ed8673a
$string['descriptionstart'] = '本测验仅在开始时使用您的摄像头确认是您本人。不会录制任何视频。'; // 87823be7
$string['descriptionwait'] = '如果您未能通过或拒绝身份核验，需等待工作人员放行。等待期间不会开始计时，但测验的关闭时间不会顺延。'; // 8886775b
$string['leaseneeded'] = '请先进行身份核验。'; // a8847bcb
$string['leave'] = '离开'; // 5a71afd4
$string['loggedinas'] = '您正以他人身份登录，因此不能替其进行身份核验或参加本测验。'; // f62f3111
$string['messageprovider:question'] = '关于某次监考试答的询问'; // 39c76ca3
$string['myattempts'] = '我的试答'; // 2413f1f8
$string['myattemptsprofile'] = '我在 Sameface 中的试答'; // 2b6a39fe
$string['notconnected'] = 'Sameface 尚未连接到本站。管理员需在“管理工具”中注册并激活它。'; // c813806a
$string['notneeded'] = '您参加本测验无需身份核验。'; // 36fd6365
$string['pluginname'] = 'Sameface 身份核验'; // 72033c92
$string['practise'] = '练习身份核验'; // c6b607d8
$string['questionbody'] = '工作人员想就您在“{$a}”中的试答向您询问。这不是认定结论，您的成绩也没有改动。您可以阅读问题、查看记录的内容并回复。'; // 9dacf6db
$string['questionsubject'] = '关于您在“{$a}”中试答的询问'; // d5f4924a
$string['reconnect'] = '重新连接'; // cb05f5e0
$string['startcheck'] = '开始身份核验'; // fbc0a91f
$string['statebarred'] = 'Moodle 已不再允许您进入本测验，因此摄像头已关闭。如果您已被退出登录，请点击“离开”并重新登录；否则请告知您的教师。'; // 948e4d3f
$string['statedown'] = '身份核验暂时不可用，这不是您的过错。本页面会持续重试。如果一直如此，请告知您的教师，教师可以免核验开放测验。'; // 031d619d
$string['stateexcused'] = '身份核验暂时不可用。请继续测验，这不会对您不利。'; // 6a719e8b
$string['statelifted'] = '工作人员已将本测验向所有人开放。您可以不使用摄像头继续。'; // bdc1fbd5
$string['statemoved'] = '本次试答已转到另一台设备或另一个浏览器。如要在此继续，请重新连接并再次核验。'; // c8efe2e0
$string['stateoff'] = '您的教师已关闭身份核验，因此摄像头已关闭。请继续测验。'; // 370820b9
$string['stateoffline'] = '无法连接 Moodle。请保持本页面打开，网络恢复后会立即发送您已输入的内容。'; // 683695f8
$string['staterefused'] = 'Moodle 未能接受身份核验（{$a}）。请重新连接；如再次出现，请告知您的教师。'; // 875adcf1
$string['stateshut'] = '在摄像头重新连接之前，测验将被隐藏。您的答案会保留。'; // 1b0b4d0d
$string['statewaiting'] = '您已准备就绪。测验将在 {$a}后在此打开。请保持本页面打开。'; // 30d8fd0e

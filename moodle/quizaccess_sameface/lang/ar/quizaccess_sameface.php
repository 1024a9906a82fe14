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
 * Arabic strings for students. Model-translated, and not checked by a native speaker.
 *
 * Each line ends with the checksum of the English that it translates.
 *
 * @package   quizaccess_sameface
 * @copyright 2027 The Sameface contributors
 * @license   http://www.gnu.org/copyleft/gpl.html GNU GPL v3 or later
 */

$string['backtoquiz'] = 'العودة إلى الاختبار'; // df1ce794
$string['browserneeded'] = 'يتطلب هذا الاختبار تحققًا بالكاميرا لا يستطيع التطبيق إجراءه. افتحه في متصفح ويب.'; // 4563a936
$string['checkearly'] = 'إجراء التحقق من الهوية الآن'; // 36cb93c7
$string['checkfrom'] = 'يمكنك إجراء التحقق من الهوية ابتداءً من {$a}. ولا يُحتسب ذلك من أي حد زمني.'; // 1e0d9a04
$string['checkneeded'] = 'يُفتح هذا الاختبار بعد التحقق من الهوية، ويبقى مفتوحًا ما دامت الكاميرا تعمل.'; // ed72a620
$string['description'] = 'يستخدم هذا الاختبار الكاميرا للتحقق من هويتك من البداية إلى النهاية. لا يُسجَّل أي فيديو.'; // ed06a0c9
$string['descriptionopen'] = 'فتح أحد المعلمين هذا الاختبار للجميع حتى {$a}، فلا يوجد تحقق من الهوية حاليًا. تُدرج المحاولات التي تُجرى دون كاميرا على أنها غير مراقَبة.'; // fb125ae8
$string['descriptionoutage'] = 'فتح مفتاح الطوارئ في الموقع جميع الاختبارات المراقَبة حتى {$a}، فلا يوجد تحقق من الهوية حاليًا. تُدرج المحاولات التي تُجرى دون كاميرا على أنها غير مراقَبة.'; // 4ed8673a
$string['descriptionstart'] = 'يستخدم هذا الاختبار الكاميرا للتحقق من هويتك في البداية فقط. لا يُسجَّل أي فيديو.'; // 87823be7
$string['descriptionwait'] = 'إذا تعذّر عليك اجتياز التحقق من الهوية أو رفضته، فستنتظر حتى يسمح لك أحد الموظفين بالدخول. لا يبدأ أي حد زمني أثناء انتظارك، لكن موعد الإغلاق لا يتغير.'; // 8886775b
$string['leaseneeded'] = 'أجرِ التحقق من الهوية أولًا.'; // a8847bcb
$string['leave'] = 'مغادرة'; // 5a71afd4
$string['loggedinas'] = 'سجّلت الدخول بصفة شخص آخر، فلا يمكنك إجراء التحقق من هويته ولا أداء هذا الاختبار نيابةً عنه.'; // f62f3111
$string['messageprovider:question'] = 'سؤال عن محاولة مراقَبة'; // 39c76ca3
$string['myattempts'] = 'محاولاتي'; // 2413f1f8
$string['myattemptsprofile'] = 'محاولاتي في Sameface'; // 2b6a39fe
$string['notconnected'] = 'خدمة Sameface غير متصلة بهذا الموقع. يجب أن يسجّلها أحد المسؤولين في «إدارة الأدوات» ثم يفعّلها.'; // c813806a
$string['notneeded'] = 'لا تحتاج إلى التحقق من الهوية في هذا الاختبار.'; // 36fd6365
$string['pluginname'] = 'التحقق من الهوية عبر Sameface'; // 72033c92
$string['practise'] = 'التدرّب على التحقق من الهوية'; // c6b607d8
$string['questionbody'] = 'لدى أحد الموظفين سؤال عن محاولتك في {$a}. هذا ليس حكمًا، ولم تتغير درجتك. يمكنك قراءة السؤال والاطلاع على ما سُجّل والرد.'; // 9dacf6db
$string['questionsubject'] = 'سؤال عن محاولتك في {$a}'; // d5f4924a
$string['reconnect'] = 'إعادة الاتصال'; // cb05f5e0
$string['startcheck'] = 'بدء التحقق من الهوية'; // fbc0a91f
$string['statebarred'] = 'لم يعد Moodle يسمح لك بدخول هذا الاختبار، لذلك أُوقفت الكاميرا. إذا سُجّل خروجك فاضغط «مغادرة» وسجّل الدخول من جديد، وإلا فأخبر معلمك.'; // 948e4d3f
$string['statedown'] = 'التحقق من الهوية غير متاح الآن، وليس ذلك بسببك. تواصل هذه الصفحة المحاولة. إذا استمر الأمر فأخبر معلمك، إذ يمكنه فتح الاختبار دون التحقق.'; // 031d619d
$string['stateexcused'] = 'التحقق من الهوية غير متاح الآن. تابع الاختبار، فهذا لا يُحسب عليك.'; // 6a719e8b
$string['statelifted'] = 'فتح الموظفون هذا الاختبار للجميع. يمكنك المتابعة دون الكاميرا.'; // bdc1fbd5
$string['statemoved'] = 'انتقلت هذه المحاولة إلى جهاز أو متصفح آخر. للمتابعة هنا، أعد الاتصال وأجرِ التحقق من جديد.'; // c8efe2e0
$string['stateoff'] = 'أوقف معلمك التحقق من الهوية، لذلك أُوقفت الكاميرا. تابع الاختبار.'; // 370820b9
$string['stateoffline'] = 'تعذّر الوصول إلى Moodle. أبقِ هذه الصفحة مفتوحة، وسيُرسل ما كتبته فور عودة الاتصال.'; // 683695f8
$string['staterefused'] = 'تعذّر على Moodle قبول التحقق من الهوية ({$a}). أعد الاتصال، وأخبر معلمك إذا تكرر ذلك.'; // 875adcf1
$string['stateshut'] = 'الاختبار مخفي إلى أن تتصل الكاميرا من جديد. إجاباتك محفوظة.'; // 1b0b4d0d
$string['statewaiting'] = 'كل شيء جاهز. سيُفتح الاختبار هنا بعد {$a}. أبقِ هذه الصفحة مفتوحة.'; // 30d8fd0e

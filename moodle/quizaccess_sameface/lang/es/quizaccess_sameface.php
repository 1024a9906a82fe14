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
 * Spanish strings. Model-translated, and not checked by a native speaker.
 *
 * Each line ends with the checksum of the English that it translates.
 *
 * @package   quizaccess_sameface
 * @copyright 2027 The Sameface contributors
 * @license   http://www.gnu.org/copyleft/gpl.html GNU GPL v3 or later
 */

$string['backtoquiz'] = 'Volver al cuestionario'; // df1ce794
$string['browserneeded'] = 'Este cuestionario requiere una comprobación con la cámara que la aplicación no puede hacer. Ábralo en un navegador web.'; // 4563a936
$string['bulkabout'] = 'Elija qué cuestionarios mostrar. Se incluyen las subcategorías, y los cuestionarios ya cerrados no se tocan. Nada cambia hasta que confirme la lista. Un cuestionario con una advertencia solo cambia si lo marca.'; // 14d9ffaa
$string['bulkapplyoff'] = 'Desactivar en los cuestionarios marcados'; // df3d32ef
$string['bulkapplyon'] = 'Activar en los cuestionarios marcados'; // 0b5d1a44
$string['bulkbarred'] = 'No tiene permiso para cambiar este cuestionario.'; // f6b333c7
$string['bulkdoneoff'] = 'Cuestionarios en los que se ha desactivado: {$a}.'; // 25836c8b
$string['bulkdoneon'] = 'Cuestionarios en los que se ha activado: {$a}.'; // c8e01127
$string['bulkfirst'] = 'Se abre a partir del'; // 10b8e517
$string['bulklast'] = 'Se abre como muy tarde el'; // 5aaa55c4
$string['bulkleft'] = 'Cuestionarios que no se han tocado, porque habían cambiado desde que se mostró la lista: {$a}.'; // 3bda80ff
$string['bulkmost'] = 'Solo se muestran los primeros {$a} cuestionarios. Cambie estos y vuelva a pedir la lista para ver el resto.'; // 1ab23058
$string['bulkname'] = 'El nombre del cuestionario contiene'; // bcee2af1
$string['bulknone'] = 'No cambiaría ningún cuestionario.'; // 64984591
$string['bulkopens'] = 'Se abre'; // 0bd0f77d
$string['bulkshow'] = 'Mostrar lo que cambiará'; // 3c6036d2
$string['bulksite'] = 'Todo el sitio'; // ea8dee73
$string['bulksittingoff'] = 'Hay estudiantes haciendo este cuestionario. Sus cámaras se apagarían.'; // 9f71735f
$string['bulksittingon'] = 'Hay estudiantes haciendo este cuestionario. Su siguiente página les pediría la comprobación de identidad.'; // 1acd652e
$string['bulktitle'] = 'Activar o desactivar Sameface'; // d427df78
$string['bulkto'] = 'Dejar Sameface'; // d7c83bbc
$string['bulktooff'] = 'Desactivado'; // 13f11ba3
$string['bulktoon'] = 'Activado'; // 9c320d6a
$string['cachedef_tool'] = 'Las claves públicas de Sameface, si responde, qué listas tiene y quién tiene allí un permiso'; // 63b02040
$string['checkearly'] = 'Hacer ahora la comprobación de identidad'; // 36cb93c7
$string['checkfrom'] = 'Puede hacer la comprobación de identidad a partir del {$a}. No cuenta para ningún límite de tiempo.'; // 1e0d9a04
$string['checkneeded'] = 'Este cuestionario se abre tras una comprobación de identidad, y sigue abierto mientras su cámara esté encendida.'; // ed72a620
$string['countclear'] = '{$a} sin incidencias'; // 87ffd755
$string['countconfirmed'] = '{$a} con confirmación del personal'; // e9286c8e
$string['countflagged'] = '{$a} con señales'; // 54c9f6e5
$string['countincomplete'] = '{$a} con resultado incompleto'; // aab9fea6
$string['countrunning'] = '{$a} en curso'; // bee112a3
$string['counts'] = 'En Sameface: {$a}.'; // a96daf7c
$string['description'] = 'Este cuestionario usa su cámara para comprobar que es usted, de principio a fin. No se graba ningún vídeo.'; // ed06a0c9
$string['descriptionopen'] = 'Un docente ha abierto este cuestionario a todos hasta el {$a}, así que por ahora no hay comprobación de identidad. Los intentos hechos sin cámara constan como «sin supervisión».'; // fb125ae8
$string['descriptionoutage'] = 'El interruptor de emergencia del sitio ha abierto todos los cuestionarios supervisados hasta el {$a}, así que por ahora no hay comprobación de identidad. Los intentos hechos sin cámara constan como «sin supervisión».'; // 4ed8673a
$string['descriptionstart'] = 'Este cuestionario usa su cámara para comprobar que es usted, solo al principio. No se graba ningún vídeo.'; // 87823be7
$string['descriptionwait'] = 'Si no puede superar la comprobación de identidad, o la rechaza, esperará hasta que un miembro del personal le deje entrar. Mientras espera no empieza ningún límite de tiempo, pero la hora de cierre no cambia.'; // 8886775b
$string['eventgateupdated'] = 'Control de acceso de Sameface levantado o restablecido'; // 94313eb4
$string['eventoutageswitchupdated'] = 'Interruptor de emergencia de Sameface usado'; // ca6891e8
$string['leaseneeded'] = 'Haga primero la comprobación de identidad.'; // a8847bcb
$string['leave'] = 'Salir'; // 5a71afd4
$string['loggedinas'] = 'Ha entrado como otra persona, así que no puede hacer su comprobación de identidad ni realizar este cuestionario por ella.'; // f62f3111
$string['menu'] = 'Sameface'; // 52a22cdf
$string['menuhome'] = 'Abrir Sameface'; // ea1ffc44
$string['menuoutage'] = 'Interruptor de emergencia'; // e8212b52
$string['menuquizzes'] = 'Activar o desactivar en cuestionarios'; // 6e4364f4
$string['messageprovider:question'] = 'Una pregunta sobre un intento supervisado'; // 39c76ca3
$string['myattempts'] = 'Mis intentos'; // 2413f1f8
$string['myattemptsprofile'] = 'Mis intentos en Sameface'; // 2b6a39fe
$string['notconnected'] = 'Sameface no está conectado a este sitio. Un administrador debe registrarlo en «Administrar herramientas» y activarlo.'; // c813806a
$string['notneeded'] = 'No necesita comprobación de identidad para este cuestionario.'; // 36fd6365
$string['opentoall'] = 'Abrir a todos'; // 1d4dc639
$string['opentoallconfirm'] = 'Durante {$a}, los estudiantes entrarán en este cuestionario sin comprobación de identidad, y sus intentos constarán en Sameface como «sin supervisión». Quienes ya lo estén haciendo para entonces podrán terminar. La contraseña, las fechas y las demás restricciones siguen vigentes. Úselo cuando Sameface no funcione.'; // e4192a89
$string['outageabout'] = 'Úselo cuando Sameface no funcione. Los estudiantes entran sin comprobación de identidad en todos los cuestionarios supervisados de este sitio, incluso en los que esperan al personal, y sus intentos constan en Sameface como «sin supervisión». Las contraseñas, las fechas y las demás restricciones siguen vigentes.'; // ff1e3fbe
$string['outageafter'] = 'Cuando se acabe el tiempo, o usted lo desactive, los cuestionarios volverán a requerir la comprobación. Quienes ya los estén haciendo podrán terminar. Tanto Moodle como Sameface registran quién usó el interruptor.'; // 127f50af
$string['outagechange'] = 'Cambiar la duración'; // 2a6c9a41
$string['outageend'] = 'Desactivarlo ahora'; // 7972ab07
$string['outagefor'] = 'Durante cuánto tiempo, desde ahora'; // 283ef3e4
$string['outageoff'] = 'El interruptor de emergencia está desactivado.'; // 39925af6
$string['outageon'] = 'El interruptor de emergencia de Sameface está activado hasta el {$a}. Los estudiantes entran en todos los cuestionarios supervisados sin comprobación de identidad.'; // 373ec85f
$string['outageopen'] = 'Abrir todos los cuestionarios supervisados'; // 72c86961
$string['outagetitle'] = 'Interruptor de emergencia de Sameface'; // 27c30bdf
$string['pluginname'] = 'Comprobación de identidad de Sameface'; // 72033c92
$string['practise'] = 'Practicar la comprobación de identidad'; // c6b607d8
$string['privacy:metadata:attemptnumber'] = 'El número del intento.'; // 96deeb5c
$string['privacy:metadata:attempts'] = 'Cada intento supervisado, y qué inicio de sesión puede realizarlo.'; // 53fc965c
$string['privacy:metadata:camera'] = 'Imágenes de la cámara. Van del navegador a Sameface y nunca pasan por Moodle.'; // c31e17d8
$string['privacy:metadata:email'] = 'La dirección de correo del usuario, salvo que la herramienta esté configurada para no compartirla.'; // e12cf87d
$string['privacy:metadata:event'] = 'Qué ocurrió con el intento, como su inicio o su final, y cuándo.'; // 401005e7
$string['privacy:metadata:fullname'] = 'El nombre del usuario.'; // 479251a9
$string['privacy:metadata:groups'] = 'Los grupos del usuario en el curso.'; // dfcc71c0
$string['privacy:metadata:idnumber'] = 'El número de ID del usuario.'; // 4574e0d2
$string['privacy:metadata:language'] = 'El idioma en el que el usuario lee Moodle.'; // 528960ce
$string['privacy:metadata:loginhash'] = 'Un hash irreversible que distingue un inicio de sesión de otro.'; // ff3829d9
$string['privacy:metadata:picture'] = 'La imagen de perfil del usuario, si se ha registrado en Sameface, no puede cambiar la imagen y Sameface está configurado para usarla.'; // df584637
$string['privacy:metadata:reports'] = 'Informes sobre los intentos, que se conservan hasta que Sameface los recibe.'; // 690b828f
$string['privacy:metadata:role'] = 'Si el usuario es estudiante o docente en el curso.'; // 0bf653c3
$string['privacy:metadata:sameface'] = 'El servidor Sameface de la institución comprueba quién hace el cuestionario. Tiene su propia exportación y supresión de datos.'; // bb7bdc81
$string['privacy:metadata:sessionhash'] = 'Un hash irreversible que distingue un inicio de sesión, en un navegador, de otro.'; // 0229ee4a
$string['privacy:metadata:timeended'] = 'Cuándo terminó el intento.'; // 9ec02c48
$string['privacy:metadata:timestarted'] = 'Cuándo empezó el intento.'; // 4147920e
$string['privacy:metadata:timezone'] = 'La zona horaria del usuario.'; // 6e676e14
$string['privacy:metadata:userid'] = 'El ID del usuario.'; // 40c476cd
$string['questionbody'] = 'Un miembro del personal tiene una pregunta sobre su intento en {$a}. No es una conclusión, y su calificación no ha cambiado. Puede leer la pregunta, ver lo que se registró y responder.'; // 9dacf6db
$string['questionsubject'] = 'Una pregunta sobre su intento en {$a}'; // d5f4924a
$string['reconnect'] = 'Volver a conectar'; // cb05f5e0
$string['record'] = 'Registro en Sameface'; // 3e2165ee
$string['requireagain'] = 'Volver a exigir Sameface'; // dee36402
$string['requireagainconfirm'] = 'Los estudiantes volverán a necesitar la comprobación de identidad. Quienes estén haciendo el cuestionario sin cámara deberán hacerla para poder continuar. Sus respuestas se conservan.'; // 3e737ffd
$string['results'] = 'Resultados de Sameface'; // 5fbc9d43
$string['sameface:manage'] = 'Activar o desactivar Sameface en un cuestionario, y cambiar sus ajustes'; // b8f06963
$string['sameface:opentoall'] = 'Abrir a todos un cuestionario supervisado'; // 7f929b73
$string['sameface:outage'] = 'Abrir todos los cuestionarios supervisados durante una interrupción del servicio'; // 29a4e357
$string['sameface:viewresults'] = 'Ver los resultados de Sameface'; // 3f60efff
$string['sebcamera'] = 'Safe Exam Browser bloquearía la cámara. En sus ajustes, permita que el navegador acceda a la cámara.'; // b0eb4070
$string['sebfilter'] = 'El filtro de URL de Safe Exam Browser bloquearía Sameface. Permita {$a} en sus ajustes.'; // 9af53048
$string['sebignore'] = 'Guardar aunque Safe Exam Browser parezca bloquear Sameface'; // a5fae826
$string['setting'] = 'Comprobar la identidad con Sameface'; // 90d0d494
$string['setting_help'] = 'Los estudiantes superan una comprobación facial antes de que se abra el cuestionario, y su cámara confirma que siguen siendo ellos hasta que lo entregan. Sameface nunca termina un intento ni cambia una calificación: enumera los momentos que una persona debería revisar. Los docentes ven la vista previa del cuestionario sin comprobación.'; // 77030dcb
$string['startcheck'] = 'Empezar la comprobación de identidad'; // fbc0a91f
$string['statebarred'] = 'Moodle ya no le deja entrar en este cuestionario, así que su cámara está apagada. Si se cerró su sesión, pulse «Salir» y vuelva a iniciarla. Si no, avise a su docente.'; // 948e4d3f
$string['statedown'] = 'La comprobación de identidad no está disponible en este momento, y no es culpa suya. Esta página sigue intentándolo. Si continúa, avise a su docente, que puede abrir el cuestionario sin ella.'; // 031d619d
$string['stateexcused'] = 'La comprobación de identidad no está disponible en este momento. Siga con el cuestionario: esto no cuenta en su contra.'; // 6a719e8b
$string['statelifted'] = 'El personal ha abierto este cuestionario a todos. Puede continuar sin la cámara.'; // bdc1fbd5
$string['statemoved'] = 'Este intento ha pasado a otro dispositivo o navegador. Para continuar aquí, vuelva a conectar y repita la comprobación.'; // c8efe2e0
$string['stateoff'] = 'Su docente ha desactivado la comprobación de identidad, así que su cámara está apagada. Siga con el cuestionario.'; // 370820b9
$string['stateoffline'] = 'No se puede conectar con Moodle. Mantenga esta página abierta: lo que ha escrito se enviará en cuanto vuelva la conexión.'; // 683695f8
$string['staterefused'] = 'Moodle no ha podido aceptar la comprobación de identidad ({$a}). Vuelva a conectar, y avise a su docente si ocurre de nuevo.'; // 875adcf1
$string['stateshut'] = 'El cuestionario está oculto hasta que su cámara vuelva a conectarse. Sus respuestas se conservan.'; // 1b0b4d0d
$string['statewaiting'] = 'Todo listo. El cuestionario se abrirá aquí en {$a}. Mantenga esta página abierta.'; // 30d8fd0e
$string['taskpoll'] = 'Mantener al día las fechas, las listas de clase, el personal y las preguntas de Sameface'; // 12406ac7
$string['tasksendreports'] = 'Enviar a Sameface los informes pendientes'; // 3ee5faf2

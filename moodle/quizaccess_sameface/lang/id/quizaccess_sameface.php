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
 * Indonesian strings for students. Model-translated, and not checked by a native speaker.
 *
 * Each line ends with the checksum of the English that it translates.
 *
 * @package   quizaccess_sameface
 * @copyright 2027 The Sameface contributors
 * @license   http://www.gnu.org/copyleft/gpl.html GNU GPL v3 or later
 */

$string['backtoquiz'] = 'Kembali ke kuis'; // df1ce794
$string['browserneeded'] = 'Kuis ini memerlukan pemeriksaan dengan kamera yang tidak dapat dilakukan di aplikasi. Buka kuis ini di peramban web.'; // 4563a936
$string['checkearly'] = 'Lakukan pemeriksaan identitas sekarang'; // 36cb93c7
$string['checkfrom'] = 'Anda dapat melakukan pemeriksaan identitas mulai {$a}. Pemeriksaan ini tidak dihitung dalam batas waktu.'; // 1e0d9a04
$string['checkneeded'] = 'Kuis ini terbuka setelah pemeriksaan identitas, dan tetap terbuka selama kamera Anda menyala.'; // ed72a620
$string['description'] = 'Kuis ini menggunakan kamera Anda untuk memastikan bahwa ini benar Anda, dari awal sampai akhir. Tidak ada video yang direkam.'; // ed06a0c9
$string['descriptionopen'] = 'Pengajar telah membuka kuis ini untuk semua orang sampai {$a}, jadi untuk sementara tidak ada pemeriksaan identitas. Percobaan tanpa kamera dicatat sebagai tidak diawasi.'; // fb125ae8
$string['descriptionoutage'] = 'Sakelar darurat situs telah membuka semua kuis yang diawasi sampai {$a}, jadi untuk sementara tidak ada pemeriksaan identitas. Percobaan tanpa kamera dicatat sebagai tidak diawasi.'; // 4ed8673a
$string['descriptionstart'] = 'Kuis ini menggunakan kamera Anda untuk memastikan bahwa ini benar Anda, hanya di awal. Tidak ada video yang direkam.'; // 87823be7
$string['descriptionwait'] = 'Jika Anda tidak lolos pemeriksaan identitas, atau menolaknya, Anda menunggu sampai staf mengizinkan Anda masuk. Batas waktu tidak mulai berjalan selama Anda menunggu, tetapi waktu penutupan tidak berubah.'; // 8886775b
$string['leaseneeded'] = 'Lakukan pemeriksaan identitas terlebih dahulu.'; // a8847bcb
$string['leave'] = 'Keluar'; // 5a71afd4
$string['loggedinas'] = 'Anda masuk sebagai orang lain, jadi Anda tidak dapat melakukan pemeriksaan identitasnya atau mengerjakan kuis ini untuknya.'; // f62f3111
$string['messageprovider:question'] = 'Pertanyaan tentang percobaan yang diawasi'; // 39c76ca3
$string['myattempts'] = 'Percobaan saya'; // 2413f1f8
$string['myattemptsprofile'] = 'Percobaan saya di Sameface'; // 2b6a39fe
$string['notconnected'] = 'Sameface belum terhubung ke situs ini. Administrator harus mendaftarkannya di “Kelola alat”, lalu mengaktifkannya.'; // c813806a
$string['notneeded'] = 'Anda tidak memerlukan pemeriksaan identitas untuk kuis ini.'; // 36fd6365
$string['pluginname'] = 'Pemeriksaan identitas Sameface'; // 72033c92
$string['practise'] = 'Latihan pemeriksaan identitas'; // c6b607d8
$string['questionbody'] = 'Seorang staf memiliki pertanyaan tentang percobaan Anda pada {$a}. Ini bukan kesimpulan, dan nilai Anda tidak diubah. Anda dapat membaca pertanyaannya, melihat apa yang dicatat, dan membalas.'; // 9dacf6db
$string['questionsubject'] = 'Pertanyaan tentang percobaan Anda pada {$a}'; // d5f4924a
$string['reconnect'] = 'Hubungkan kembali'; // cb05f5e0
$string['startcheck'] = 'Mulai pemeriksaan identitas'; // fbc0a91f
$string['statebarred'] = 'Moodle tidak lagi mengizinkan Anda masuk ke kuis ini, jadi kamera Anda mati. Jika sesi Anda berakhir, tekan “Keluar” lalu masuk lagi. Jika tidak, beri tahu pengajar Anda.'; // 948e4d3f
$string['statedown'] = 'Pemeriksaan identitas sedang tidak tersedia, dan ini bukan kesalahan Anda. Halaman ini terus mencoba. Jika berlanjut, beri tahu pengajar Anda, yang dapat membuka kuis tanpa pemeriksaan.'; // 031d619d
$string['stateexcused'] = 'Pemeriksaan identitas sedang tidak tersedia. Lanjutkan kuis: hal ini tidak merugikan Anda.'; // 6a719e8b
$string['statelifted'] = 'Staf telah membuka kuis ini untuk semua orang. Anda dapat melanjutkan tanpa kamera.'; // bdc1fbd5
$string['statemoved'] = 'Percobaan ini telah berpindah ke perangkat atau peramban lain. Untuk melanjutkan di sini, hubungkan kembali dan ulangi pemeriksaan.'; // c8efe2e0
$string['stateoff'] = 'Pengajar Anda telah menonaktifkan pemeriksaan identitas, jadi kamera Anda mati. Lanjutkan kuis.'; // 370820b9
$string['stateoffline'] = 'Moodle tidak dapat dihubungi. Biarkan halaman ini terbuka: yang telah Anda ketik akan dikirim begitu koneksi pulih.'; // 683695f8
$string['staterefused'] = 'Moodle tidak dapat menerima pemeriksaan identitas ({$a}). Hubungkan kembali, dan beri tahu pengajar Anda jika ini terjadi lagi.'; // 875adcf1
$string['stateshut'] = 'Kuis disembunyikan sampai kamera Anda terhubung kembali. Jawaban Anda tetap tersimpan.'; // 1b0b4d0d
$string['statewaiting'] = 'Anda sudah siap. Kuis akan terbuka di sini dalam {$a}. Biarkan halaman ini terbuka.'; // 30d8fd0e

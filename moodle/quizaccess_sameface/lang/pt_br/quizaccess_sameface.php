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
 * Brazilian Portuguese strings for students. Model-translated, and not checked by a native speaker.
 *
 * Each line ends with the checksum of the English that it translates.
 *
 * @package   quizaccess_sameface
 * @copyright 2027 The Sameface contributors
 * @license   http://www.gnu.org/copyleft/gpl.html GNU GPL v3 or later
 */

$string['backtoquiz'] = 'Voltar ao questionário'; // df1ce794
$string['browserneeded'] = 'Este questionário exige uma verificação pela câmera que o aplicativo não consegue fazer. Abra-o em um navegador.'; // 4563a936
$string['checkearly'] = 'Fazer a verificação de identidade agora'; // 36cb93c7
$string['checkfrom'] = 'Você pode fazer a verificação de identidade a partir de {$a}. Ela não conta para nenhum limite de tempo.'; // 1e0d9a04
$string['checkneeded'] = 'Este questionário abre após uma verificação de identidade e permanece aberto enquanto sua câmera estiver ligada.'; // ed72a620
$string['description'] = 'Este questionário usa sua câmera para verificar que é você, do início ao fim. Nenhum vídeo é gravado.'; // ed06a0c9
$string['descriptionopen'] = 'Um professor abriu este questionário para todos até {$a}, então por enquanto não há verificação de identidade. As tentativas feitas sem a câmera constam como não supervisionadas.'; // fb125ae8
$string['descriptionoutage'] = 'O interruptor de emergência do site abriu todos os questionários supervisionados até {$a}, então por enquanto não há verificação de identidade. As tentativas feitas sem a câmera constam como não supervisionadas.'; // 4ed8673a
$string['descriptionstart'] = 'Este questionário usa sua câmera para verificar que é você, apenas no início. Nenhum vídeo é gravado.'; // 87823be7
$string['descriptionwait'] = 'Se você não conseguir passar na verificação de identidade, ou recusá-la, aguardará até que um membro da equipe libere sua entrada. Nenhum limite de tempo começa durante a espera, mas o horário de encerramento não muda.'; // 8886775b
$string['leaseneeded'] = 'Faça primeiro a verificação de identidade.'; // a8847bcb
$string['leave'] = 'Sair'; // 5a71afd4
$string['loggedinas'] = 'Você acessou como outra pessoa, então não pode fazer a verificação de identidade nem responder a este questionário por ela.'; // f62f3111
$string['messageprovider:question'] = 'Uma pergunta sobre uma tentativa supervisionada'; // 39c76ca3
$string['myattempts'] = 'Minhas tentativas'; // 2413f1f8
$string['myattemptsprofile'] = 'Minhas tentativas no Sameface'; // 2b6a39fe
$string['notconnected'] = 'O Sameface não está conectado a este site. Um administrador precisa registrá-lo em “Gerenciar ferramentas” e ativá-lo.'; // c813806a
$string['notneeded'] = 'Você não precisa de verificação de identidade para este questionário.'; // 36fd6365
$string['pluginname'] = 'Verificação de identidade do Sameface'; // 72033c92
$string['practise'] = 'Praticar a verificação de identidade'; // c6b607d8
$string['questionbody'] = 'Um membro da equipe tem uma pergunta sobre sua tentativa em {$a}. Isso não é uma conclusão, e sua nota não foi alterada. Você pode ler a pergunta, ver o que foi registrado e responder.'; // 9dacf6db
$string['questionsubject'] = 'Uma pergunta sobre sua tentativa em {$a}'; // d5f4924a
$string['reconnect'] = 'Reconectar'; // cb05f5e0
$string['startcheck'] = 'Iniciar a verificação de identidade'; // fbc0a91f
$string['statebarred'] = 'O Moodle não permite mais sua entrada neste questionário, por isso sua câmera está desligada. Se sua sessão foi encerrada, pressione “Sair” e acesse de novo. Caso contrário, avise seu professor.'; // 948e4d3f
$string['statedown'] = 'A verificação de identidade não está disponível no momento, e a culpa não é sua. Esta página continua tentando. Se isso persistir, avise seu professor, que pode abrir o questionário sem ela.'; // 031d619d
$string['stateexcused'] = 'A verificação de identidade não está disponível no momento. Continue o questionário: isso não conta contra você.'; // 6a719e8b
$string['statelifted'] = 'A equipe abriu este questionário para todos. Você pode continuar sem a câmera.'; // bdc1fbd5
$string['statemoved'] = 'Esta tentativa passou para outro dispositivo ou navegador. Para continuar aqui, reconecte e faça a verificação de novo.'; // c8efe2e0
$string['stateoff'] = 'Seu professor desativou a verificação de identidade, por isso sua câmera está desligada. Continue o questionário.'; // 370820b9
$string['stateoffline'] = 'Não foi possível conectar ao Moodle. Mantenha esta página aberta: o que você digitou será enviado assim que a conexão voltar.'; // 683695f8
$string['staterefused'] = 'O Moodle não conseguiu aceitar a verificação de identidade ({$a}). Reconecte e avise seu professor se isso acontecer de novo.'; // 875adcf1
$string['stateshut'] = 'O questionário fica oculto até que sua câmera seja conectada de novo. Suas respostas são mantidas.'; // 1b0b4d0d
$string['statewaiting'] = 'Tudo pronto. O questionário abre aqui em {$a}. Mantenha esta página aberta.'; // 30d8fd0e

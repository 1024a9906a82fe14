// The student's page, for a quiz, a practice run or a phone's check-in. The server says which stage they are at,
// after every connection, so a reload resumes.

import { Camera } from "./camera.js";
import { Capture } from "./capture.js";
import { Card } from "./card.js";
import { Chooser } from "./chooser.js";
import { Help } from "./help.js";
import { bindActions, byId, explainCamera, show, write } from "./panels.js";
import { reportOn } from "./report.js";
import { SecondLook } from "./second-look.js";
import { Socket } from "./socket.js";
import { Waiting } from "./waiting.js";
import { Watch } from "./watch.js";
import { WithoutSocket } from "./without-socket.js";

const page = JSON.parse(byId("page").textContent);
const gate = page.gate && (await import(page.gate.script)).connect(page.gate.settings, { onEnd: () => finish("ended") });
const camera = new Camera(byId("video"), page.camera);
let place = null;
let retry = null;

const socket = new Socket(page.socket, page.token, {
  stage: enter,
  rule: (message) => waiting.follow(Object.assign(place, message)),
  messages: ({ messages }) => help.take(messages),
  queue: (message) => capture.queued(message),
  kept_waiting: () => document.body.dataset.step === "capture" && display("capture", { "way-on": true }),
  prompt: (message) => capture.prompt(message),
  status: (message) => watch.status(message),
  second_look: (message) => secondLook.offer(message),
  lease: ({ lease }) => gate.renew(lease),
  refused({ reason }) {
    console.warn(reason);
    if (capture.prompted) capture.answer();
  },
  offline() {
    secondLook.stop();
    capture.stop();
    if (!watch.running && !withoutSocket.blocked) display("connecting");
  },
  final: finish,
});
const withoutSocket = new WithoutSocket(socket, page.withoutSocket, enterWithoutSocket);
const capture = new Capture(camera, socket, (problem) => (watch.running ? socket.say("no_camera") : cameraFailed(problem, begin)));
const chooser = new Chooser(camera, cameraChosen);
const watch = new Watch({ camera, chooser, socket, withoutSocket, capture }, page.cameraLostSeconds);
const waiting = new Waiting(socket, camera, page.snapshot);
const help = gate && new Help();
const secondLook = new SecondLook(capture, socket);
const card = page.card && new Card(page, (message) => enter(message ?? place));

function display(panel, conditions = {}) {
  byId("viewer").hidden = !(camera.on && (waiting.posing || ["ready", "capture", "camera", "sitting"].includes(panel)));
  byId("camera-trouble").hidden = panel !== "camera";
  chooser.show(["ready", "capture", "camera"].includes(panel));
  show(panel, conditions);
  waiting.show(["blocked", "camera"].includes(panel) || Boolean(conditions["way-on"] || conditions.declined));
}

function enter(message) {
  const { stage, tried } = (place = message);
  waiting.follow(place);
  if (stage !== "sitting") secondLook.stop();
  if (!secondLook.underWay) capture.stop();
  if (["ended", "present", "expired"].includes(stage)) return finish(stage);
  gate?.layout(stage === "sitting");
  if (stage === "sitting") {
    if (!watch.running) display("sitting", { watched: place.watched });
    watch.start(place);
    return gate.open(place.admission, place.lease);
  }
  watch.stop();
  // The notice has changed since this page was made.
  if (stage === "consent" && place.notice !== page.version) return gate?.reload ? gate.reload() : location.reload();
  if (stage === "consent") return display("consent");
  if (stage === "staff") {
    camera.stop();
    const declined = place.way_on === "declined";
    return display("staff", { declined, "may-film": place.may_film, exempt: !declined && !place.may_film });
  }
  if (tried?.passed) {
    const report = reportOn(camera, capture);
    camera.stop();
    return display("practised", report);
  }
  if (card?.wanted) return display("card");
  write(byId("refusal"), tried?.why ?? "");
  display("ready", {
    [stage]: true,
    [tried ? "failed" : `fresh-${stage}`]: true,
    "may-try": place.may_try,
    "may-flash": place.may_try && place.may_flash && !page.checkingIn,
    "way-on": place.way_on,
  });
}

function enterWithoutSocket(message) {
  help?.take(message?.messages);
  if (!["sitting", "ended", "expired"].includes(message?.stage)) {
    watch.stop();
    if (!waiting.posing) camera.stop();
    gate?.layout(false);
    if (message) waiting.follow(message);
    display("blocked");
  } else if (!watch.running || message.stage !== place.stage || message.excused !== place.excused) {
    enter(message);
  } else if (message.lease) {
    gate.renew(message.lease);
  }
}

function finish(panel) {
  socket.stop();
  secondLook.stop();
  capture.stop();
  watch.stop();
  camera.stop();
  gate?.layout(false);
  display(panel);
}

function cameraFailed(problem, again) {
  capture.stop();
  retry = again;
  socket.say("no_camera");
  display("camera");
  explainCamera(problem);
  byId("retry-camera").hidden = false;
  if (gate) byId("without-camera").hidden = false;
}

/** The student sees the new camera's picture before anything is judged on it. */
function cameraChosen(problem) {
  if (watch.running) return watch.noteCamera(problem);
  if (problem) return cameraFailed(problem, begin);
  if (document.body.dataset.step === "capture") socket.say("no_camera");
  enter({ ...place, tried: null });
}

async function begin({ afresh = false } = {}) {
  byId("viewer").hidden = false;
  const problem = await camera.start({ afresh });
  if (problem) return cameraFailed(problem, begin);
  display("capture");
  capture.begin(byId("flash").checked);
}

async function goOn({ afresh = false } = {}) {
  const problem = place.may_film ? await camera.start({ afresh }) : null;
  if (problem) cameraFailed(problem, goOn);
  else socket.say("go_on", { without_camera: false });
}

bindActions({
  agree: () => socket.say("consent", { given: true, notice: page.notice }),
  decline: () => socket.say("consent", { given: false, notice: page.notice }),
  reconsider: () => display("consent"),
  begin,
  goOn,
  openHelp: () => help.open(),
  closeHelp: () => help.close(),
  sendPicture: () => waiting.sendOnePicture(),
  beginSecondLook: () => secondLook.begin(),
  retryCamera: () => (watch.running ? watch.retryCamera() : retry({ afresh: true })),
  goOnWithoutCamera: () => (socket.connected ? socket.say("go_on", { without_camera: true }) : withoutSocket.goOn()),
});

// A lit hall would hide the flash.
if (page.checkingIn || matchMedia("(prefers-reduced-motion: reduce)").matches) byId("flash").checked = false;
gate?.layout(false);

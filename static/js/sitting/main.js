// The student's page, for a quiz, a practice run or a phone's check-in. The server
// says which stage they are at, after every connection, so a reload resumes.

import { Camera } from "./camera.js";
import { Capture } from "./capture.js";
import { bindActions, byId, explainCamera, show, write } from "./panels.js";
import { SecondLook } from "./second-look.js";
import { Socket } from "./socket.js";
import { Watch } from "./watch.js";

const page = JSON.parse(byId("page").textContent);
const gate = page.gate && (await import(page.gate.script)).connect(page.gate.settings, { onEnd: () => finish("ended") });
const camera = new Camera(byId("video"));
let place = null;
// A phone's page says whose check-in it is throughout.
let saidItIsMe = page.checkingIn;
let retry = null;

const socket = new Socket(page.socket, page.token, {
  stage(message) {
    place = message;
    enter();
  },
  queue: (message) => capture.queued(message),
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
    if (!watch.running) display("connecting");
  },
  final: finish,
});
const capture = new Capture(camera, socket, () => (watch.running ? socket.say("no_camera") : cameraFailed("missing", begin)));
const watch = new Watch(camera, socket, capture, page.cameraLostSeconds);
const secondLook = new SecondLook(capture, socket);

function display(panel, conditions) {
  byId("viewer").hidden = !(camera.on && ["ready", "capture", "sitting"].includes(panel));
  byId("camera-trouble").hidden = panel !== "camera";
  show(panel, conditions);
}

function enter() {
  const { stage, tried } = place;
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
  if (stage === "consent" && place.notice !== page.notice) return location.reload();
  if (["consent", "enrol"].includes(stage) && !saidItIsMe) return display("identity");
  if (stage === "consent") return display("consent");
  if (stage === "staff") {
    camera.stop();
    const declined = place.way_on === "declined";
    return display("staff", { declined, "may-film": place.may_film, exempt: !declined && !place.may_film });
  }
  if (tried?.passed && !tried.enrolling && !gate) {
    camera.stop();
    return display("practised");
  }
  write(byId("refusal"), tried?.why ?? "");
  display("ready", {
    [stage]: true,
    [tried ? (tried.passed ? "enrolled" : "failed") : "fresh"]: true,
    "may-try": place.may_try,
    "may-flash": place.may_try && place.may_flash && !page.checkingIn,
    "way-on": place.way_on,
  });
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
  if (gate) byId("without-camera").hidden = false;
}

async function begin() {
  byId("viewer").hidden = false;
  const problem = await camera.start();
  if (problem) return cameraFailed(problem, begin);
  display("capture");
  capture.begin(byId("flash").checked);
}

async function goOn() {
  const problem = place.may_film ? await camera.start() : null;
  if (problem) cameraFailed(problem, goOn);
  else socket.say("go_on", { without_camera: false });
}

bindActions({
  itIsMe() {
    saidItIsMe = true;
    enter();
  },
  agree: () => socket.say("consent", { given: true, notice: page.notice }),
  decline: () => socket.say("consent", { given: false, notice: page.notice }),
  reconsider: () => display("consent"),
  begin,
  goOn,
  beginSecondLook: () => secondLook.begin(),
  retryCamera: () => (watch.running ? watch.retryCamera() : retry()),
  goOnWithoutCamera: () => socket.say("go_on", { without_camera: true }),
});

// A lit hall would hide the flash.
if (page.checkingIn || matchMedia("(prefers-reduced-motion: reduce)").matches) byId("flash").checked = false;
gate?.layout(false);

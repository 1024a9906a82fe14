// The phone's page. As in a sitting, the server says which stage the student is at.

import { Camera } from "../sitting/camera.js";
import { Capture } from "../sitting/capture.js";
import { bindActions, byId, explainCamera, show, write } from "../sitting/panels.js";
import { Socket } from "../sitting/socket.js";

const page = JSON.parse(byId("page").textContent);
const camera = new Camera(byId("video"));

const socket = new Socket(page.socket, page.token, {
  stage({ stage, tried }) {
    if (["present", "expired", "staff"].includes(stage)) return finish(stage);
    write(byId("refusal"), tried?.why ?? "");
    const outcome = tried ? (tried.passed ? "enrolled" : "failed") : "fresh";
    display(stage === "consent" ? stage : "ready", { [stage]: true, [outcome]: true });
  },
  queue: (message) => capture.queued(message),
  prompt: (message) => capture.prompt(message),
  refused() {
    if (document.body.dataset.step === "capture") capture.answer();
  },
  offline: () => display("connecting"),
  final: () => finish("expired"),
});
const capture = new Capture(camera, socket, () => cameraFailed("missing"));

function display(panel, conditions) {
  capture.stop();
  byId("viewer").hidden = !(camera.on && panel === "ready");
  show(panel, conditions);
}

function finish(panel) {
  socket.stop();
  camera.stop();
  display(panel);
}

function cameraFailed(problem) {
  socket.say("no_camera");
  display("camera");
  explainCamera(problem);
}

bindActions({
  agree: () => socket.say("consent", { given: true, notice: page.notice }),
  decline: () => socket.say("consent", { given: false, notice: page.notice }),
  async begin() {
    byId("viewer").hidden = false;
    const problem = await camera.start();
    if (problem) cameraFailed(problem);
    else capture.begin(false);
  },
});

// An enrolment or a check, in lock-step: show the server's prompt, send one frame, wait for the next prompt.

import { LARGE } from "./camera.js";
import { byId, show, write } from "./panels.js";

const PAUSE_MS = 200;
/** Lets the camera see the new light, and keeps changes far below WCAG's three flashes a second. */
const SCREEN_PAUSE_MS = 700;

export class Capture {
  #timer = null;

  constructor(camera, socket, onCameraLost) {
    Object.assign(this, { camera, socket, onCameraLost });
  }

  begin(flash) {
    this.#paint({ text: byId("capture-prompt").dataset.starting });
    show("capture");
    this.socket.say("begin", { flash });
  }

  queued({ place }) {
    this.#paint({ text: byId("capture-prompt").dataset.queue.replace("{place}", place) });
  }

  prompt(message) {
    const changed = message.screen !== document.body.dataset.screen;
    this.#paint(message);
    this.answer(changed ? SCREEN_PAUSE_MS : PAUSE_MS);
  }

  answer(pause = PAUSE_MS) {
    clearTimeout(this.#timer);
    this.#timer = setTimeout(() => {
      if (!this.camera.on) this.onCameraLost();
      else if (!(this.camera.filming && this.socket.sendFrame(this.camera.frame(LARGE)))) this.answer();
    }, pause);
  }

  stop() {
    clearTimeout(this.#timer);
    this.#paint({ text: "" });
  }

  #paint({ text, advice = "", progress = 0, prompt = "", screen = "normal" }) {
    write(byId("capture-prompt"), text);
    write(byId("capture-advice"), advice);
    byId("capture-progress").value = progress;
    Object.assign(document.body.dataset, { prompt, screen });
  }
}

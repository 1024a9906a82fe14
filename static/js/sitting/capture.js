// An enrolment, a check or a second look, in lock-step: show the server's prompt, send one frame, wait for the next prompt.

import { LARGE } from "./camera.js";
import { byId, write } from "./panels.js";

const PAUSE_MS = 200;
/** Lets the camera see the new light, and keeps changes far below WCAG's three flashes a second. */
const SCREEN_PAUSE_MS = 700;

export class Capture {
  #timer = null;
  /** The ids of its prompt, advice and progress begin with this. */
  #where = "capture";
  /** Whether the server has prompted, and so takes its frames. */
  prompted = false;

  constructor(camera, socket, onCameraLost) {
    Object.assign(this, { camera, socket, onCameraLost });
  }

  begin(flash, where = "capture") {
    this.#where = where;
    this.#paint({ text: byId("capture-prompt").dataset.starting });
    this.socket.say("begin", { flash });
  }

  queued({ place }) {
    this.#paint({ text: byId("capture-prompt").dataset.queue.replace("{place}", place) });
  }

  prompt(message) {
    const changed = message.screen !== document.body.dataset.screen;
    this.prompted = true;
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
    this.prompted = false;
    this.#paint({ text: "" });
  }

  #paint({ text, advice = "", progress = 0, prompt = "", screen = "normal" }) {
    write(byId(`${this.#where}-prompt`), text);
    write(byId(`${this.#where}-advice`), advice);
    byId(`${this.#where}-progress`).value = progress;
    Object.assign(document.body.dataset, { prompt, screen });
  }
}

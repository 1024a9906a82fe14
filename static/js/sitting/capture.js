// An enrolment, a check or a second look, in lock-step: show the server's prompt, send one frame, wait for the next.

import { LARGE, MEDIUM } from "./camera.js";
import { byId, write } from "./panels.js";

const PAUSE_MS = 200;
/** Lets the camera see the new light, and keeps changes far below WCAG's three flashes a second. */
const SCREEN_PAUSE_MS = 700;
/** With no picture for this long, a new track is asked for. After as long again, the camera has failed. */
const PATIENCE_MS = 4000;
/** A frame that takes this long to be answered is followed by smaller ones. */
export const SLOW_MS = 1500;

export class Capture {
  #timer = null;
  /** The ids of its prompt, advice and progress begin with this. */
  #where = "capture";
  #size = LARGE;
  #sentAt = null;
  #blindSince = null;
  #restarted = false;
  /** Whether the server has prompted, and so takes its frames. */
  prompted = false;
  /** Of the latest one: how long each frame took to be answered, and the causes of the server's advice. */
  roundTrips = [];
  causes = [];

  constructor(camera, socket, onCameraFailed) {
    Object.assign(this, { camera, socket, onCameraFailed });
  }

  begin(flash, where = "capture") {
    [this.#where, this.#sentAt, this.#blindSince, this.#restarted] = [where, null, null, false];
    [this.roundTrips, this.causes] = [[], []];
    this.#paint({ text: byId("capture-prompt").dataset.starting });
    this.socket.say("begin", { flash });
  }

  queued({ place }) {
    this.#paint({ text: byId("capture-prompt").dataset.queue.replace("{place}", place) });
  }

  prompt(message) {
    const changed = message.screen !== document.body.dataset.screen;
    if (this.#sentAt) this.roundTrips.push(Date.now() - this.#sentAt);
    if (this.roundTrips.filter((ms) => ms > SLOW_MS).length > 1) this.#size = MEDIUM;
    this.causes.push(message.cause);
    this.prompted = true;
    this.#paint(message);
    if (message.cause !== "no_picture") this.#blindSince = null;
    else if (this.#givesUp("black")) return;
    this.answer(changed ? SCREEN_PAUSE_MS : PAUSE_MS);
  }

  answer(pause = PAUSE_MS) {
    clearTimeout(this.#timer);
    this.#timer = setTimeout(() => {
      if (this.camera.filming) {
        this.#sentAt = Date.now();
        if (!this.socket.sendFrame(this.camera.frame(this.#size))) this.answer();
      } else if (!this.#givesUp(this.camera.on ? "muted" : "missing")) {
        this.answer();
      }
    }, pause);
  }

  stop() {
    clearTimeout(this.#timer);
    this.prompted = false;
    this.#paint({ text: "" });
  }

  #givesUp(problem) {
    this.#blindSince ??= Date.now();
    if (document.hidden || Date.now() - this.#blindSince < PATIENCE_MS) return false;
    if (this.#restarted) {
      this.onCameraFailed(problem);
      return true;
    }
    [this.#blindSince, this.#restarted] = [null, true];
    this.camera.start({ afresh: true });
    return false;
  }

  #paint({ text, advice = "", progress = 0, prompt = "", screen = "normal" }) {
    write(byId(`${this.#where}-prompt`), text);
    write(byId(`${this.#where}-advice`), advice);
    byId(`${this.#where}-progress`).value = progress;
    Object.assign(document.body.dataset, { prompt, screen });
  }
}

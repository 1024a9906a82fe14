// In an exam that waits for staff, each dead end shows this in place of the way on.

import { LARGE } from "./camera.js";
import { byId, write } from "./panels.js";

/** Word of an admission, or of a changed setting, may be lost on its way. */
const ASK_SECONDS = 15;
const PICTURE_SECONDS = 30;
const POSE_MS = 3000;

export class Waiting {
  #rule = {};
  #atDeadEnd = false;
  #seconds = 0;
  #pictureDue = 0;
  /** The camera is on for the one picture that the student asked to send. */
  posing = false;

  constructor(socket, camera, url) {
    Object.assign(this, { socket, camera, url });
    setInterval(() => this.#tick(), 1000);
  }

  get #held() {
    return Boolean(this.#rule.waits) && this.#atDeadEnd;
  }

  /** Only the camera of a student who has consented, and has turned it on for the check, sends pictures unasked. */
  get #sharing() {
    return this.#rule.may_film && this.camera.on && !this.posing && document.body.dataset.step !== "camera";
  }

  /** `waits` is whether this student would wait for staff, and `started` whether their time may be running. */
  follow(rule) {
    this.#rule = rule;
    this.show(this.#atDeadEnd);
  }

  show(atDeadEnd) {
    this.#atDeadEnd = atDeadEnd;
    document.body.classList.toggle("held", this.#held);
    byId("consent-waits").hidden = !this.#rule.waits;
    if (!byId("waiting")) return;
    const wasTold = !byId("waiting").hidden && !(this.#sharing && byId("picture-shared").hidden);
    byId("waiting").hidden = !this.#held;
    byId("started").hidden = !this.#rule.started;
    byId("not-started").hidden = this.#rule.started;
    byId("picture-shared").hidden = !this.#sharing;
    byId("picture-offer").hidden = this.#sharing || document.body.dataset.step === "camera";
    // The self-view pushes this below the fold, and nobody's picture is sent before they have been shown why.
    if (this.#held && !wasTold) byId(this.#sharing ? "picture-shared" : "waiting-title").scrollIntoView({ block: "nearest" });
  }

  async sendOnePicture() {
    if (this.posing) return;
    const say = (state) => write(byId("picture-state"), byId("picture-state").dataset[state]);
    this.posing = true;
    say("posing");
    if (!(await this.camera.start())) {
      byId("viewer").hidden = false;
      byId("viewer").scrollIntoView({ block: "nearest" });
      await new Promise((resolve) => setTimeout(resolve, POSE_MS));
    }
    const sending = this.#held && this.camera.filming && this.#send();
    if (!["capture", "sitting"].includes(document.body.dataset.step)) {
      this.camera.stop();
      byId("viewer").hidden = true;
    }
    this.posing = false;
    say((await sending) ? "sent" : "failed");
    byId("picture-state").scrollIntoView({ block: "nearest" });
  }

  #tick() {
    if (!this.#held) return;
    if (++this.#seconds % ASK_SECONDS === 0) this.socket.say("lease");
    if (this.#sharing && !byId("picture-shared").hidden && this.camera.filming && this.#seconds >= this.#pictureDue) {
      this.#pictureDue = this.#seconds + PICTURE_SECONDS;
      this.#send();
    }
  }

  async #send() {
    const request = { method: "POST", body: this.camera.frame(LARGE), headers: { "Sameface-Token": this.socket.token } };
    try {
      return (await (await fetch(this.url, request)).json()).kept;
    } catch {
      return false;
    }
  }
}

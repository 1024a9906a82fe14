// During the quiz: one frame a second, a lease every twenty, and a calm status.

import { FULL, SMALL } from "./camera.js";
import { byId, explainCamera, write } from "./panels.js";

const LEASE_SECONDS = 20;
const RETRY_CAMERA_SECONDS = 5;
/** A moment's trouble is not worth a student's attention. */
const PATIENCE_SECONDS = 5;
/** The server takes no frame older than 150 s. */
const KEPT_SECONDS = 145;
const CATCH_UP_MS = 50;

const ageOf = ({ at }) => Math.round((Date.now() - at) / 1000);

export class Watch {
  #timer = null;
  #ticks = 0;
  #blindSince = null;
  #unjudged = 0;
  #offline = 0;
  #problem = null;
  #advice = "";
  #size = SMALL;
  #needsLease = false;
  #catchingUp = null;
  /** Frames that the server has not answered, oldest first. One with no `number` has yet to be sent. */
  #kept = [];

  constructor(camera, socket, capture, cameraLostSeconds) {
    Object.assign(this, { camera, socket, capture, cameraLostSeconds });
  }

  get running() {
    return this.#timer !== null;
  }

  async start({ watched, excused, lease }) {
    this.#needsLease = lease === null;
    Object.assign(this, { watched, excused });
    for (const kept of this.#kept) kept.number = 0;
    this.#timer ??= new Worker(new URL("./ticker.js", import.meta.url));
    this.#timer.onmessage = () => this.running && this.#tick();
    this.#paint();
    if (watched) await this.retryCamera();
    else this.camera.stop();
  }

  stop() {
    this.#timer?.terminate();
    this.#timer = this.#blindSince = null;
    this.#kept = [];
  }

  async retryCamera() {
    this.#problem = await this.camera.start();
    if (!this.#problem) this.socket.say("camera", { name: this.camera.name });
    if (this.running) this.#paint();
  }

  status({ frame, judged, advice, full_size }) {
    this.#unjudged = judged ? 0 : this.#unjudged + 1;
    this.#advice = advice;
    if (judged) this.#size = full_size ? FULL : SMALL;
    this.#kept = this.#kept.filter(({ number }) => !number || number > frame);
  }

  #tick() {
    this.#ticks += 1;
    this.#offline = this.socket.ready ? 0 : this.#offline + 1;
    if (this.capture.prompted) {
      // A second look's own frames serve the sitting too.
      this.#blindSince = null;
    } else if (this.watched && this.camera.filming) {
      const frame = this.camera.frame(this.#offline ? SMALL : this.#size);
      const number = this.socket.sendFrame(frame);
      this.#kept = [...this.#kept.filter((kept) => ageOf(kept) <= KEPT_SECONDS), { frame, number, at: Date.now() }];
      if (number) {
        // The lease may have lapsed while the camera or the connection was away.
        if (this.#blindSince || this.#needsLease) this.socket.say("lease");
        this.#needsLease = false;
        this.#catchUp();
      }
      this.#blindSince = null;
    } else if (this.watched) {
      this.#blindSince ??= Date.now();
      if (this.#problem !== "denied" && this.#ticks % RETRY_CAMERA_SECONDS === 0) this.retryCamera();
    }
    if (this.#ticks % LEASE_SECONDS === 0) this.socket.say("lease");
    this.#paint();
  }

  get #unsent() {
    return this.#kept.filter(({ number }) => !number);
  }

  /** Oldest first, as "L", the frame's age in seconds, and the JPEG. As fast as the connection takes them. */
  #catchUp() {
    clearTimeout(this.#catchingUp);
    for (const kept of this.#unsent) {
      if (!this.socket.idle) {
        if (this.socket.ready) this.#catchingUp = setTimeout(() => this.#catchUp(), CATCH_UP_MS);
        return;
      }
      kept.number = this.socket.sendFrame(new Blob(["L", Uint8Array.of(ageOf(kept)), kept.frame]));
    }
  }

  #paint() {
    const blindSeconds = this.#blindSince ? (Date.now() - this.#blindSince) / 1000 : 0;
    const lost = this.watched && !this.camera.filming && (this.#problem !== null || blindSeconds >= PATIENCE_SECONDS);
    let status = this.watched ? "watching" : "unwatched";
    if (this.#unsent.length >= PATIENCE_SECONDS) status = "sending";
    if (this.#unjudged >= PATIENCE_SECONDS) status = "ours";
    if (Math.max(this.#offline, this.socket.silentSeconds) >= PATIENCE_SECONDS) status = "offline";
    if (lost) status = this.excused ? "excused" : "lost";
    byId("status").dataset.status = status;
    write(byId("status"), byId("status").dataset[status]);
    write(byId("quiz-advice"), status === "watching" ? this.#advice : "");
    byId("viewer").hidden = !this.watched || lost;
    byId("camera-trouble").hidden = !lost;
    byId("without-camera").hidden = this.excused || blindSeconds < this.cameraLostSeconds;
    explainCamera(lost && !this.excused ? (this.#problem ?? "missing") : null);
  }
}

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
/** Between two ticks, which come every second. */
const SLEPT_SECONDS = 10;
/** Once frames have queued up, only small ones are sent for this long. */
const THRIFT_SECONDS = 120;

const ageOf = ({ at }) => Math.round((Date.now() - at) / 1000);

export class Watch {
  #timer = null;
  #ticks = 0;
  #blindSince = null;
  #unjudged = 0;
  /** Seconds between frames: more than one while the server is overloaded. */
  #every = 1;
  #sentAtTick = 0;
  #offline = 0;
  #problem = null;
  #advice = "";
  #size = SMALL;
  #black = 0;
  #thriftUntil = 0;
  #tickedAt = 0;
  #wakeLock = null;
  #needsLease = false;
  #catchingUp = null;
  /** Frames that the server has not answered, oldest first. One with no `number` has yet to be sent. */
  #kept = [];

  /** `parts` are the page's `camera`, `chooser`, `socket`, `withoutSocket` and `capture`. */
  constructor(parts, cameraLostSeconds) {
    Object.assign(this, parts, { cameraLostSeconds });
    document.addEventListener("visibilitychange", () => {
      if (this.running && !document.hidden) this.#resume();
    });
  }

  get running() {
    return this.#timer !== null;
  }

  async start({ watched, excused, lease }) {
    [this.#needsLease, this.#every] = [lease === null, 1];
    Object.assign(this, { watched, excused });
    for (const kept of this.#kept) kept.number = 0;
    this.#timer ??= new Worker(new URL("./ticker.js", import.meta.url));
    this.#timer.onmessage = () => this.running && this.#tick();
    this.#paint();
    this.#tickedAt = Date.now();
    if (watched) await this.#resume();
    else this.camera.stop();
  }

  stop() {
    this.#timer?.terminate();
    this.#timer = this.#blindSince = null;
    this.#kept = [];
    this.#wakeLock?.release();
  }

  async retryCamera() {
    // A hidden tab would not be given a new track.
    const afresh = !document.hidden && (this.#blindSeconds >= PATIENCE_SECONDS || this.#black >= PATIENCE_SECONDS);
    this.noteCamera(await this.camera.start({ afresh }));
  }

  noteCamera(problem) {
    this.#problem = problem;
    if (!this.#problem) this.socket.say("camera", { name: this.camera.name });
    if (this.running) this.#paint();
  }

  status({ frame, judged, slow, advice, full_size, black, every }) {
    this.#every = every;
    this.#unjudged = slow ? this.#unjudged + 1 : 0;
    if (judged) [this.#advice, this.#size, this.#black] = [advice, full_size ? FULL : SMALL, black ? this.#black + 1 : 0];
    this.#kept = this.#kept.filter(({ number }) => !number || number > frame);
  }

  get #blindSeconds() {
    return this.#blindSince ? (Date.now() - this.#blindSince) / 1000 : 0;
  }

  /** A browser lets go of the screen, and may of the camera, whenever the page is hidden. */
  async #resume() {
    if (!this.watched) return;
    if (this.#wakeLock?.released ?? true) {
      navigator.wakeLock?.request("screen").then((lock) => (this.#wakeLock = lock), () => {});
    }
    await this.retryCamera();
  }

  #tick() {
    if (Date.now() - this.#tickedAt > SLEPT_SECONDS * 1000) this.socket.reconnect();
    this.#tickedAt = Date.now();
    this.#ticks += 1;
    if (this.#kept.length > 2) this.#thriftUntil = this.#ticks + THRIFT_SECONDS;
    this.#offline = this.socket.ready ? 0 : this.#offline + 1;
    const resting = this.socket.ready && this.camera.filming && this.#ticks - this.#sentAtTick < this.#every;
    if (this.capture.prompted || resting) {
      // A second look's own frames serve the sitting too.
      this.#blindSince = null;
    } else if (this.watched && this.camera.filming) {
      const frame = this.camera.frame(this.#ticks < this.#thriftUntil ? SMALL : this.#size);
      const number = this.socket.sendFrame(frame);
      this.#sentAtTick = this.#ticks;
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
    }
    // A shutter that is closed stays black, so a black picture is given a new track less often.
    const retryEvery = RETRY_CAMERA_SECONDS * (this.#black > 4 * PATIENCE_SECONDS ? 6 : 1);
    const troubled = this.#blindSince || this.#black >= PATIENCE_SECONDS;
    if (troubled && this.#problem !== "denied" && this.#ticks % retryEvery === 0) this.retryCamera();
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

  get #trouble() {
    if (!this.watched) return null;
    if (this.camera.filming) return this.#black >= PATIENCE_SECONDS ? "black" : null;
    return this.#problem ?? (this.#blindSeconds >= PATIENCE_SECONDS ? (this.camera.on ? "muted" : "missing") : null);
  }

  #paint() {
    const [trouble, blocked] = [this.#trouble, this.watched && this.withoutSocket.blocked];
    let status = this.watched ? "watching" : "unwatched";
    if (this.#unsent.length >= PATIENCE_SECONDS) status = "sending";
    if (this.#unjudged >= PATIENCE_SECONDS) status = "ours";
    if (Math.max(this.#offline, this.socket.silentSeconds + 1 - this.#every) >= PATIENCE_SECONDS && !this.withoutSocket.blocked) status = "offline";
    if (trouble || blocked) status = this.excused ? "excused" : trouble ? "lost" : "blocked";
    byId("status").dataset.status = document.body.dataset.status = status;
    write(byId("status"), byId("status").dataset[status]);
    write(byId("quiz-advice"), status === "watching" ? this.#advice : "");
    byId("viewer").hidden = !this.watched || Boolean(trouble);
    byId("camera-trouble").hidden = !trouble && !(blocked && !this.excused);
    byId("retry-camera").hidden = !trouble;
    const waited = blocked ? this.#offline : this.#blindSeconds;
    byId("without-camera").hidden = this.excused || waited < this.cameraLostSeconds;
    explainCamera(this.excused ? null : trouble);
    this.chooser.show(Boolean(trouble));
  }
}

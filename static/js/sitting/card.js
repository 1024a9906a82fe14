// The ID card, before enrolment or the check. It has a camera of its own, and uses plain requests, one at a time.

import { Camera } from "./camera.js";
import { bindActions, byId, write } from "./panels.js";

const SHARP = { side: 1280, quality: 0.85 };
const MOST_FRAMES = 60;
const POLL_MS = 400;
const pause = (ms) => new Promise((resolve) => setTimeout(resolve, ms));

export class Card {
  wanted = true;
  #page;
  #camera;
  #onLeave;
  #asking = Promise.resolve();
  /** Goes up at each thing that the student does, which ends what went before. */
  #turn = 0;

  constructor(page, onLeave) {
    this.#page = page;
    this.#onLeave = onLeave;
    this.#camera = new Camera(byId("card-video"), page.camera);
    bindActions({
      filmCard: () => this.#film(),
      snapCard: () => this.#camera.filming && this.#send(this.#camera.frame(SHARP)),
      uploadCard: () => byId("card-file").click(),
      retakeCard: () => this.#show("idle"),
      leaveCard: () => this.#leave(),
    });
    byId("card-file").addEventListener("change", ({ target }) => {
      const [file] = target.files;
      if (file?.size > page.card.mostBytes) this.#show("idle", "too_large");
      else if (file) this.#send(file);
      target.value = "";
    });
  }

  #show(state, advice) {
    if (state !== "filming") this.#camera.stop();
    for (const part of document.querySelectorAll("[data-card]")) part.hidden = !part.dataset.card.includes(state);
    this.#say(advice);
    if (document.activeElement === document.body || document.activeElement.hidden) {
      byId("card").querySelector("button:not([hidden])").focus({ preventScroll: true });
    }
    return ++this.#turn;
  }

  #say(advice) {
    write(byId("card-advice"), byId("card-advice").dataset[advice] ?? "");
    byId("card").dataset.advice = advice ?? "";
  }

  async #film() {
    const turn = this.#show("filming", "start");
    if (await this.#camera.start()) return this.#show("idle", "camera");
    const [track] = this.#camera.video.srcObject.getVideoTracks();
    await track.applyConstraints({ width: { ideal: 1280 }, height: { ideal: 720 } }).catch(() => {});
    for (let frames = 0; frames < MOST_FRAMES; frames++) {
      await pause(frames ? 500 : 1500);
      if (turn !== this.#turn) return;
      if (document.body.dataset.step !== "card") break;
      const answer = this.#camera.filming ? await this.#ask(this.#camera.frame(SHARP), "") : "start";
      if (turn !== this.#turn) return;
      if (["kept", "closed", "busy", "expired"].includes(answer)) return this.#settle(answer);
      this.#say(answer);
    }
    this.#show("idle", "rested");
  }

  async #send(picture) {
    const turn = this.#show("idle", "waiting");
    const answer = await this.#ask(picture, "?chosen");
    if (turn === this.#turn) this.#settle(answer === "no_card" ? "no_portrait" : answer);
  }

  #leave(message) {
    this.#show("idle");
    this.wanted = false;
    this.#onLeave(message);
  }

  #settle(answer) {
    if (answer === "expired") return this.#leave({ stage: answer });
    this.#show(answer === "kept" ? "kept" : "idle", answer);
  }

  #ask(body, query) {
    const { card, token } = this.#page;
    const headers = { "Sameface-Token": token, "Content-Type": "application/octet-stream" };
    const call = async (url, options) => (await (await fetch(url, { headers, ...options })).json()).answer;
    const ask = async () => {
      let answer = await call(card.url + query, { method: "POST", body });
      while (answer === "waiting") answer = await pause(POLL_MS).then(() => call(card.url));
      return answer;
    };
    return (this.#asking = this.#asking.then(ask).catch(() => "busy"));
  }
}

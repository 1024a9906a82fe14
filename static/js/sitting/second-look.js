// A short check in mid-quiz, at a moment of the student's choosing. The quiz stays open, and keeps the focus.

import { byId, callAttention, write } from "./panels.js";

const THANKS_MS = 8000;

export class SecondLook {
  #timer = null;
  #inView = false;
  #reported = false;
  #state = "";

  constructor(capture, socket) {
    Object.assign(this, { capture, socket });
    document.addEventListener("visibilitychange", () => this.#report());
    new IntersectionObserver((entries) => {
      this.#inView = entries.at(-1).isIntersecting;
      this.#report();
    }).observe(byId("second-look-start"));
  }

  get underWay() {
    return this.#state === "looking";
  }

  /** The server says for how many seconds one may be begun, whether one has just been finished, and what spoilt the last. */
  offer({ seconds, done, mend }) {
    if (!seconds && !done && this.#state === "thanks") return;
    this.#reported = false;
    if (seconds) this.#show("asked", seconds * 1000);
    else this.#show(done ? "thanks" : "", THANKS_MS);
    if (mend) write(byId("second-look-text"), mend);
    this.#report();
  }

  begin() {
    this.#show("looking");
    byId("second-look-prompt").focus({ preventScroll: true });
    this.capture.begin(false, "second-look");
  }

  stop() {
    this.#show("");
  }

  #show(state, forMs) {
    clearTimeout(this.#timer);
    if (this.underWay) this.capture.stop();
    document.body.dataset.secondLook = this.#state = state;
    const words = byId("second-look-text").dataset;
    write(byId("second-look-text"), words[state] ?? "");
    byId("second-look-start").hidden = state !== "asked";
    byId("second-look-steps").hidden = state !== "looking";
    // All that can be seen of a tab behind the quiz's.
    callAttention("secondLook", state === "asked" && words.title);
    if (state && forMs) this.#timer = setTimeout(() => this.stop(), forMs);
  }

  #report() {
    if (this.#state !== "asked" || this.#reported || document.hidden || !this.#inView) return;
    this.#reported = true;
    this.socket.say("second_look_shown");
  }
}

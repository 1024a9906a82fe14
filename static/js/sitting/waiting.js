// In an exam that waits for staff, each dead end shows this in place of the way on.

import { byId } from "./panels.js";

/** Word of an admission, or of a changed setting, may be lost on its way. */
const ASK_MS = 15_000;

export class Waiting {
  #rule = {};
  #atDeadEnd = false;

  constructor(socket) {
    setInterval(() => this.#held && socket.say("lease"), ASK_MS);
  }

  get #held() {
    return Boolean(this.#rule.waits) && this.#atDeadEnd;
  }

  /** `waits` is whether this student would wait for staff, and `started` whether their time may be running. */
  follow({ waits, started }) {
    this.#rule = { waits, started };
    this.show(this.#atDeadEnd);
  }

  show(atDeadEnd) {
    this.#atDeadEnd = atDeadEnd;
    document.body.classList.toggle("held", this.#held);
    byId("consent-waits").hidden = !this.#rule.waits;
    if (!byId("waiting")) return;
    byId("waiting").hidden = !this.#held;
    byId("started").hidden = !this.#rule.started;
    byId("not-started").hidden = this.#rule.started;
  }
}

// Tells a network that blocks WebSockets from one that is down, and stands in for the socket as far as it can.

const POLL_MS = 4000;

export class WithoutSocket {
  /** Plain requests that were answered, in a row, while the socket was not. */
  #answered = 0;

  /** `url` is empty where there is no quiz to go on to. `onStage` hears of each answer, with its stage if it has one. */
  constructor(socket, url, onStage) {
    Object.assign(this, { socket, url, onStage });
    this.#poll();
  }

  /** One answer proves nothing: the server may only just have come back. */
  get blocked() {
    return this.#answered > 1 && !this.socket.connected;
  }

  goOn() {
    return this.#ask({ go_on: "" });
  }

  async #poll() {
    while (!this.socket.stopped) {
      await new Promise((resolve) => setTimeout(resolve, POLL_MS));
      if (this.socket.connected) this.#answered = 0;
      else if (!this.socket.stopped) await this.#ask();
    }
  }

  async #ask(fields = {}) {
    const signal = AbortSignal.timeout(3 * POLL_MS);
    // The first request only finds out whether Sameface answers, so that staff see nobody stuck for a hiccup.
    const asksStage = this.url && this.#answered > 0;
    const body = new URLSearchParams({ token: this.socket.token, ...fields });
    try {
      const response = await (asksStage ? fetch(this.url, { method: "POST", body, signal }) : fetch(import.meta.url, { method: "HEAD", cache: "no-store", signal }));
      if (response.status === 403) {
        const refusal = await response.json(); // a filter's own page is no JSON
        return this.onStage(refusal);
      }
      this.#answered = response.ok ? this.#answered + 1 : 0;
      const stage = asksStage && response.ok ? await response.json() : null;
      if (this.blocked) this.onStage(stage);
      else if (response.ok) this.socket.hurry();
    } catch {
      this.#answered = 0;
    }
  }
}

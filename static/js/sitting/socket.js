const FINAL = { 4401: "expired", 4409: "replaced", 4430: "crowded" };
const SILENCE_MS = 25_000;
const BACKLOG_BYTES = 100_000;

/** A socket that reconnects by itself. `handlers` has one function per type of message, and `offline` and `final`. */
export class Socket {
  #socket = null;
  #failures = 0;
  #awaitingSince = null;
  #frames = 0;
  #ready = false;
  #retry = null;
  stopped = false;

  constructor(path, token, handlers) {
    this.url = new URL(path, location.href.replace(/^http/, "ws"));
    this.token = token;
    this.handlers = handlers;
    this.#connect();
    addEventListener("online", () => this.hurry());
    document.addEventListener("visibilitychange", () => this.hurry());
  }

  get connected() {
    return this.#ready;
  }

  /** Connected, greeted and keeping up. */
  get ready() {
    return this.#ready && this.#socket.bufferedAmount < BACKLOG_BYTES;
  }

  /** For how long frames have gone unanswered. */
  get silentSeconds() {
    return (Date.now() - (this.#awaitingSince ?? Date.now())) / 1000;
  }

  /** Has room for more than the live frames. */
  get idle() {
    return this.#ready && this.#socket.bufferedAmount < BACKLOG_BYTES * 0.8;
  }

  say(type, fields = {}) {
    if (this.#ready) this.#socket.send(JSON.stringify({ type, ...fields }));
  }

  /**
   * Returns the frame's number on this connection, by which a status names it, or 0 if it was not sent.
   * A dead connection can look open for minutes, so frames that go unanswered end it.
   */
  sendFrame(bytes) {
    this.#awaitingSince ??= Date.now();
    if (this.#ready && Date.now() - this.#awaitingSince > SILENCE_MS) this.#drop();
    if (!this.ready) return 0;
    this.#socket.send(bytes);
    return ++this.#frames;
  }

  /** Tries now, if it was waiting to. */
  hurry() {
    if (this.#retry !== null) this.#connect();
  }

  /** After the computer has slept, the connection may look open and be dead. */
  reconnect() {
    if (this.#ready) this.#drop();
    this.hurry();
  }

  stop() {
    this.stopped = true;
    this.#drop();
  }

  #connect() {
    clearTimeout(this.#retry);
    this.#retry = null;
    if (this.stopped) return;
    this.#frames = 0;
    const socket = (this.#socket = new WebSocket(this.url));
    socket.onopen = () => socket.send(JSON.stringify({ type: "hello", token: this.token }));
    socket.onmessage = ({ data }) => {
      const message = JSON.parse(data);
      [this.#ready, this.#failures, this.#awaitingSince] = [true, 0, null];
      this.handlers[message.type]?.(message);
    };
    socket.onclose = ({ code }) => {
      this.stopped ||= code in FINAL;
      this.#drop();
      if (code in FINAL) this.handlers.final(FINAL[code]);
    };
  }

  #drop() {
    this.#ready = false;
    this.#socket.onclose = this.#socket.onmessage = null;
    this.#socket.close();
    if (this.stopped) return;
    this.handlers.offline();
    // Spread out, so that a restarted server does not meet everybody in the same instant.
    this.#retry = setTimeout(() => this.#connect(), Math.min(4000, 400 * 2 ** this.#failures++) * (0.5 + Math.random()));
  }
}

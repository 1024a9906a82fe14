// Asking staff for help, and what they write. A message that arrives never takes the focus from the quiz.

import { sendOnSubmit } from "../sending.js";
import { byId, callAttention, write } from "./panels.js";

const CLOCK = { hour: "numeric", minute: "2-digit", timeZoneName: "short", timeZone: byId("help")?.dataset.zone || undefined };
const SENT_MS = 10_000;
const READ = `read ${location.pathname}`;

export class Help {
  #shown = new Set();
  /** So that a reload does not bring back what was read. A frame may have no storage. */
  #readTo = 0;

  constructor() {
    try {
      this.#readTo = Number(sessionStorage.getItem(READ));
    } catch {}
    sendOnSubmit(byId("help-form"), ({ said, messages }) => {
      this.close();
      write(byId("help-sent"), said);
      this.take(messages);
      setTimeout(() => write(byId("help-sent"), ""), SENT_MS);
    });
  }

  take(messages = []) {
    const log = byId("messages");
    for (const { id, kind, text, at } of messages.filter(({ id }) => !this.#shown.has(id))) {
      this.#shown.add(id);
      const [line, from, words] = ["p", "span", "bdi"].map((tag) => document.createElement(tag));
      from.textContent = `${log.dataset[kind]} · ${new Date(at).toLocaleTimeString(document.documentElement.lang, CLOCK)}`;
      words.textContent = text;
      line.className = kind;
      line.append(from, words);
      log.append(line);
      if (kind !== "request" && id > this.#readTo) {
        line.classList.add("unread");
        write(byId("help-sent"), "");
      }
      this.#paint();
      log.scrollTop = line.offsetTop;
    }
  }

  open() {
    byId("help-form").hidden = false;
    write(byId("help-sent"), "");
    this.#paint();
    byId("messages").scrollTop = byId("messages").scrollHeight;
    byId("help-text").focus();
  }

  close() {
    this.#readTo = Math.max(this.#readTo, ...this.#shown);
    try {
      sessionStorage.setItem(READ, this.#readTo);
    } catch {}
    for (const line of byId("messages").children) line.classList.remove("unread");
    byId("help-form").hidden = true;
    this.#paint();
    byId("help-open").focus();
  }

  #paint() {
    const [open, unread] = [!byId("help-form").hidden, Boolean(byId("messages").querySelector(".unread"))];
    document.body.dataset.help = open ? "open" : unread ? "unread" : "";
    byId("help-buttons").hidden = open;
    byId("help-read").hidden = !unread;
    callAttention("message", unread && byId("help").dataset.title);
  }
}

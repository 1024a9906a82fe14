import { Socket } from "../sitting/socket.js";
import { followBoard } from "./writing.js";

const TICK_MS = 250;
/** Minutes lost go on growing, and a message may be lost. */
const REDRAW_MS = 30_000;
/** Nothing says that an incident is over. */
const INCIDENT_MS = 10_000;
/** Rows hold still under a moving pointer, or a click could admit the wrong student. */
const STILL_MS = 1500;

const board = document.querySelector("#board");
const pause = document.querySelector("#pause");
const announcement = document.querySelector("#announcement");
const title = document.title;
let [stale, urgent, fetching, fetchedAt, pointedAt, expired] = [false, false, false, Date.now(), 0, false];
/** The latest rows, while they may not be drawn. */
let undrawn = null;
/** The server's word on how seldom to ask unprompted, which grows with the number of open boards. */
let quietMs = 0;

function showLink(state) {
  for (const badge of document.querySelectorAll("[data-link]")) badge.hidden = badge.dataset.link !== state;
}

function expire() {
  expired = true;
  socket.stop();
  showLink("expired");
}

/** Keeps the tick and the focus of an element that has to be replaced. */
function update(old, fresh) {
  if (old.isEqualNode(fresh)) return old;
  const [was, is] = [old, fresh].map((element) => element.querySelector("input"));
  if (was && was.value === is?.value) is.checked = was.checked;
  old.replaceWith(fresh);
  return fresh;
}

function draw(page) {
  const focused = document.activeElement;
  for (const part of page.querySelectorAll("[data-part]")) update(board.querySelector(`[data-part=${part.dataset.part}]`), part);

  const body = board.querySelector("tbody");
  const rows = [...page.querySelector("tbody").rows].map((row) => {
    const old = document.getElementById(row.id);
    return old ? update(old, row) : row;
  });
  if (rows.length !== body.rows.length || rows.some((row, place) => row !== body.rows[place])) body.replaceChildren(...rows);

  if (focused !== document.activeElement) {
    const isSame = (control) => ["name", "value", "href"].every((key) => control[key] === focused[key]);
    [...board.querySelectorAll(focused.localName)].find(isSame)?.focus({ preventScroll: true });
  }
  followBoard();
}

/** Also while the rows hold still, and in a tab that is out of sight. */
function alertTo(page) {
  const { announcement: text, wanted } = page.querySelector("[data-announcement]").dataset;
  if (announcement.textContent !== text) announcement.textContent = text;
  document.title = wanted === "0" ? title : `(${wanted}) ${title}`;
}

const isHeld = () => pause.checked || document.hidden || Date.now() - pointedAt < STILL_MS;

async function fetchRows() {
  [stale, urgent, fetchedAt] = [false, false, Date.now()];
  const response = await fetch(board.dataset.rows + location.search);
  if ([403, 404].includes(response.status)) return expire();
  if (response.ok) alertTo((undrawn = new DOMParser().parseFromString(await response.text(), "text/html")));
}

async function keepUp() {
  if (fetching || expired) return;
  const old = Date.now() - fetchedAt > Math.max(quietMs, board.querySelector("[data-ongoing]") ? INCIDENT_MS : REDRAW_MS);
  if (urgent || old || (stale && !isHeld())) {
    fetching = true;
    await fetchRows().catch(() => showLink("offline"));
    fetching = false;
  }
  if (undrawn && !isHeld()) {
    draw(undrawn);
    undrawn = null;
  }
  if (urgent) keepUp();
}

const socket = new Socket(board.dataset.socket, board.dataset.token, {
  changed(message) {
    [stale, urgent, quietMs] = [true, urgent || message.urgent, message.quiet * 1000];
    showLink("live");
    keepUp(); // a hidden tab's timers may run only once a minute
  },
  offline: () => showLink("offline"),
  final: expire,
});

board.addEventListener("pointermove", () => (pointedAt = Date.now()));
board.addEventListener("click", ({ target }) => {
  if (!target.dataset.tick) return;
  for (const box of board.querySelectorAll("[data-kind]")) box.checked = box.dataset.kind === target.dataset.tick;
});

document.addEventListener("written", () => {
  [urgent, pointedAt] = [true, 0];
  keepUp();
});

alertTo(board);
setInterval(keepUp, TICK_MS);

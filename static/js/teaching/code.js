// Fetches each code as the one before it runs out. Check-in stays open for as long as this goes on.

import { byId } from "../sitting/panels.js";

const RETRY_SECONDS = 3;
const form = byId("projected");

function show(state) {
  for (const part of form.querySelectorAll("[data-state]")) part.hidden = part.dataset.state !== state;
}

async function next() {
  let seconds = RETRY_SECONDS;
  try {
    const request = { method: "POST", body: new FormData(form), signal: AbortSignal.timeout(8000) };
    const code = await (await fetch(form.dataset.next, request)).json();
    if (!code.open) return show("closed");
    byId("code").src = code.image;
    byId("present").textContent = code.present;
    byId("here")?.setAttribute("href", code.url);
    show("open");
    ({ seconds } = code);
  } catch {
    show("offline");
  }
  setTimeout(next, seconds * 1000);
}

next();

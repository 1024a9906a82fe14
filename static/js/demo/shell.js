// The LMS's side of the shell in docs/gate-protocol.md. The server decides; this only shows what it decided.

const shell = JSON.parse(document.getElementById("shell").textContent);
const main = document.querySelector("main");
const [sameface, quiz, cover] = ["sameface", "quiz", "cover"].map((id) => document.getElementById(id));
const STALE_MS = 60_000;
let leasedAt = null;
let ended = false;

const quizState = () => quiz.contentDocument?.querySelector("[data-quiz]")?.dataset.quiz;

async function ask(url, fields) {
  const body = new URLSearchParams({ ...fields, csrfmiddlewaretoken: main.dataset.csrf });
  const { open } = await (await fetch(url, { method: "POST", body })).json();
  if (ended) return;
  cover.hidden = open;
  quiz.inert = !open;
  if (!open) return;
  leasedAt = Date.now();
  if (!quiz.src) quiz.src = shell.quiz;
  else if (quizState() === "shut") quiz.contentWindow.location.reload();
}

addEventListener("message", ({ origin, source, data }) => {
  if (origin !== shell.tool || source !== sameface.contentWindow || ended) return;
  if (data.subject === "sameface.layout") main.dataset.size = data.size;
  if (data.subject === "sameface.start") ask(shell.start, { JWT: data.jwt, lease: data.lease ?? "" });
  if (data.subject === "sameface.lease") ask(shell.lease, { lease: data.lease });
});

setInterval(() => {
  if (leasedAt && !ended && Date.now() - leasedAt > STALE_MS) ask(shell.lease, {});
}, 5000);

quiz.addEventListener("load", () => {
  if (quizState() !== "submitted") return;
  ended = true;
  sameface.contentWindow.postMessage({ subject: "sameface.end" }, shell.tool);
  sameface.src = shell.end;
  main.dataset.size = "full";
});

sameface.src = sameface.dataset.src;

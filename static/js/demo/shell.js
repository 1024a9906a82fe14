// The LMS's side of the shell in docs/gate-protocol.md. The server decides; this only shows what it decided.

const shell = JSON.parse(document.getElementById("shell").textContent);
const main = document.querySelector("main");
const [sameface, quiz, cover] = ["sameface", "quiz", "cover"].map((id) => document.getElementById(id));
const STALE_MS = 60_000;
/** LTI platform storage, for a frame that may keep no cookie. */
const kept = new Map();
let leasedAt = null;
let ended = false;

const quizState = () => quiz.contentDocument?.querySelector("[data-quiz]")?.dataset.quiz;

async function ask(url, fields) {
  const body = new URLSearchParams({ ...fields, csrfmiddlewaretoken: main.dataset.csrf });
  const answer = await fetch(url, { method: "POST", body }).then((response) => response.json(), () => null);
  // Not reaching the LMS proves nothing, so the page stays as it is. Only a start must get through.
  if (!answer && url === shell.start) setTimeout(() => ask(url, fields), 2000);
  if (ended || !answer) return;
  const { open } = answer;
  cover.hidden = open;
  quiz.inert = !open;
  if (!open) return;
  leasedAt = Date.now();
  if (!quiz.src) quiz.src = shell.quiz;
  else if (!quiz.contentDocument) quiz.src = shell.quiz; // the browser's own error page
  else if (quizState() === "shut") quiz.contentWindow.location.reload();
}

addEventListener("message", ({ origin, source, data }) => {
  if (origin !== shell.tool || source !== sameface.contentWindow) return;
  if (data.subject === "lti.put_data") kept.set(data.key, data.value);
  if (data.subject?.startsWith("lti.")) {
    const { subject, message_id, key } = data;
    source.postMessage({ subject: `${subject}.response`, message_id, key, value: kept.get(key) }, origin);
  }
  if (data.subject === "sameface.continue") location.assign(shell.course);
  if (ended) return;
  if (data.subject === "sameface.relaunch") sameface.src = sameface.dataset.src;
  if (data.subject === "sameface.layout") main.dataset.size = data.size;
  if (data.subject === "sameface.start") ask(shell.start, { JWT: data.jwt, lease: data.lease ?? "" });
  if (data.subject === "sameface.lease") ask(shell.lease, { lease: data.lease });
});

setInterval(() => {
  if (leasedAt && !ended && (Date.now() - leasedAt > STALE_MS || !quiz.contentDocument)) ask(shell.lease, {});
}, 5000);

quiz.addEventListener("load", () => {
  if (quizState() !== "submitted") return;
  ended = true;
  sameface.contentWindow.postMessage({ subject: "sameface.end" }, shell.tool);
  sameface.src = shell.end;
  main.dataset.size = "full";
});

sameface.src = sameface.dataset.src;

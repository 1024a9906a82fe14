// Saves an answer as it is ticked, and leaves the page only once the LMS has it.

const RETRY_MS = 1500;
const form = document.querySelector("form");
let saving = Promise.resolve();
let leaving = null;

async function save() {
  const send = () => fetch(location.href, { method: "POST", body: new URLSearchParams([...new FormData(form), ["stay", ""]]), signal: AbortSignal.timeout(10_000) });
  while (!(await send().then(({ status }) => status < 500, () => false))) {
    document.getElementById("unsaved").hidden = false;
    await new Promise((resolve) => setTimeout(resolve, RETRY_MS));
  }
  document.getElementById("unsaved").hidden = true;
}

form.addEventListener("change", () => (saving = saving.then(save)));
form.addEventListener("submit", async (event) => {
  if (leaving === "now") return;
  event.preventDefault();
  if (leaving) return;
  leaving = "soon";
  await (saving = saving.then(save));
  leaving = "now";
  form.requestSubmit(event.submitter);
});

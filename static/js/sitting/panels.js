// Every word is in the templates. Scripts only choose which parts show.

export const byId = (id) => document.getElementById(id);

/** Screen readers repeat a live region whenever it is written, even unchanged. */
export function write(element, text) {
  if (element.textContent !== text) element.textContent = text;
}

/** Shows one panel, and in it each `data-when` part whose condition holds. */
export function show(name, conditions = {}) {
  const moved = document.body.dataset.step !== name;
  document.body.dataset.step = name;
  for (const panel of document.querySelectorAll("[data-panel]")) panel.hidden = panel.dataset.panel !== name;
  const panel = document.querySelector(`[data-panel="${name}"]`);
  for (const part of panel.querySelectorAll("[data-when]")) part.hidden = !conditions[part.dataset.when];
  // A student who is writing to staff keeps their place.
  if (moved && !(document.hasFocus() && document.activeElement.id === "help-text")) [...panel.querySelectorAll("h1")].find((heading) => heading.offsetParent)?.focus({ preventScroll: true });
}

export function explainCamera(problem) {
  for (const help of document.querySelectorAll("[data-problem]")) help.hidden = help.dataset.problem !== problem;
}

/** A click on a `data-action` button calls the function of that name. */
export function bindActions(actions) {
  document.addEventListener("click", ({ target }) => actions[target.closest("[data-action]")?.dataset.action]?.());
}

const title = document.title;
const calls = { secondLook: "", message: "" };

/** In the tab's title, for a student whose quiz is in another tab. */
export function callAttention(reason, text) {
  calls[reason] = text;
  document.title = Object.values(calls).find(Boolean) ?? title;
}

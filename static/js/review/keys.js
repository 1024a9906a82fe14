// Single-key shortcuts. None decides a case, a ruling on an enrolment can be undone, and they can be switched off (WCAG 2.1.4).

const wanted = document.querySelector("#use-keys");
try {
  wanted.checked = localStorage.getItem("review-keys") !== "off";
  wanted.addEventListener("change", () => localStorage.setItem("review-keys", wanted.checked ? "on" : "off"));
} catch {
  // A framed page may be refused storage. The switch then lasts for this page.
}

const currentRow = () => document.activeElement.closest("[data-row]");

function step(by) {
  const rows = [...document.querySelectorAll("[data-row]")];
  const row = rows[Math.max(0, rows.indexOf(currentRow()) + by)];
  row?.querySelector("h3, a").focus({ preventScroll: true });
  row?.scrollIntoView({ block: "nearest" });
}

document.addEventListener("keydown", (event) => {
  const typing = event.target.matches("input:not([type=checkbox]), textarea, select");
  if (typing && event.key === "Escape") event.target.blur();
  if (!wanted?.checked || typing || event.ctrlKey || event.metaKey || event.altKey) return;
  const by = { j: 1, k: -1 }[event.key];
  const key = CSS.escape(event.key);
  const target = currentRow()?.querySelector(`[data-row-key="${key}"]`) ?? document.querySelector(`[data-key="${key}"]`);
  if (!by && !target) return;
  event.preventDefault();
  // A key that is held down, or pressed before the pictures are there, must not rule on what nobody has seen.
  if (!by && target.type === "submit" && (event.repeat || document.readyState !== "complete")) return;
  if (by) step(by);
  else target.click();
});

// Ticks every attempt at once, and says how many a decision would cover.

const ticks = document.getElementById("ticks");
if (ticks) {
  const boxes = [...document.getElementsByName("case")];
  const all = ticks.querySelector("input");
  const status = ticks.querySelector("[role=status]");
  const count = () => {
    const ticked = boxes.filter((box) => box.checked).length;
    all.checked = ticked === boxes.length;
    status.textContent = status.dataset.text.replace("{ticked}", ticked).replace("{all}", boxes.length);
  };
  all.addEventListener("change", () => boxes.forEach((box) => (box.checked = all.checked)));
  all.form.addEventListener("change", count);
  ticks.hidden = false;
  count();
}

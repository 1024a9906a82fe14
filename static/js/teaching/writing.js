// The board's two dialogs: a message to one student, and an announcement.

import { sendOnSubmit } from "../sending.js";

const [answer, announce, opener, sent] = ["answer", "announce", "announce-open", "sent"].map((id) => document.getElementById(id));
const [answering, announcing] = [answer, announce].map((dialog) => dialog.querySelector("form"));
/** By row, so that words for one student never go to another. */
const drafts = new Map();
let rowId = null;

/** After each redraw. */
export function followBoard() {
  opener.hidden = !document.querySelector("[data-part=exams] option");
  const row = document.getElementById(rowId);
  if (!answer.open || !row) return;
  const [thread, lines] = [answer.querySelector(".thread"), [...row.querySelectorAll(".thread li")]];
  for (const [place, line] of lines.entries()) {
    if (thread.children[place]) thread.children[place].className = line.className;
    else thread.appendChild(line.cloneNode(true)).scrollIntoView({ block: "nearest" });
  }
  answering.elements.read_to.value = lines.at(-1)?.dataset.id ?? 0;
  answering.elements.close.hidden = !row.querySelector(".thread .open");
}

function open(dialog) {
  dialog.querySelector("[role=alert]").textContent = "";
  sent.hidden = true;
  dialog.showModal();
}

document.addEventListener("click", ({ target }) => {
  if (target.closest("[data-cancel]")) target.closest("dialog").close();
  const button = target.closest("[data-answer]");
  if (!button) return;
  drafts.set(rowId, answering.elements.text.value);
  rowId = button.closest("tr").id;
  answering.elements.text.value = drafts.get(rowId) ?? "";
  answering.action = button.value;
  answer.querySelector("h2").textContent = button.dataset.answer;
  answer.querySelector(".thread").replaceChildren();
  open(answer);
  followBoard();
});

opener.addEventListener("click", () => {
  const { exam } = announcing.elements;
  const chosen = exam.value;
  exam.replaceChildren(...[...document.querySelectorAll("[data-part=exams] option")].map((option) => option.cloneNode(true)));
  if (exam.length > 1) exam.value = chosen; // none at first, so that the exam is chosen with care
  open(announce);
});

for (const form of [answering, announcing]) {
  sendOnSubmit(form, ({ said }) => {
    form.closest("dialog").close();
    Object.assign(sent, { textContent: said, hidden: false });
    document.dispatchEvent(new Event("written"));
  });
}

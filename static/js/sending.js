/** Posts a form of text without leaving the page. If that fails, the text stays and the form's alert says why. */
export function sendOnSubmit(form, onSent) {
  let sending = false;
  form.addEventListener("submit", async (event) => {
    event.preventDefault();
    if (sending) return;
    sending = true;
    const [alert, body] = [form.querySelector("[role=alert]"), new URLSearchParams(new FormData(form))];
    if (event.submitter?.name) body.set(event.submitter.name, "");
    try {
      const response = await fetch(form.action, { method: "POST", body, signal: AbortSignal.timeout(20_000) });
      const answer = await response.json();
      alert.textContent = response.ok ? "" : answer.said;
      if (response.ok) {
        form.elements.text.value = "";
        onSent(answer);
      }
    } catch {
      alert.textContent = form.dataset.failed;
    }
    sending = false;
  });
}

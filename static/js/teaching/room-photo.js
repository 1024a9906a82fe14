// Waits for a photo's labels, and then keeps them in step with the names that are typed.

for (const mark of document.querySelectorAll("[data-field]")) {
  const input = document.getElementById(mark.dataset.field);
  mark.addEventListener("click", () => input.focus());
  input.addEventListener("input", () => {
    mark.querySelector("tspan").textContent = input.value.slice(0, 16);
    for (const part of [mark, input.closest("li")]) part.classList.toggle("unknown", !input.value);
  });
}

async function wait() {
  const response = await fetch(location.href, { headers: { Accept: "application/json" } }).catch(() => null);
  const over = response && response.status < 500 && (!response.ok || (await response.json()).state !== "waiting");
  if (over) location.reload();
  else setTimeout(wait, 1000);
}

if (document.getElementById("waiting")) wait();

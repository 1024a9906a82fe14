const POLL_MS = 2000;

// Past a limit, say so before the upload rather than after it.
const form = document.querySelector("#upload");
form?.elements.photos.addEventListener("change", ({ target: input }) => {
  const bytes = [...input.files].reduce((sum, file) => sum + file.size, 0);
  const tooMuch = bytes > input.dataset.mostBytes || input.files.length > input.dataset.mostFiles;
  input.setCustomValidity(tooMuch ? input.dataset.tooMuch : "");
  input.reportValidity();
});
form?.addEventListener("submit", () => (document.querySelector("#uploading").hidden = false));

while (document.querySelector("#progress")) {
  await new Promise((resolve) => setTimeout(resolve, POLL_MS));
  const response = await fetch(location.href).catch(() => null);
  if (!response?.ok) continue;
  const page = new DOMParser().parseFromString(await response.text(), "text/html");
  if (!page.querySelector("#progress")) {
    location.reload();
    break;
  }
  for (const part of ["#progress", ".figures"]) document.querySelector(part).replaceWith(page.querySelector(part));
}

// Moves the link's secret from the address into the form, so that it stays out of the browser's history.

function takeSecret() {
  if (location.hash.length < 20) return; // the skip link's, or none
  document.querySelector("[name=code]").value = location.hash.slice(1);
  history.replaceState(null, "", location.pathname);
}

takeSecret();
addEventListener("hashchange", takeSecret);

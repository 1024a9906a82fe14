// Where the LMS names no time zone, tells Sameface the browser's, and draws the page again in it.

const { zone, url, reload } = document.querySelector("script[data-zone]").dataset;
const own = Intl.DateTimeFormat().resolvedOptions().timeZone;
const TOLD = `zone ${own}`;

if (own && own !== zone) {
  const body = new FormData(document.getElementById("language"));
  body.set("zone", own);
  const answer = await fetch(url, { method: "POST", body }).catch(() => null);
  // Once for each page, whatever becomes of the answer, and never over what somebody has begun to do.
  if (answer?.ok && reload !== undefined && history.state !== TOLD && document.activeElement === document.body) {
    history.replaceState(TOLD, "");
    location.reload();
  }
}

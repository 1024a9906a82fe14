// Canvas's quiz gets a tab of its own, and this one films behind it. Some devices stop the camera of a hidden tab, so
// the new tab first shows a page of ours, and goes on to the quiz only once the picture here is seen to keep moving.

const SAMPLE_MS = 500;
/** A device may film for a moment before it suspends a tab. */
const GRACE_MS = 2000;
const TRIAL_MS = 9000;
const CHANGES_NEEDED = 2;

const byId = (id) => document.getElementById(id);

function glimpse(video) {
  const [track] = video.srcObject?.getVideoTracks() ?? [];
  if (track?.readyState !== "live" || track.muted || video.paused || !video.videoWidth) return null;
  const context = Object.assign(document.createElement("canvas"), { width: 64, height: 48 }).getContext("2d");
  context.imageSmoothingEnabled = false;
  context.drawImage(video, 0, 0, 64, 48);
  return context.getImageData(0, 0, 64, 48).data.join();
}

/** A tab that was frozen wakes up past the deadline. */
async function keepsFilming(video) {
  const pause = (ms) => new Promise((resolve) => setTimeout(resolve, ms));
  const deadline = Date.now() + TRIAL_MS;
  let [last, changes] = [null, 0];
  await pause(GRACE_MS);
  while (Date.now() < deadline) {
    const picture = glimpse(video);
    if (picture && last && picture !== last && ++changes === CHANGES_NEEDED) return true;
    last = picture;
    await pause(SAMPLE_MS);
  }
  return false;
}

export function connect({ trialUrl }) {
  const warn = (event) => event.preventDefault();
  const remembered = `quiz opened ${location.pathname}`;
  let admission = null;

  function show(state) {
    for (const part of document.querySelectorAll("[data-canvas]")) part.hidden = part.dataset.canvas !== state;
    const open = state === "open";
    byId("canvas-code").value = open ? admission.code : "";
    byId("canvas-quiz").href = open ? admission.url : "#";
    byId("canvas-code-row").hidden = !admission?.code;
    byId("canvas-keep-open").hidden = !admission?.watched;
    if (open) sessionStorage.setItem(remembered, "yes");
  }

  async function tryHidden() {
    const tab = open(trialUrl);
    if (!tab) return show("blocked");
    // Somebody who comes straight back has tried nothing.
    let cameBack = false;
    const watching = new AbortController();
    document.addEventListener("visibilitychange", () => (cameBack ||= !document.hidden), { signal: watching.signal });
    show("trying");
    const filming = await keepsFilming(byId("video"));
    watching.abort();
    if (!admission) return;
    if (!filming) return show("stops");
    if (cameBack || tab.closed) {
      tab.close();
      return show("ready");
    }
    show("open");
    tab.opener = null;
    tab.location.replace(admission.url);
  }

  for (const button of document.querySelectorAll("[data-canvas-try]")) button.onclick = tryHidden;
  byId("canvas-anyway").onclick = () => {
    show("open");
    byId("canvas-quiz").focus();
  };
  byId("canvas-copy").onclick = async () => {
    byId("canvas-code").select();
    await navigator.clipboard.writeText(admission.code);
    byId("canvas-copied").textContent = byId("canvas-copied").dataset.text;
  };

  return {
    layout(sitting) {
      if (sitting) return;
      admission = null;
      removeEventListener("beforeunload", warn);
      show(null);
    },
    open(given) {
      const first = admission === null;
      admission = given;
      (given.watched ? addEventListener : removeEventListener)("beforeunload", warn);
      if (sessionStorage.getItem(remembered) || !given.watched) show("open");
      else if (first) show("ready");
    },
    renew() {},
  };
}

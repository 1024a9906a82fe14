// What a practice run showed of this computer: which `data-when` parts of the report apply.

import { SLOW_MS } from "./capture.js";
import { byId, write } from "./panels.js";

export function reportOn(camera, { roundTrips, causes }) {
  const { videoWidth, videoHeight } = camera.video;
  const typical = [...roundTrips].sort((a, b) => a - b)[Math.floor(roundTrips.length / 2)];
  const often = (...those) => causes.filter((cause) => those.includes(cause)).length >= 3;
  write(byId("report-camera"), `${camera.name} (${videoWidth}×${videoHeight})`.trim());
  const troubles = {
    camera: videoWidth * videoHeight < 640 * 480 || often("blurred", "too_far"),
    light: often("too_dark", "too_bright"),
    connection: typical > SLOW_MS / 2,
    browser: !navigator.wakeLock,
  };
  return Object.fromEntries(Object.entries(troubles).map(([part, poor]) => [`${part}-${poor ? "poor" : "good"}`, true]));
}

// Stands in for getUserMedia: stills of real people, who follow the page's prompts, with fresh noise and motion.
// A test steers it through `window.scriptedCamera`.
(settings) => {
  const camera = (window.scriptedCamera = { ...settings, starts: 0, tracks: [] });
  const canvas = Object.assign(document.createElement("canvas"), { width: 640, height: 480 });
  const noise = Object.assign(document.createElement("canvas"), { width: 900, height: 700 });
  const images = {};
  const drift = { x: 0, y: 0, turn: 0, zoom: 0 };
  const recording = [];
  const between = (low, high) => low + Math.random() * (high - low);

  async function prepare() {
    const context = noise.getContext("2d");
    const pixels = context.createImageData(noise.width, noise.height);
    const words = new Uint32Array(pixels.data.buffer);
    for (let at = 0; at < words.length; at++) words[at] = 0xff000000 | (Math.floor(between(0, 256)) * 0x010101);
    context.putImageData(pixels, 0, 0);
    for (const [name, base64] of Object.entries(camera.stills)) {
      images[name] = await createImageBitmap(new Blob([Uint8Array.from(atob(base64), (c) => c.charCodeAt(0))]));
    }
  }

  function draw() {
    const context = canvas.getContext("2d");
    const { prompt, screen, step } = document.body.dataset;
    const enrolling = step === "capture" && document.querySelector('[data-when="enrol"]')?.hidden === false;
    const still = (person, pose) => images[`${person} ${enrolling ? 1 : 2} ${pose}`];
    for (const key in drift) drift[key] = drift[key] * 0.8 + between(-0.5, 0.5);
    // With `loopSeconds`, the motion is recorded once and then played again and again, as by a virtual camera.
    const beat = Math.floor(Date.now() / 500) % (camera.loopSeconds * 2);
    if (camera.loopSeconds) Object.assign(drift, (recording[beat] ??= { ...drift }));
    context.reset();
    context.fillStyle = "#b9b4ac";
    context.fillRect(0, 0, 640, 480);
    if (camera.person && !camera.current?.empty) {
      context.translate(320 + drift.x * 8, 240 + drift.y * 6);
      context.rotate(drift.turn * 0.03);
      context.scale(1.1 + drift.zoom * 0.02, 1.1 + drift.zoom * 0.02);
      context.drawImage(still(camera.person, (camera.obeys && !camera.loopSeconds && prompt) || "centre"), -320, -240, 640, 480);
      context.resetTransform();
    }
    if (camera.beside) context.drawImage(still(camera.beside, "centre"), 90, 0, 204, 288, 0, 30, 170, 240);
    if (step === "card" && images.card) context.drawImage(images.card, 0, 0, 640, 480);
    if (screen === "dark") {
      context.fillStyle = "#0002";
      context.fillRect(0, 0, 640, 480);
    }
    if (camera.tracks.at(-1)?.black) {
      context.fillStyle = "#000";
      context.fillRect(0, 0, 640, 480);
    }
    context.globalAlpha = 0.03;
    context.drawImage(noise, -Math.floor(between(0, 260)), -Math.floor(between(0, 220)));
  }

  let prepared = null;
  if (!navigator.mediaDevices) return;
  // `devices` have a `label`, and may have an `error` or be `empty`. The first is the browser's default.
  const devices = () => camera.devices ?? [{ label: camera.label ?? "Scripted camera" }];
  navigator.mediaDevices.enumerateDevices = async () => devices().map(({ label }) => ({ kind: "videoinput", label, deviceId: label }));
  navigator.mediaDevices.getUserMedia = async ({ video }) => {
    const device = devices().find(({ label }) => label === video.deviceId?.exact) ?? devices()[0];
    if (camera.error ?? device.error) throw new DOMException("scripted", camera.error ?? device.error);
    camera.current = device;
    await (prepared ??= prepare());
    camera.starts += 1;
    const stream = canvas.captureStream(15); // without a rate, WebKit shows the first picture for ever
    const [track] = stream.getVideoTracks();
    Object.defineProperty(track, "label", { value: device.label });
    Object.defineProperty(track, "muted", { value: Boolean(camera.muted), writable: true });
    track.black = camera.black;
    camera.tracks.push(track);
    const film = () => {
      draw();
      if (track.readyState === "live") setTimeout(film, document.body.dataset.step === "sitting" && !document.body.dataset.prompt ? 400 : 130);
    };
    film();
    return stream;
  };
};

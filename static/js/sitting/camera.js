const PROBLEMS = { NotAllowedError: "denied", SecurityError: "denied", NotReadableError: "busy", AbortError: "busy" };

/** Enrolment and the check need detail. During the quiz, small frames score as well. */
export const LARGE = { side: 640, quality: 0.8 };
/** A dark picture compresses to almost nothing and loses the face, so it is encoded again, more finely. */
export const SMALL = { side: 320, quality: 0.6, dark: { bytes: 3800, quality: 0.85 } };

/** For a check on a slow line. */
export const MEDIUM = { side: 400, quality: 0.6 };
/** A face that is small in the picture needs all that the camera has. */
export const FULL = { ...SMALL, side: LARGE.side };

const REMEMBERED = "camera";

/** A frame that may keep no cookie may have no storage either. */
function stored(use) {
  try {
    return use(localStorage);
  } catch {
    return null;
  }
}

/** Firefox's `privacy.resistFingerprinting` answers with noise when a page reads a canvas. */
function readsScrambled() {
  const context = Object.assign(document.createElement("canvas"), { width: 16, height: 16 }).getContext("2d");
  context.fillStyle = "#808080";
  context.fillRect(0, 0, 16, 16);
  // Other browsers' defences change a few values by one or two, which does no harm.
  return context.getImageData(0, 0, 16, 16).data.filter((value, at) => at % 4 < 3 && Math.abs(value - 128) > 16).length > 200;
}

/** Chromium puts the same colour profile after the JFIF header of every frame: a twentieth of the upload. */
function withoutProfile(jpeg) {
  const view = new DataView(jpeg.buffer);
  const at = 4 + view.getUint16(4);
  if (view.getUint16(at) !== 0xffe2) return jpeg;
  const length = 2 + view.getUint16(at + 2);
  return jpeg.copyWithin(length, 0, at).subarray(length);
}

export class Camera {
  #track = null;
  #starting = null;
  #wanted;
  #canvas = document.createElement("canvas");

  constructor(video, lastUsed) {
    this.#wanted = stored((storage) => storage.getItem(REMEMBERED)) ?? lastUsed;
    this.video = video;
  }

  get on() {
    return this.#track?.readyState === "live";
  }

  get name() {
    return this.#track?.label.slice(0, 100) ?? "";
  }

  /** A camera that the browser has paused repeats its last picture, which must be a gap and not a frozen face. */
  get filming() {
    return this.on && !this.#track.muted && !this.video.paused && this.video.videoWidth > 0;
  }

  /** Each has a `label` and a `deviceId`. A browser names them only once one has been allowed. */
  async all() {
    const devices = (await navigator.mediaDevices?.enumerateDevices()) ?? [];
    return devices.filter(({ kind, label }) => kind === "videoinput" && label);
  }

  /** By name, since a device's id may change from one visit to the next. */
  choose(name) {
    this.#wanted = name;
    stored((storage) => storage.setItem(REMEMBERED, name));
    return this.start({ afresh: true });
  }

  /**
   * Resolves to null, or to the problem: "denied", "missing", "busy" or "scrambled".
   * A track that is muted or black does not mend itself, so `afresh` asks for a new one.
   */
  start({ afresh = false } = {}) {
    this.#starting ??= this.#start(afresh).finally(() => (this.#starting = null));
    return this.#starting;
  }

  async #start(afresh) {
    if (readsScrambled()) return "scrambled";
    try {
      if (afresh) this.#track?.stop();
      if (!this.on) await this.#openAny();
      // A muted track never begins to play, so this is not awaited for long.
      await Promise.race([this.video.play(), new Promise((resolve) => setTimeout(resolve, 1000))]);
      return null;
    } catch (error) {
      return PROBLEMS[error.name] ?? "missing";
    }
  }

  /** The chosen camera, or else the browser's default, or else any other that works. */
  async #openAny() {
    const chosen = async () => (await this.all()).find(({ label }) => label === this.#wanted);
    try {
      await this.#open(await chosen());
      if (this.name !== this.#wanted && (await chosen())) await this.#open(await chosen());
    } catch (error) {
      if (PROBLEMS[error.name] === "denied") throw error;
      for (const device of await this.all()) {
        if (await this.#open(device).then(() => true, () => false)) return;
      }
      throw error;
    }
  }

  async #open(device) {
    this.#track?.stop();
    const which = device ? { deviceId: { exact: device.deviceId } } : { facingMode: "user" };
    const video = { ...which, width: { ideal: 640 }, height: { ideal: 480 }, frameRate: { ideal: 15 } };
    this.video.srcObject = await navigator.mediaDevices.getUserMedia({ video });
    [this.#track] = this.video.srcObject.getVideoTracks();
  }

  stop() {
    this.#track?.stop();
    this.#starting?.then(() => this.#track?.stop());
  }

  /** Unmirrored, with about as many pixels as a 4:3 picture of that width. */
  frame({ side, quality, dark }) {
    const { videoWidth, videoHeight } = this.video;
    const scale = Math.min(1, Math.sqrt((side * side * 0.75) / (videoWidth * videoHeight)));
    this.#canvas.width = Math.round(videoWidth * scale);
    this.#canvas.height = Math.round(videoHeight * scale);
    const context = this.#canvas.getContext("2d");
    context.imageSmoothingQuality = "high";
    context.drawImage(this.video, 0, 0, this.#canvas.width, this.#canvas.height);
    const jpeg = this.#encode(quality);
    return withoutProfile(jpeg.length < dark?.bytes ? this.#encode(dark.quality) : jpeg);
  }

  #encode(quality) {
    // `toBlob` waits for an idle moment, which a hidden or busy tab may not have for seconds.
    const [, base64] = this.#canvas.toDataURL("image/jpeg", quality).split(",");
    return Uint8Array.from(atob(base64), (letter) => letter.charCodeAt(0));
  }
}

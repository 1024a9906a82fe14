const PROBLEMS = { NotAllowedError: "denied", SecurityError: "denied", NotReadableError: "busy", AbortError: "busy" };

/** Enrolment and the check need detail. During the quiz, small frames score as well. */
export const LARGE = { side: 640, quality: 0.8 };
/** A dark picture compresses to almost nothing and loses the face, so it is encoded again, more finely. */
export const SMALL = { side: 320, quality: 0.6, dark: { bytes: 3800, quality: 0.85 } };

/** A face that is small in the picture needs all that the camera has. */
export const FULL = { ...SMALL, side: LARGE.side };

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
  #canvas = document.createElement("canvas");

  constructor(video) {
    this.video = video;
  }

  get on() {
    return this.#track?.readyState === "live";
  }

  get name() {
    return this.#track?.label.slice(0, 200) ?? "";
  }

  /** A camera that the browser has paused repeats its last picture, which must be a gap and not a frozen face. */
  get filming() {
    return this.on && !this.#track.muted && !this.video.paused && this.video.videoWidth > 0;
  }

  /** Resolves to null, or to the problem: "denied", "missing" or "busy". */
  start() {
    this.#starting ??= this.#start().finally(() => (this.#starting = null));
    return this.#starting;
  }

  async #start() {
    try {
      if (!this.on) {
        const video = { facingMode: "user", width: { ideal: 640 }, height: { ideal: 480 }, frameRate: { ideal: 15 } };
        this.video.srcObject = await navigator.mediaDevices.getUserMedia({ video });
        [this.#track] = this.video.srcObject.getVideoTracks();
      }
      await this.video.play();
      return null;
    } catch (error) {
      return PROBLEMS[error.name] ?? "missing";
    }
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

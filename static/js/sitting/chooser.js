// Lets a student with several cameras pick one. The self-view is its preview.

import { byId } from "./panels.js";

export class Chooser {
  #select = byId("camera-choice");
  /** Shown until a camera has been opened, and so has a name. */
  #usual = this.#select.options[0];
  #wanted = false;

  constructor(camera, onChosen) {
    this.camera = camera;
    this.#select.onchange = async () => onChosen(await camera.choose(this.#select.value));
    navigator.mediaDevices?.addEventListener("devicechange", () => this.show(this.#wanted));
  }

  async show(wanted) {
    this.#wanted = wanted;
    const names = wanted ? (await this.camera.all()).map(({ label }) => label) : [];
    byId("chooser").hidden = !this.#wanted || names.length < 2;
    if (names.join() !== [...this.#select.options].slice(1).map(({ value }) => value).join() && names.length) {
      this.#select.replaceChildren(this.#usual, ...names.map((name) => new Option(name, name)));
    }
    if (document.activeElement !== this.#select) this.#select.value = this.camera.name;
  }
}

// Asks the server for pictures: one request in flight, and the newest wish wins.

import { Refusal, render, validate } from "./api.js";
import { requestFor } from "./files.js";
import { reducedText, stillText } from "./still.js";

/**
 * @typedef {import("./api.js").Frame} Frame
 * @typedef {import("./editor.js").Scene} Scene
 */

const DRAFT_MILLISECONDS = 50;
// Few sizes, so that the server finds its render targets again.
const DRAFT_SIDES = [160, 224, 320, 448, 640];
const IDLE_MILLISECONDS = 400;

export class Frames {
  /** @type {"draft" | "full" | null} */
  #wanted = null;
  /** @type {(() => Promise<void>)[]} */
  #chores = [];
  /** @type {import("./api.js").Size | null} of the last full frame; null while the scene is wrong */
  #size = null;
  #isBusy = false;
  #draftLevel = 2;
  #idleTimer = 0;

  /**
   * @param {import("./editor.js").Editor} editor
   * @param {import("./stage.js").Stage} stage
   * @param {import("./schema.js").Catalog} catalog
   */
  constructor(editor, stage, catalog) {
    this.editor = editor;
    this.stage = stage;
    this.catalog = catalog;
  }

  /** @param {"draft" | "full"} quality */
  request(quality) {
    this.#wanted = quality;
    this.stage.setBusy(true);
    void this.#work();
  }

  /**
   * A small picture of another scene, made when the user is not waiting.
   * @param {Scene} scene
   * @param {number} width
   */
  async thumbnail(scene, width) {
    /** @type {Frame} */
    const frame = await new Promise((resolve, reject) => {
      const make = async () => {
        const { output } = await validate(await requestFor(JSON.stringify(scene)));
        return render(await requestFor(reducedText(scene, output, width / output.width, this.catalog)));
      };
      this.#chores.push(() => make().then(resolve, reject));
      void this.#work();
    });
    return frame.image;
  }

  async #work(isIdle = false) {
    if (this.#isBusy) return;
    clearTimeout(this.#idleTimer);
    this.#isBusy = true;
    while (isIdle && !this.#wanted && this.#chores.length) await this.#chores.shift()?.();
    let quality = null;
    while (this.#wanted) {
      quality = this.#wanted;
      this.#wanted = null;
      await this.#draw(quality === "draft");
    }
    this.#isBusy = false;
    if (quality === "draft") return; // the drag is not over
    this.stage.setBusy(false);
    if (this.#chores.length) this.#idleTimer = window.setTimeout(() => this.#work(true), IDLE_MILLISECONDS);
  }

  /** @param {boolean} isDraft */
  async #draw(isDraft) {
    const { text, scene } = this.editor;
    try {
      if (isDraft && scene && this.#size) await this.#drawDraft(scene, this.#size);
      else await this.#drawFull(text, scene);
      this.editor.showErrors([]);
    } catch (error) {
      this.#size = null;
      // Errors of an older text would point at the wrong lines.
      if (text !== this.editor.text) return;
      this.editor.showErrors(error instanceof Refusal ? error.errors : []);
      this.stage.showFailure(error);
    }
  }

  /** @param {string} text @param {Scene | null} scene */
  async #drawFull(text, scene) {
    const still = scene ? stillText(text, scene) : text;
    if (still !== text) await validate(await requestFor(text));
    const frame = await render(await requestFor(still));
    this.#size = await this.stage.show(frame, scene ?? {}, false);
  }

  /** @param {Scene} scene @param {import("./api.js").Size} size */
  async #drawDraft(scene, size) {
    const factor = Math.min(DRAFT_SIDES[this.#draftLevel] / Math.max(size.width, size.height), 1);
    const frame = await render(await requestFor(reducedText(scene, size, factor, this.catalog)));
    // Each level has twice the pixels of the one before.
    if (frame.milliseconds > DRAFT_MILLISECONDS) this.#draftLevel = Math.max(this.#draftLevel - 1, 0);
    else if (frame.milliseconds < DRAFT_MILLISECONDS / 2)
      this.#draftLevel = Math.min(this.#draftLevel + 1, DRAFT_SIDES.length - 1);
    await this.stage.show(frame, scene, true);
  }
}

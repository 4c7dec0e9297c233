// Keeps the picture up with the text: one request in flight, and the newest wish wins.

import { Refusal } from "../client/api.js";
import { render, validate } from "../client/scenes.js";
import { isTraced } from "./lighting.js";
import { draftScene, firstPass, stillText } from "./still.js";

/**
 * @typedef {import("../base/json-text.js").Scene} Scene
 * @typedef {import("../client/files.js").Work} Work
 * @typedef {import("../client/scenes.js").Report} Report
 * @typedef {import("../client/scenes.js").Size} Size
 */

const TYPING_PAUSE_MILLISECONDS = 250;
const DRAFT_MILLISECONDS = 50;
// Few sizes, so that the server finds its render targets again.
const DRAFT_SIDES = [160, 224, 320, 448, 640];
const IDLE_MILLISECONDS = 400;

export class Frames {
  /** @type {string | null} a pass to look at in place of the scene's own */
  chosenPass = null;
  /** @type {(Size & {image: Blob}) | null} the scene's size and last full frame; null while it is wrong */
  full = null;
  /** @type {(report: Report) => void} hears how the server resolved a scene that has effects */
  onReport = () => {};
  /** @type {"draft" | "full" | null} */
  #wanted = null;
  /** @type {(() => Promise<void>)[]} */
  #chores = [];
  /** @type {(() => void)[]} */
  #waiters = [];
  /** @type {AbortController | undefined} of a traced frame, which takes too long for a newer wish to wait */
  #tracing;
  #isWorking = false;
  #draftLevel = 2;
  #idleTimer = 0;
  #typingTimer = 0;

  /**
   * @param {import("../editor/editor.js").Editor} editor
   * @param {import("./stage.js").Stage} stage
   * @param {import("../base/schema.js").Catalog} catalog
   */
  constructor(editor, stage, catalog) {
    this.editor = editor;
    this.stage = stage;
    this.catalog = catalog;
  }

  start() {
    this.editor.onChange((change) => {
      if (change !== "typing") return this.request(change === "dragging" ? "draft" : "full");
      this.stage.setBusy(true);
      clearTimeout(this.#typingTimer);
      this.#typingTimer = window.setTimeout(() => this.request("full"), TYPING_PAUSE_MILLISECONDS);
    });
  }

  get pass() {
    return this.chosenPass ?? firstPass(this.editor.scene ?? {});
  }

  /** @param {"draft" | "full"} quality */
  request(quality) {
    clearTimeout(this.#typingTimer);
    this.#typingTimer = 0;
    this.#wanted = quality;
    this.#tracing?.abort();
    this.stage.setBusy(true);
    void this.#work();
  }

  /** The full frame of the text as it stands, or null if that is wrong. */
  async current() {
    this.editor.endDrag();
    if (this.stage.isBusy) await new Promise((resume) => this.#waiters.push(() => resume(null)));
    return this.full;
  }

  /**
   * A small picture of an example, made when the user is not waiting.
   * @param {Scene} scene
   * @param {number} width
   * @returns {Promise<Blob>}
   */
  thumbnail(scene, width) {
    const make = async () => {
      const { output } = await validate({ text: JSON.stringify(scene), files: {} });
      const small = draftScene(scene, "color", output, width / output.width, this.catalog);
      return (await render({ text: JSON.stringify(small), files: {} })).image;
    };
    return new Promise((resolve, reject) => {
      this.#chores.push(() => make().then(resolve, reject));
      void this.#work();
    });
  }

  async #work(isIdle = false) {
    if (this.#isWorking) return;
    clearTimeout(this.#idleTimer);
    this.#isWorking = true;
    while (isIdle && !this.stage.isBusy && this.#chores.length) await this.#chores.shift()?.();
    let quality = null;
    while (this.#wanted) {
      quality = this.#wanted;
      this.#wanted = null;
      await this.#draw(quality === "draft");
    }
    this.#isWorking = false;
    if (quality === "full" && !this.#typingTimer) {
      this.stage.setBusy(false);
      for (const resume of this.#waiters.splice(0)) resume();
    }
    if (this.#chores.length) this.#idleTimer = window.setTimeout(() => this.#work(true), IDLE_MILLISECONDS);
  }

  /** @param {boolean} isDraft */
  async #draw(isDraft) {
    const { work, scene } = this.editor;
    try {
      if (isDraft && scene && this.full) await this.#drawDraft(work, scene, this.full);
      else await this.#drawFull(work, scene);
      this.editor.showErrors([]);
    } catch (error) {
      if (error instanceof DOMException && error.name === "AbortError") return;
      this.full = null;
      // Errors of an older text would point at the wrong lines.
      if (work.text !== this.editor.text) return;
      this.editor.showErrors(error instanceof Refusal ? error.errors : []);
      this.stage.showFailure(error);
    }
  }

  /** @param {Work} work @param {Scene | null} scene */
  async #drawFull(work, scene) {
    const { pass } = this;
    const text = scene ? stillText(work.text, scene, pass) : work.text;
    // What the still leaves out can be wrong too.
    const report = text !== work.text || scene?.effects?.length ? await validate(work) : null;
    if (report && work.text === this.editor.text) this.onReport(report);
    this.#tracing = isTraced(scene) && pass === "color" ? new AbortController() : undefined;
    if (this.#wanted) this.#tracing?.abort();
    const frame = await render({ ...work, text }, this.#tracing?.signal);
    const shownSize = await this.stage.show(frame, pass, false);
    // A fog map has its grid's size, which is not the scene's.
    this.full = { ...(report?.output ?? shownSize), image: frame.image };
  }

  /** @param {Work} work @param {Scene} scene @param {Size} size */
  async #drawDraft(work, scene, size) {
    const { pass } = this;
    const factor = Math.min(DRAFT_SIDES[this.#draftLevel] / Math.max(size.width, size.height), 1);
    const draft = draftScene(scene, pass, size, factor, this.catalog);
    const text = JSON.stringify({ ...draft, lighting: null, lighting_quality: null });
    const frame = await render({ ...work, text });
    // Each level has twice the pixels of the one before.
    if (frame.milliseconds > DRAFT_MILLISECONDS) this.#draftLevel = Math.max(this.#draftLevel - 1, 0);
    else if (frame.milliseconds < DRAFT_MILLISECONDS / 2)
      this.#draftLevel = Math.min(this.#draftLevel + 1, DRAFT_SIDES.length - 1);
    await this.stage.show(frame, pass, true);
  }
}

// The scene's text, which is the page's only state: every control reads it and edits it here.

import { element } from "./dom.js";
import { locate, pathOf } from "./json-text.js";

/**
 * @typedef {Record<string, any>} Scene
 * @typedef {"typing" | "dragging" | "done"} Change How the text changed; "dragging" means that more follows.
 */

// Laying out the text takes as long as drawing a small frame, so during a drag it follows only this often.
const LAYOUT_MILLISECONDS = 200;

/** @param {string} text @returns {Scene | null} null unless the text is a JSON object */
export function parseScene(text) {
  try {
    const scene = JSON.parse(text);
    return scene?.constructor === Object ? scene : null;
  } catch {
    return null;
  }
}

export class Editor {
  /** @type {Scene | null} */
  scene = null;
  /** @type {((change: Change) => void)[]} */
  #listeners = [];
  /** @type {(() => void)[]} */
  #errorErasers = [];
  #isTyping = true;
  /** @type {string | null} the text, while it is newer than what is shown */
  #unshown = null;
  #code;

  /** @param {HTMLElement} host */
  constructor(host) {
    this.#code = CodeMirror(
      host,
      /** @type {CodeMirror.EditorConfiguration} */ ({
        mode: "application/json",
        theme: "blitd",
        lineNumbers: true,
        lineWrapping: true,
        matchBrackets: true,
        autoCloseBrackets: true,
        screenReaderLabel: "Scene JSON",
        extraKeys: {
          Tab: "indentMore",
          "Shift-Tab": "indentLess",
          Esc: (code) => code.getInputField().blur(),
        },
      }),
    );
    this.#code.on("changes", () => {
      this.#unshown = null;
      if (this.#isTyping) this.#announce("typing");
    });
    // A wrapped line goes on under its own start.
    this.#code.on("renderLine", (_, line, node) => {
      const indent = `${CodeMirror.countColumn(line.text, null, 2) + 2}ch`;
      Object.assign(node.style, { textIndent: `-${indent}`, paddingLeft: `calc(${indent} + 4px)` });
    });
    new ResizeObserver(() => this.#code.refresh()).observe(host);
  }

  get text() {
    return this.#unshown ?? this.#code.getValue();
  }

  /** @param {(change: Change) => void} listener */
  onChange(listener) {
    this.#listeners.push(listener);
  }

  /**
   * Shows another scene. Undo brings the previous one back.
   * @param {string} text
   */
  load(text) {
    const isFirst = this.text === "";
    this.#write(() => this.#code.setValue(text.replace(/^\uFEFF/, "")));
    if (isFirst) this.#code.clearHistory();
    this.#announce("done");
  }

  /**
   * Rewrites the text, unless it is broken.
   * @param {(text: string, scene: Scene) => string} rewrite
   * @param {Change} change
   */
  edit(rewrite, change = "done") {
    if (!this.scene) return;
    const isDue = this.#unshown !== null;
    this.#unshown = rewrite(this.text, this.scene);
    if (change !== "dragging") this.#catchUp();
    else if (!isDue) setTimeout(() => this.#catchUp(), LAYOUT_MILLISECONDS);
    if (change === "done") this.#code.changeGeneration(true);
    this.#announce(change);
  }

  #catchUp() {
    const [before, after] = [this.#code.getValue(), this.text];
    this.#unshown = null;
    // Replacing only what differs keeps the cursor and the scroll position.
    const shorter = Math.min(before.length, after.length);
    let head = 0;
    while (head < shorter && before[head] === after[head]) head++;
    let tail = 0;
    while (head + tail < shorter && before.at(-1 - tail) === after.at(-1 - tail)) tail++;
    const [from, to] = [head, before.length - tail].map((offset) => this.#code.posFromIndex(offset));
    // Edits whose origin starts with "*" merge into one step of undo.
    if (after !== before)
      this.#write(() =>
        this.#code.replaceRange(after.slice(head, after.length - tail), from, to, "*control"),
      );
  }

  /**
   * Puts the cursor on a value.
   * @param {import("./json-text.js").Path} path
   */
  reveal(path) {
    if (!this.scene) return;
    this.#code.refresh();
    this.#code.focus();
    this.#code.setCursor(this.#code.posFromIndex(locate(this.text, path).start));
  }

  /**
   * Shows each error under its line, in place of the earlier ones.
   * @param {import("./api.js").SceneError[]} errors
   */
  showErrors(errors) {
    if (errors.length) this.#catchUp();
    this.#code.operation(() => {
      for (const erase of this.#errorErasers) erase();
      this.#errorErasers = errors.map((error) => this.#showError(error));
    });
  }

  /** @param {import("./api.js").SceneError} error @returns {() => void} what erases it */
  #showError({ pointer, line = 1, column = 1, message }) {
    let from = { line: line - 1, ch: column - 1 };
    let to = { line: line - 1, ch: column };
    if (pointer !== undefined && this.scene) {
      const { start, end } = locate(this.text, pathOf(pointer));
      [from, to] = [this.#code.posFromIndex(start), this.#code.posFromIndex(end)];
    }
    const handle = this.#code.addLineClass(from.line, "wrap", "has-error");
    const mark = this.#code.markText(from, to, { className: "error-mark" });
    const note = element("div", { className: "error-note" }, message);
    const widget = this.#code.addLineWidget(from.line, note, { noHScroll: true, coverGutter: true });
    return () => {
      this.#code.removeLineClass(handle, "wrap", "has-error");
      mark.clear();
      widget.clear();
    };
  }

  /** @param {() => void} write */
  #write(write) {
    this.#isTyping = false;
    write();
    this.#isTyping = true;
  }

  /** @param {Change} change */
  #announce(change) {
    this.scene = parseScene(this.text);
    for (const listener of this.#listeners) listener(change);
  }
}

// The scene's effects as cards: add, reorder, toggle, remove and adjust.

import { settingRow, toggle } from "./controls.js";
import { element, find, iconButton, titleOf } from "./dom.js";
import { removeValue, setValue, swapWithNext } from "./json-text.js";
import { settingsOf } from "./schema.js";
import { showTab } from "./tabs.js";

const FOCUSABLE = "input, select, button, summary";

/**
 * A first value for the keys of effects that cannot do without.
 * @type {Record<string, object>}
 */
const STARTERS = {
  color_grade: { saturation: 1.2 },
  fog_of_war: { bounds: { min: [-10, -10], max: [10, 10] }, viewers: [{ position: [0, 0], radius: 4 }] },
  overlay: { color: "#ff8a4c", opacity: 0.25 },
  shader: { source: "vec4 effect(vec4 color, vec2 uv) { return color.bgra; }" },
};

export class EffectsPanel {
  #list = find("effects", HTMLElement);
  /** @type {boolean[]} by place in the stack */
  #isFolded = [];
  #shown = "";

  /** @param {import("./editor.js").Editor} editor @param {import("./schema.js").Catalog} catalog */
  constructor(editor, catalog) {
    this.editor = editor;
    this.catalog = catalog;
    const menu = find("add-effect", HTMLSelectElement);
    for (const [type, { help }] of catalog)
      menu.append(element("option", { value: type, title: help }, titleOf(type)));
    menu.onchange = () => {
      const effect = { type: menu.value, ...STARTERS[menu.value] };
      editor.edit((text, scene) => setValue(text, ["effects", scene.effects?.length ?? 0], effect));
      menu.value = "";
      this.#list.lastElementChild?.scrollIntoView({ block: "nearest" });
    };
    editor.onChange((change) => {
      menu.disabled = this.#list.inert = !editor.scene;
      // Rebuilding under a drag would take the slider from under the pointer.
      if (editor.scene && change !== "dragging") this.#show(editor.scene.effects);
    });
  }

  /** @param {unknown} effects */
  #show(effects) {
    const stack = Array.isArray(effects) ? effects : [];
    if (JSON.stringify(stack) === this.#shown) return;
    this.#shown = JSON.stringify(stack);
    const controls = () => /** @type {HTMLElement[]} */ ([...this.#list.querySelectorAll(FOCUSABLE)]);
    const focused = controls().findIndex((control) => control === document.activeElement);
    this.#isFolded.length = stack.length;
    this.#list.replaceChildren(
      ...stack.map((effect, index) => this.#card(effect ?? {}, index, stack.length)),
    );
    controls()[focused]?.focus({ preventScroll: true });
  }

  /** @param {Record<string, unknown>} effect @param {number} index @param {number} count */
  #card(effect, index, count) {
    const title = titleOf(String(effect.type ?? "no type"));
    const help = this.catalog.get(String(effect.type))?.help ?? "";
    const enabled = toggle(effect.enabled !== false, (on) =>
      this.#set(index, "enabled", on ? undefined : false),
    );
    enabled.ariaLabel = `Enable ${title}`;
    const earlier = iconButton("up", "Apply earlier", () => this.#swap(index - 1));
    const later = iconButton("down", "Apply later", () => this.#swap(index));
    earlier.disabled = index === 0;
    later.disabled = index === count - 1;
    const remove = iconButton("close", `Remove ${title}`, () => {
      this.#isFolded.splice(index, 1);
      this.editor.edit((text) => removeValue(text, ["effects", index]));
    });
    const rows = settingsOf(this.catalog, effect).map((setting) =>
      settingRow(
        setting,
        effect[setting.key],
        (value, change) => this.#set(index, setting.key, value, change),
        () => {
          showTab("scene");
          this.editor.reveal(["effects", index, setting.key]);
        },
      ),
    );
    const card = element(
      "details",
      { className: enabled.checked ? "effect" : "effect off", open: !this.#isFolded[index] },
      element("summary", { title: help }, enabled, element("h3", {}, title), earlier, later, remove),
      ...rows,
    );
    card.ontoggle = () => (this.#isFolded[index] = !card.open);
    return card;
  }

  /**
   * @param {number} index
   * @param {string} key
   * @param {unknown} value
   * @param {import("./editor.js").Change} [change]
   */
  #set(index, key, value, change) {
    const path = ["effects", index, key];
    this.editor.edit((text, { effects }) => {
      // A new mode refuses the keys that only the old one took.
      const kept = settingsOf(this.catalog, { ...effects[index], [key]: value });
      for (const setting of settingsOf(this.catalog, effects[index]))
        if (!kept.includes(setting)) text = removeValue(text, ["effects", index, setting.key]);
      return value === undefined ? removeValue(text, path) : setValue(text, path, value);
    }, change);
  }

  /** @param {number} index */
  #swap(index) {
    this.#isFolded.splice(index, 2, this.#isFolded[index + 1], this.#isFolded[index]);
    this.editor.edit((text) => swapWithNext(text, ["effects"], index));
  }
}

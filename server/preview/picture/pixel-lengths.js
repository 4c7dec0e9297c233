// Scales what a scene measures in output pixels, with its defaults and its animations.

import { itemsOf, pointerOf, valueAt } from "../base/json-text.js";
import { objectsIn } from "../base/objects.js";
import { settingsOf } from "../base/schema.js";

/**
 * @typedef {import("../base/json-text.js").Path} Path
 * @typedef {Partial<import("../base/schema.js").Setting> & {key: string}} Length
 */

// The schema gives these no unit, since obstacles have the same shapes in metres.
const SHAPE_LENGTHS = ["center", "radius", "min", "max", "corner_radius", "points", "width"].map((key) => ({
  key,
}));
// A label's parts with lengths of their own. Each may be written as the bare value of one key.
const LABEL_PARTS = [
  { key: "bar", table: "label_bar", shorthand: "value" },
  { key: "leader", table: "label_leader", shorthand: "color" },
  { key: "outline", table: "text_outline", shorthand: "color" },
];

/**
 * @param {any} value a number, or lists of them
 * @param {number} factor
 * @param {Length} length
 * @returns {any}
 */
function scaled(value, factor, length) {
  if (Array.isArray(value)) return value.map((item) => scaled(item, factor, length));
  if (typeof value !== "number") return value;
  const { kind, minimum = -Infinity, maximum = Infinity } = length;
  return Math.min(
    Math.max(kind === "integer" ? Math.round(value * factor) : value * factor, minimum),
    maximum,
  );
}

/** @param {import("../base/schema.js").Setting[]} settings */
function inPixels(settings) {
  return settings.filter(({ unit }) => unit === "pixels");
}

/**
 * @param {import("../base/json-text.js").Scene} scene a valid one, which is changed
 * @param {number} factor
 * @param {import("../base/schema.js").Catalog} catalog
 */
export function scalePixelLengths(scene, factor, catalog) {
  /** @param {Path} path of an object, which may be absent @param {Length[]} lengths */
  function scale(path, lengths) {
    const owner = valueAt(scene, path);
    for (const length of owner && typeof owner === "object" ? lengths : []) {
      const value = owner[length.key] ?? (length.fallback || undefined);
      owner[length.key] = scaled(value, factor, length);
      for (const { target, keys } of itemsOf(scene.animations))
        if (`${target}/`.startsWith(`${pointerOf([...path, length.key])}/`))
          for (const step of keys) step[1] = scaled(step[1], factor, length);
    }
  }
  const lengthsOf = (/** @type {string} */ table) => inPixels(catalog.tables[table] ?? []);

  for (const [index, effect] of itemsOf(scene.effects).entries()) {
    const path = ["effects", index];
    scale(path, inPixels(settingsOf(catalog, effect)));
    scale([...path, "rect"], SHAPE_LENGTHS);
    scale([...path, "mask"], [{ key: "feather" }]);
    for (const place of itemsOf(effect.mask?.shapes).keys())
      scale([...path, "mask", "shapes", place], SHAPE_LENGTHS);
  }
  for (const [index, label] of itemsOf(scene.labels).entries()) {
    const applying = lengthsOf("label").filter(({ key }) => key !== "font_size" || label.text !== undefined);
    scale(["labels", index], applying);
    for (const { key, table, shorthand } of LABEL_PARTS) {
      const part = label[key] ?? null;
      if (typeof part !== "object" || Array.isArray(part)) label[key] = { [shorthand]: part };
      scale(["labels", index, key], lengthsOf(table));
    }
  }
  for (const { path } of objectsIn(scene.objects)) scale([...path, "line"], lengthsOf("line"));
}

// Turns a scene into the request for one picture of it, whole or reduced.

import { removeValue, setValue } from "./json-text.js";
import { settingsOf } from "./schema.js";

/** @typedef {import("./editor.js").Scene} Scene */

const SHAPE_LENGTHS = ["center", "radius", "min", "max", "corner_radius", "points", "width"];

/**
 * The pass that the preview shows: of a list, the first.
 * @param {Scene} scene
 */
export function shownPass(scene) {
  return String([scene.output?.pass].flat()[0] ?? "color").toLowerCase();
}

/**
 * The scene without what would make the reply an animation or an archive.
 * @param {string} text
 * @param {Scene} scene
 */
export function stillText(text, scene) {
  const still = removeValue(text, ["sequence"]);
  return Array.isArray(scene.output?.pass) ? setValue(still, ["output", "pass"], shownPass(scene)) : still;
}

/** @param {any} value a number, or lists and objects of them @param {number} factor @returns {any} */
function times(value, factor) {
  if (typeof value === "number") return value * factor;
  if (Array.isArray(value)) return value.map((item) => times(item, factor));
  if (value?.constructor !== Object) return value;
  return Object.fromEntries(Object.entries(value).map(([key, item]) => [key, times(item, factor)]));
}

/**
 * Scales what an effect measures in pixels, defaults and animations included.
 * @param {Scene} scene
 * @param {number} index
 * @param {import("./schema.js").Setting[]} settings
 * @param {number} factor
 */
function scaleEffect(scene, index, settings, factor) {
  const effect = scene.effects[index];
  /** @param {any} owner @param {string} pointer @param {string} key @param {unknown} [fallback] */
  const scale = (owner, pointer, key, fallback, minimum = -Infinity, isInteger = false) => {
    /** @param {unknown} value */
    const scaled = (value) => {
      const result = times(value, factor);
      return typeof result === "number" ? Math.max(isInteger ? Math.round(result) : result, minimum) : result;
    };
    owner[key] = scaled(owner[key] ?? fallback);
    const target = `/effects/${index}${pointer}/${key}/`;
    for (const animation of scene.animations ?? [])
      if (`${animation.target}/`.startsWith(target))
        for (const step of animation.keys) step[1] = scaled(step[1]);
  };
  for (const { key, unit, fallback, minimum, kind } of settings)
    if (unit === "pixels") scale(effect, "", key, fallback, minimum, kind === "integer");
  for (const corner of effect.rect ? ["min", "max"] : []) scale(effect.rect, "/rect", corner);
  if (!effect.mask) return;
  scale(effect.mask, "/mask", "feather");
  for (const [place, shape] of (effect.mask.shapes ?? []).entries())
    for (const key of SHAPE_LENGTHS) scale(shape, `/mask/shapes/${place}`, key);
}

/**
 * A valid scene at a fraction of its size, looking as much like the whole as it can.
 * @param {Scene} original
 * @param {import("./api.js").Size} size its whole size
 * @param {number} factor
 * @param {import("./schema.js").Catalog} catalog
 */
export function reducedText(original, size, factor, catalog) {
  const scene = structuredClone(original);
  delete scene.sequence;
  const [width, height] = [size.width, size.height].map((side) => Math.max(Math.round(side * factor), 1));
  scene.output = { ...scene.output, width, height, pass: shownPass(scene), compression: null };
  // Where triangles are smaller than pixels, multisampling costs a third of the frame.
  if (String(scene.output.antialias).toLowerCase() !== "none") scene.output.antialias = "fxaa";

  // These default to the output's pixels, and must keep meaning the whole frame's.
  const intrinsics = scene.camera?.intrinsics;
  if (intrinsics && !intrinsics.width && !scene.background?.image) Object.assign(intrinsics, size);
  for (const [index, effect] of (scene.effects ?? []).entries()) {
    const type = String(effect.type).toLowerCase();
    if (type === "fog_of_war" && !effect.map && !scene.objects?.length)
      effect.bounds ??= { min: [0, 0], max: [size.width, size.height] };
    scaleEffect(scene, index, settingsOf(catalog, effect), factor);
  }
  return JSON.stringify(scene);
}

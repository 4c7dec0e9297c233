// Turns a scene into the request for one picture of it: whole, at another size, or as a draft.

import { removeValue, setValue } from "../base/json-text.js";
import { scalePixelLengths } from "./pixel-lengths.js";

/** @typedef {import("../base/json-text.js").Scene} Scene */

const PICTURE_PASSES = ["color", "depth", "normal", "id", "fog_map"];
// The keys of `output` that belong to one pass. Without it, the server refuses them or warns.
const KEYS_OF_PASS = { color: ["format", "quality"], depth: ["depth_format", "depth_scale"] };

/** @param {Scene} scene */
function passesOf(scene) {
  return [scene.output?.pass ?? "color"].flat().map((pass) => String(pass).toLowerCase());
}

/**
 * The first of the scene's passes that is a picture.
 * @param {Scene} scene
 */
export function firstPass(scene) {
  return passesOf(scene).find((pass) => PICTURE_PASSES.includes(pass)) ?? "color";
}

/**
 * The scene with this pass alone.
 * @param {string} text
 * @param {Scene} scene
 * @param {string} pass
 */
export function passText(text, scene, pass) {
  if (!Array.isArray(scene.output?.pass) && passesOf(scene)[0] === pass) return text;
  const dropped = Object.entries(KEYS_OF_PASS).flatMap(([owner, keys]) => (owner === pass ? [] : keys));
  return dropped.reduce(
    (rest, key) => removeValue(rest, ["output", key]),
    setValue(text, ["output", "pass"], pass),
  );
}

/**
 * The scene without what would make the reply an animation or an archive.
 * @param {string} text
 * @param {Scene} scene
 * @param {string} pass
 */
export function stillText(text, scene, pass) {
  return removeValue(passText(text, scene, pass), ["sequence"]);
}

/**
 * A valid scene at another size, looking as much like the whole as it can.
 * @param {Scene} original
 * @param {string} pass
 * @param {import("../client/scenes.js").Size} size its whole size
 * @param {number} factor
 * @param {import("../base/schema.js").Catalog} catalog
 */
export function scaledScene(original, pass, size, factor, catalog) {
  /** @type {Scene} */
  const scene = JSON.parse(stillText(JSON.stringify(original), original, pass));
  const [width, height] = [size.width, size.height].map((side) => Math.max(Math.round(side * factor), 1));
  scene.output = { ...scene.output, width, height };

  // These default to the output's pixels, and must keep meaning the whole frame's.
  const intrinsics = scene.camera?.intrinsics;
  if (intrinsics && !intrinsics.width && !scene.background?.image)
    Object.assign(intrinsics, { width: size.width, height: size.height });
  for (const effect of scene.objects?.length ? [] : (scene.effects ?? []))
    if (String(effect.type).toLowerCase() === "fog_of_war" && !effect.map && !effect.uvtt)
      effect.bounds ??= { min: [0, 0], max: [size.width, size.height] };
  scalePixelLengths(scene, factor, catalog);
  return scene;
}

/**
 * A scaled scene that is quick to draw.
 * @type {typeof scaledScene}
 */
export function draftScene(original, pass, size, factor, catalog) {
  const scene = scaledScene(original, pass, size, factor, catalog);
  delete scene.output.compression;
  // Where triangles are smaller than pixels, multisampling costs a third of the frame.
  if (String(scene.output.antialias).toLowerCase() !== "none") scene.output.antialias = "fxaa";
  return scene;
}

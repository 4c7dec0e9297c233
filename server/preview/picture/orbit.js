// A camera as an orbit around its target: read from the server's resolved one, moved, and written back.

import { animationOf } from "../base/animations.js";
import { pruneValue, removeValue, setValue } from "../base/json-text.js";

/**
 * @typedef {{target: number[], azimuth: number, elevation: number, distance: number, fov: number,
 *   viewHeight?: number, shadowMargin?: number}} Orbit
 *   Angles are in radians. Only an orthographic camera has a `viewHeight`.
 */

const RADIANS = Math.PI / 180;
const RADIANS_PER_PIXEL = 0.4 * RADIANS;
const STEEPEST = 89.5 * RADIANS;
// Keys that a dragged pose replaces.
const OTHER_POSES = ["rvec", "tvec", "world_up", "from_model", "up", "framing", "margin"];
export const POSE_KEYS = ["position", "orbit", "target", "projection", "view_height", ...OTHER_POSES];
// Beside the pose, a drag writes down what the camera had from its model or from framing the objects.
const DRAGGED_KEYS = [...POSE_KEYS, "fov", "shadow_margin"];

/**
 * The keys of the camera that dragging may change.
 * @param {import("../base/json-text.js").Scene} scene
 */
export function poseOf(scene) {
  return Object.fromEntries(Object.entries(scene.camera ?? {}).filter(([key]) => DRAGGED_KEYS.includes(key)));
}

/** @param {string} text @param {Record<string, unknown>} pose what poseOf() gave */
export function writePose(text, pose) {
  const current = poseOf(JSON.parse(text));
  for (const [key, value] of Object.entries(pose))
    if (JSON.stringify(value) !== JSON.stringify(current[key])) text = setValue(text, ["camera", key], value);
  return DRAGGED_KEYS.reduce((rest, key) => (key in pose ? rest : pruneValue(rest, ["camera", key])), text);
}

/** @param {import("../client/scenes.js").Camera} camera @returns {Orbit} */
export function orbitOf(camera) {
  const { position, target, up, fov = 45, view_height: viewHeight, shadow_margin: shadowMargin } = camera;
  const [x, y, z] = position.map((value, axis) => value - target[axis]);
  const distance = Math.hypot(x, y, z);
  const elevation = Math.asin(y / distance);
  // From straight above or below, only `up` tells which way the picture is turned.
  const azimuth = Math.abs(elevation) > STEEPEST ? Math.atan2(-y * up[0], -y * up[2]) : Math.atan2(x, z);
  return { target, azimuth, elevation, distance, fov: fov * RADIANS, viewHeight, shadowMargin };
}

/**
 * The camera's right, up and backward directions.
 * @param {Orbit} orbit
 */
function axesOf({ azimuth, elevation }) {
  const [sinA, cosA, sinE, cosE] = [
    Math.sin(azimuth),
    Math.cos(azimuth),
    Math.sin(elevation),
    Math.cos(elevation),
  ];
  return {
    right: [cosA, 0, -sinA],
    up: [-sinA * sinE, cosE, -cosA * sinE],
    back: [sinA * cosE, sinE, cosA * cosE],
  };
}

/**
 * @param {Orbit} orbit
 * @param {import("./gestures.js").Motion} motion
 * @param {number} pictureHeight on screen, so that what is panned stays under the pointer
 * @returns {Orbit}
 */
export function moved(orbit, { orbit: turn = [0, 0], pan = [0, 0], zoom = 1 }, pictureHeight) {
  const { right, up } = axesOf(orbit);
  const metresPerPixel = (orbit.viewHeight ?? 2 * orbit.distance * Math.tan(orbit.fov / 2)) / pictureHeight;
  return {
    ...orbit,
    target: orbit.target.map(
      (value, axis) => value + (up[axis] * pan[1] - right[axis] * pan[0]) * metresPerPixel,
    ),
    azimuth: orbit.azimuth - turn[0] * RADIANS_PER_PIXEL,
    elevation: Math.min(Math.max(orbit.elevation + turn[1] * RADIANS_PER_PIXEL, -STEEPEST), STEEPEST),
    distance: orbit.viewHeight ? orbit.distance : orbit.distance * zoom,
    viewHeight: orbit.viewHeight && orbit.viewHeight * zoom,
  };
}

/**
 * Writes the orbit in the form that the scene uses: `position` if it has one, else `orbit`.
 * What an animation sets is left as it is.
 * @param {string} text
 * @param {import("../base/json-text.js").Scene} scene
 * @param {Orbit} orbit
 */
export function writeOrbit(text, scene, orbit) {
  const decimals = Math.min(Math.max(3 - Math.floor(Math.log10(orbit.viewHeight ?? orbit.distance)), 0), 12);
  const length = (/** @type {number} */ metres) => Number(metres.toFixed(decimals));
  const degrees = (/** @type {number} */ angle) =>
    Number((Math.atan2(Math.sin(angle), Math.cos(angle)) / RADIANS).toFixed(1));
  const isAnimated = (/** @type {string[]} */ path) => animationOf(scene, ["camera", ...path]) >= 0;
  /** @param {string[]} path @param {unknown} value */
  const set = (path, value) => isAnimated(path) || (text = setValue(text, ["camera", ...path], value));
  if (OTHER_POSES.some((key) => isAnimated([key]))) return text;

  if (scene.camera?.position || isAnimated(["position"])) {
    const { back } = axesOf(orbit);
    set(
      ["position"],
      orbit.target.map((value, axis) => length(value + back[axis] * orbit.distance)),
    );
  } else {
    set(["orbit", "azimuth"], degrees(orbit.azimuth));
    set(["orbit", "elevation"], degrees(orbit.elevation));
    set(["orbit", "distance"], length(orbit.distance));
  }
  set(["target"], orbit.target.map(length));
  if (orbit.viewHeight) {
    set(["projection"], "orthographic");
    set(["view_height"], length(orbit.viewHeight));
  } else if (scene.camera?.from_model !== undefined) {
    set(["fov"], degrees(orbit.fov));
  }
  if (orbit.shadowMargin !== undefined && typeof scene.camera?.shadow_margin !== "number")
    set(["shadow_margin"], orbit.shadowMargin);
  const replaced = OTHER_POSES.filter((key) => scene.camera?.[key] !== undefined);
  return replaced.reduce((rest, key) => removeValue(rest, ["camera", key]), text);
}

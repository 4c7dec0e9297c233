// What the server does with a scene and its files.

import { call } from "./api.js";
import { contentOf, partsOf } from "./files.js";

/**
 * @typedef {import("./files.js").Work} Work
 * @typedef {{image: Blob, stages: [string, number][], warnings: string, milliseconds: number}} Frame
 * @typedef {[number, number, number]} Vector
 * @typedef {{position: Vector, target: Vector, up: Vector, far: number, fov?: number,
 *   view_height?: number, shadow_margin?: number}} Camera
 * @typedef {{width: number, height: number}} Size
 * @typedef {{camera: Camera, output: Size, warnings: string,
 *   effect_defaults?: Record<string, number>[]}} Report
 */

/** @param {Work} work */
async function bodyOf(work) {
  const parts = partsOf(work);
  if (parts.length === 0) return work.text;
  const form = new FormData();
  form.append("scene", new Blob([work.text], { type: "application/json" }));
  for (const [path, url] of parts) {
    const content = await contentOf(url);
    if (content) form.append(path, content, path); // else the server says what lacks it
  }
  return form;
}

/**
 * The server percent-encodes bytes outside ASCII, but not "%" itself, and may cut a character short.
 * @param {Response} response
 */
function warningsOf(response) {
  return (response.headers.get("Blitd-Warning") ?? "").replace(/(%[89A-F][\dA-F])+/g, (run) =>
    new TextDecoder().decode(Uint8Array.from(run.split("%").slice(1), (byte) => parseInt(byte, 16))),
  );
}

/** @param {Work} work @param {AbortSignal} [signal] @returns {Promise<Frame>} */
export async function render(work, signal) {
  const body = await bodyOf(work);
  const started = performance.now();
  const response = await call("v1/render", body, signal);
  const timing = response.headers.get("Server-Timing") ?? "";
  return {
    image: await response.blob(),
    stages: Array.from(timing.matchAll(/(\w+);dur=([\d.]+)/g), ([, name, time]) => [name, Number(time)]),
    warnings: warningsOf(response),
    milliseconds: performance.now() - started,
  };
}

/** @param {Work} work @returns {Promise<Report>} */
export async function validate(work) {
  const response = await call("v1/validate", await bodyOf(work));
  return { ...(await response.json()), warnings: warningsOf(response) };
}

/** @param {Work} work whose text is `{"model": ...}` @returns {Promise<import("./models.js").Inventory>} */
export async function inspect(work) {
  return (await call("v1/inspect", await bodyOf(work))).json();
}

// Files that travel with a request: the examples' assets, and dropped files that the server does not keep.

import { call } from "./api.js";

export const EXAMPLES = "preview/examples/";

/** @typedef {{companions: string[], isExample: boolean, blob?: Blob}} Entry */

/** @type {Map<string, Entry>} */
const entries = new Map();

/** @param {string[]} names */
export function addExampleAssets(names) {
  for (const name of names) entries.set(name, { companions: [], isExample: true });
}

/** @param {File} file @param {string[]} companions the files that it refers to, as a .gltf does */
export function addLocalFile(file, companions = []) {
  entries.set(file.name, { companions, isExample: false, blob: file });
}

/**
 * The known files that a scene names.
 * @param {string} text
 * @returns {[string, Entry][]}
 */
export function filesNamedIn(text) {
  const all = [...entries];
  const named = all.filter(([name]) => text.includes(JSON.stringify(name)));
  const names = new Set(named.flatMap(([name, entry]) => [name, ...entry.companions]));
  return all.filter(([name]) => names.has(name));
}

/** @param {string} text @returns {Promise<import("./api.js").SceneRequest>} */
export async function requestFor(text) {
  const files = new Map();
  for (const [name, entry] of filesNamedIn(text)) {
    entry.blob ??= await (await call(EXAMPLES + name)).blob();
    files.set(name, entry.blob);
  }
  return { text, files };
}

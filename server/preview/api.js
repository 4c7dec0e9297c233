// Calls to the server. Paths are relative, so that the page works behind any path prefix.

import { askForToken, storedToken } from "./token.js";

/**
 * @typedef {{message: string, pointer?: string, line?: number, column?: number}} SceneError
 * @typedef {{text: string, files: Map<string, Blob>}} SceneRequest
 * @typedef {{image: Blob, stages: [string, number][], warnings: string, milliseconds: number}} Frame
 * @typedef {[number, number, number]} Vector
 * @typedef {{position: Vector, target: Vector, up: Vector, fov?: number, view_height?: number}} Camera
 * @typedef {{width: number, height: number}} Size
 */

/** A reply that is an RFC 9457 problem, or that of a proxy on the way. */
export class Refusal extends Error {
  /** @param {Response} response @param {{detail?: string, errors?: SceneError[]}} problem */
  constructor(response, problem) {
    super(problem.detail ?? `The server answered ${response.status} ${response.statusText}`);
    this.status = response.status;
    this.errors = problem.errors ?? [];
    const place = this.message.match(/line (\d+), column (\d+)/);
    if (this.status === 400 && place)
      this.errors = [{ message: this.message, line: Number(place[1]), column: Number(place[2]) }];
  }
}

/** @param {string} path @param {BodyInit} [body] @returns {Promise<Response>} */
export async function call(path, body) {
  const token = storedToken();
  const response = await fetch(path, {
    method: body === undefined ? "GET" : "POST",
    headers: token ? { Authorization: `Bearer ${token}` } : {},
    body,
  });
  if (response.ok) return response;
  if (response.status !== 401) throw new Refusal(response, await response.json().catch(() => ({})));
  if (storedToken() === token) await askForToken();
  return call(path, body);
}

/** @param {string} path */
export async function getJson(path) {
  return (await call(path)).json();
}

/** @param {SceneRequest} request */
function bodyOf({ text, files }) {
  if (files.size === 0) return text;
  const form = new FormData();
  form.append("scene", new Blob([text], { type: "application/json" }));
  for (const [name, file] of files) form.append(name, file);
  return form;
}

/** @param {SceneRequest} request @returns {Promise<Frame>} */
export async function render(request) {
  const started = performance.now();
  const response = await call("v1/render", bodyOf(request));
  const timing = response.headers.get("Server-Timing") ?? "";
  return {
    image: await response.blob(),
    stages: Array.from(timing.matchAll(/(\w+);dur=([\d.]+)/g), ([, name, time]) => [name, Number(time)]),
    warnings: response.headers.get("Blitd-Warning") ?? "",
    milliseconds: performance.now() - started,
  };
}

/** @param {SceneRequest} request @returns {Promise<{camera: Camera, output: Size}>} */
export async function validate(request) {
  return (await call("v1/validate", bodyOf(request))).json();
}

/** @param {Blob} file @returns {Promise<string>} its reference, "sha256:..." */
export async function upload(file) {
  return (await (await call("v1/assets", file)).json()).id;
}

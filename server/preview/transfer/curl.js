// The scene's request as a shell command. It writes nothing but the reply, and that only if it is no error.

import { parseScene } from "../base/json-text.js";
import { isLocal, partsOf } from "../client/files.js";
import { storedToken } from "../client/token.js";

/** @param {string} word */
function quote(word) {
  return `'${word.replaceAll("'", "'\\''")}'`;
}

/**
 * As curl's -F takes a name.
 * @param {string} name
 */
function formQuote(name) {
  return `"${name.replace(/["\\]/g, "\\$&")}"`;
}

/** @param {string} path */
function urlOf(path) {
  return quote(new URL(path, location.href).href);
}

/** @param {import("../base/json-text.js").Scene | null} scene */
function replyName(scene) {
  const container = String(scene?.sequence?.container).toLowerCase();
  if (Array.isArray(scene?.output?.pass) || container === "tar") return "frames.tar";
  if (["gif", "webp", "mp4"].includes(container)) return `film.${container}`;
  const pass = String(scene?.output?.pass).toLowerCase();
  if (pass === "annotations") return "annotations.json";
  const format = String(scene?.output?.[pass === "depth" ? "depth_format" : "format"]).toLowerCase();
  return `frame.${["jpeg", "webp", "tiff", "npy"].includes(format) ? format : "png"}`;
}

/** @param {import("../client/files.js").Work} work */
export function curlCommand(work) {
  const { text } = work;
  const curl = `curl -fsS${storedToken() ? ' -H "Authorization: Bearer ${BLITD_TOKEN:?}"' : ""}`;
  const parts = partsOf(work);
  const downloads = parts.flatMap(([, url], i) =>
    isLocal(url) ? [] : `${curl} -o "$files/${i}" ${urlOf(url)} &&`,
  );
  const options = [
    `${curl} -o ${replyName(parseScene(text))} ${urlOf("v1/render")}`,
    ...parts.map(([path, url], i) => {
      const source = isLocal(url) ? quote(`file=@${formQuote(path)}`) : `"file=@$files/${i}"`;
      return `-F ${source}${quote(`;filename=${formQuote(path)}`)}`;
    }),
    parts.length ? "-F 'scene=<-'" : "--data-binary @-",
  ];
  // The text may hold any line, even the one that was meant to end it.
  let end = "JSON";
  while (text.includes(end)) end += "_";
  const request = `${options.join(" \\\n  ")} <<'${end}'\n${text.trimEnd()}\n${end}\n`;
  if (downloads.length === 0) return request;
  return `(\nfiles=$(mktemp -d) && trap 'rm -r "$files"' EXIT &&\n${downloads.join("\n")}\n${request})\n`;
}

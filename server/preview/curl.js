// The scene's request as a shell command.

import { EXAMPLES, filesNamedIn } from "./files.js";
import { storedToken } from "./token.js";

/** @param {string} word */
function quote(word) {
  return `'${word.replaceAll("'", "'\\''")}'`;
}

/** @param {string} path */
function urlOf(path) {
  return quote(new URL(path, location.href).href);
}

/** @param {import("./editor.js").Scene | null} scene */
function replyName(scene) {
  if (Array.isArray(scene?.output?.pass) || scene?.sequence?.container === "tar") return "frames.tar";
  const format = scene?.output?.format;
  return `frame.${["jpeg", "webp"].includes(format) ? format : "png"}`;
}

/** @param {string} text @param {import("./editor.js").Scene | null} scene */
export function curlCommand(text, scene) {
  const files = filesNamedIn(text);
  const downloads = files
    .filter(([, file]) => file.isExample)
    .map(([name]) => `curl -fsS --create-dirs -o ${quote(name)} ${urlOf(EXAMPLES + name)}\n`);
  const options = [
    `curl -sS --fail-with-body -o ${replyName(scene)} ${urlOf("v1/render")}`,
    ...(storedToken() ? ['-H "Authorization: Bearer $BLITD_TOKEN"'] : []),
    ...files.map(([name]) => `-F ${quote(`${name}=@${JSON.stringify(name)}`)}`),
    files.length ? "-F 'scene=<-'" : "--data-binary @-",
  ];
  // The text may hold any line, even the one that was meant to end it.
  let end = "JSON";
  while (text.includes(end)) end += "_";
  return `${downloads.join("")}${options.join(" \\\n  ")} <<'${end}'\n${text.trimEnd()}\n${end}\n`;
}

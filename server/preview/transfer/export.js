// Taking the work away: the picture, a curl command or a link.

import { element, find, toast } from "../base/dom.js";
import { isLocal, partsOf } from "../client/files.js";
import { passText } from "../picture/still.js";
import { curlCommand } from "./curl.js";
import { linkTo } from "./link.js";

/**
 * Shows a text and copies it.
 * @param {string} title
 * @param {string} note
 * @param {string} text
 */
function offer(title, note, text) {
  const box = find("export-text", HTMLTextAreaElement);
  const button = find("export-copy", HTMLButtonElement);
  // navigator.clipboard exists only on HTTPS and localhost, and this works from any machine.
  const copy = () => {
    box.select();
    button.textContent = document.execCommand("copy") ? "Copied" : "Copy";
    box.setSelectionRange(0, 0);
    box.scrollTop = 0;
  };
  find("export-title", HTMLElement).textContent = title;
  find("export-note", HTMLElement).textContent = note;
  box.value = text;
  button.onclick = copy;
  find("export-dialog", HTMLDialogElement).showModal();
  copy();
}

/** @param {Blob} file @param {string} stem its name, less the extension */
export function save(file, stem) {
  const href = URL.createObjectURL(file);
  element("a", { href, download: `${stem}.${file.type.replace(/.*\/(x-)?/, "")}` }).click();
  URL.revokeObjectURL(href);
}

/**
 * @param {import("../editor/editor.js").Editor} editor
 * @param {import("../picture/frames.js").Frames} frames
 */
export function startExport(editor, frames) {
  const localFiles = () =>
    partsOf(editor.work)
      .flatMap(([path, url]) => (isLocal(url) ? path : []))
      .join(", ");

  find("download", HTMLButtonElement).onclick = async () => {
    const frame = await frames.current();
    if (frame) save(frame.image, "frame");
    else toast("There is no picture to download until the scene's error is mended.", "error");
  };

  find("copy-curl", HTMLButtonElement).onclick = () => {
    const { text, files, scene } = editor;
    const shown = scene && frames.chosenPass ? passText(text, scene, frames.chosenPass) : text;
    const note = localFiles() ? `Run it in the folder that holds ${localFiles()}.` : "Paste it into a shell.";
    offer("This request as curl", note, curlCommand({ text: shown, files }));
  };

  find("share", HTMLButtonElement).onclick = async () => {
    const lacks = localFiles() ? `the token, nor ${localFiles()}` : "the token";
    offer("Link to this scene", `It holds the scene, but never ${lacks}.`, await linkTo(editor.work));
  };
}

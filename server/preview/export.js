// Taking the work away: the picture, a curl command or a link.

import { curlCommand } from "./curl.js";
import { element, find, toast } from "./dom.js";
import { filesNamedIn } from "./files.js";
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

/** @param {import("./editor.js").Editor} editor @param {import("./stage.js").Stage} stage */
export function startExport(editor, stage) {
  const localFiles = () =>
    filesNamedIn(editor.text)
      .flatMap(([name, file]) => (file.isExample ? [] : name))
      .join(", ");

  find("download", HTMLButtonElement).onclick = () => {
    if (!stage.image) return toast("There is no picture yet.");
    const href = URL.createObjectURL(stage.image);
    element("a", { href, download: `frame.${stage.image.type.split("/")[1]}` }).click();
    URL.revokeObjectURL(href);
  };

  find("copy-curl", HTMLButtonElement).onclick = () => {
    const note = localFiles() ? `Run it in the folder that holds ${localFiles()}.` : "Paste it into a shell.";
    offer("This request as curl", note, curlCommand(editor.text, editor.scene));
  };

  find("share", HTMLButtonElement).onclick = async () => {
    const lacks = localFiles() ? `the token, nor ${localFiles()}` : "the token";
    offer("Link to this scene", `It holds the scene, but never ${lacks}.`, await linkTo(editor.text));
  };
}

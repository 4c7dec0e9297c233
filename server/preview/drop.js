// Puts dropped or picked files to use: a model, a photo, an environment, a colour table or a scene.

import { Refusal, upload } from "./api.js";
import { find, toast, toastError } from "./dom.js";
import { addLocalFile } from "./files.js";
import { format, removeValue, setValue } from "./json-text.js";

/** @typedef {import("./editor.js").Editor} Editor */

const PHOTO_WIDTH = 1280;

/** @param {unknown} reference */
function isDropped(reference) {
  return typeof reference === "string" && !reference.startsWith("assets/");
}

/**
 * A product shot of the model, with the photo and the light that were dropped before it.
 * @param {Editor} editor
 * @param {string} model
 */
function useModel(editor, model) {
  const { output, background, environment } = editor.scene ?? {};
  const scene = {
    ...(isDropped(background?.image) && { output, background }),
    ...(isDropped(environment?.image) && { environment, background }),
    objects: [
      { model, normalize: { size: 1 } },
      { shape: "plane", scale: 20, material: { type: "shadow_catcher" } },
    ],
  };
  editor.load(`${format(JSON.parse(JSON.stringify(scene)))}\n`);
}

/** @param {Editor} editor @param {string} image */
function usePhoto(editor, image) {
  editor.edit((text) => {
    // With a width alone, the frame takes the photo's aspect.
    const sized = removeValue(setValue(text, ["output", "width"], PHOTO_WIDTH), ["output", "height"]);
    return setValue(sized, ["background"], { image });
  });
}

/** @param {Editor} editor @param {string} image */
function useEnvironment(editor, image) {
  editor.edit((text, scene) => {
    const lit = setValue(text, ["environment"], { image });
    return scene.background?.image ? lit : setValue(lit, ["background"], { environment: true });
  });
}

/** @param {Editor} editor @param {string} file */
function useColorTable(editor, file) {
  editor.edit((text, scene) =>
    setValue(text, ["effects", scene.effects?.length ?? 0], { type: "lut", file }),
  );
}

/**
 * In the order in which files that are dropped together apply.
 * @type {[RegExp, typeof useModel][]}
 */
const USES = [
  [/\.(glb|gltf)$/i, useModel],
  [/\.(png|jpe?g|webp)$/i, usePhoto],
  [/\.hdr$/i, useEnvironment],
  [/\.cube$/i, useColorTable],
];

/**
 * Uploads a file once. Where the server cannot keep it, it goes with every request.
 * @param {File} file
 */
async function referenceTo(file) {
  try {
    return await upload(file);
  } catch (error) {
    if (!(error instanceof Refusal) || error.status === 413) throw error;
    addLocalFile(file);
    return file.name;
  }
}

/** @param {Editor} editor @param {File[]} files */
async function useFiles(editor, files) {
  // A scene or a .gltf names the files that came with it.
  const leader = files.find((file) => /\.(json|gltf)$/i.test(file.name));
  if (leader && (files.length > 1 || /\.json$/i.test(leader.name))) {
    const names = files.map((file) => file.name);
    for (const file of files) addLocalFile(file, /\.gltf$/i.test(file.name) ? names : []);
    return /\.json$/i.test(leader.name) ? editor.load(await leader.text()) : useModel(editor, leader.name);
  }
  const unknown = files.find((file) => !USES.some(([pattern]) => pattern.test(file.name)));
  if (unknown) return toast(`${unknown.name} is not a GLB, glTF, PNG, JPEG, WebP, HDR, .cube or scene file.`);
  for (const [pattern, use] of USES) {
    for (const file of files.filter(({ name }) => pattern.test(name))) {
      if (!editor.scene && use !== useModel)
        return toast(`Mend the scene's JSON, then add ${file.name} again.`);
      use(editor, await referenceTo(file));
      toast(`Using ${file.name}`);
    }
  }
}

/** @param {Editor} editor */
export function startDropping(editor) {
  const picker = find("file-picker", HTMLInputElement);
  const overlay = find("drop-overlay", HTMLElement);
  const use = (/** @type {FileList | null | undefined} */ files) =>
    useFiles(editor, [...(files ?? [])]).catch(toastError);

  find("open", HTMLButtonElement).onclick = () => picker.click();
  picker.onchange = () => use(picker.files).then(() => (picker.value = ""));

  /** @param {DragEvent} event */
  function onDrag(event) {
    if (!event.dataTransfer?.types.includes("Files")) return;
    // Captured and stopped, or the editor would paste the file's bytes.
    event.preventDefault();
    event.stopPropagation();
    overlay.hidden = event.type === "drop";
    if (event.type === "drop") void use(event.dataTransfer.files);
  }
  for (const type of /** @type {const} */ (["dragenter", "dragover", "drop"]))
    window.addEventListener(type, onDrag, true);
  overlay.ondragleave = () => (overlay.hidden = true);
}

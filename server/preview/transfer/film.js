// Downloads the scene as a film: its own animation, or a turn of the camera around it.

import { animationOf } from "../base/animations.js";
import { element, find, toast, toastError, withProgress } from "../base/dom.js";
import { render } from "../client/scenes.js";
import { scaledScene } from "../picture/still.js";
import { ownDuration } from "../picture/timeline.js";
import { save } from "./export.js";

/** @typedef {import("../base/json-text.js").Scene} Scene */

const USUAL_WIDTH = 640;
const USUAL_SECONDS = 4;
const USUAL_FPS = 25; // a GIF counts in hundredths of a second

/**
 * A turntable needs something to go around, and a pose that nothing else sets.
 * @param {Scene} scene
 */
function canTurn(scene) {
  const { rvec, from_model: fromModel, position } = scene.camera ?? {};
  const turned = position ? ["camera", "position"] : ["camera", "orbit", "azimuth"];
  const isFixed = (rvec ?? fromModel ?? null) !== null;
  return Boolean(scene.objects?.length) && !isFixed && animationOf(scene, turned) < 0;
}

/** @param {import("../picture/frames.js").Frames} frames */
export function startFilm(frames) {
  const { editor, catalog } = frames;
  const dialog = find("film-dialog", HTMLDialogElement);
  const container = find("film-container", HTMLSelectElement);
  const [seconds, fps, width, turns] = ["seconds", "fps", "width", "turns"].map((name) =>
    find(`film-${name}`, HTMLInputElement),
  );

  /** @param {Scene} scene @param {import("../client/scenes.js").Size} size */
  async function make(scene, size) {
    const { work } = editor;
    const count = Math.max(Math.round(seconds.valueAsNumber * fps.valueAsNumber), 1);
    const sequence = {
      frames: count,
      fps: fps.valueAsNumber,
      container: container.value,
      turntable: turns.checked,
    };
    const film = scaledScene(scene, "color", size, width.valueAsNumber / size.width, catalog);
    const output = { ...film.output, format: null, quality: null, compression: null };
    const text = JSON.stringify({
      ...film,
      output,
      time: scene.sequence || !ownDuration(scene) ? scene.time : 0,
      sequence,
    });

    const abort = new AbortController();
    const { image } = await withProgress(`Rendering ${count} frames`, (bar) => {
      bar.after(
        element(
          "button",
          { type: "button", onclick: () => abort.abort(new Error("The film was cancelled.")) },
          "Cancel",
        ),
      );
      return render({ ...work, text }, abort.signal);
    });
    save(image, "film");
  }

  find("film", HTMLButtonElement).onclick = async () => {
    const size = await frames.current();
    const { scene } = editor;
    if (!size || !scene) return toast("There is no film to make until the scene's error is mended.", "error");
    seconds.valueAsNumber = Number((ownDuration(scene) || USUAL_SECONDS).toFixed(2));
    fps.valueAsNumber = scene.sequence?.fps ?? USUAL_FPS;
    width.valueAsNumber = Math.min(size.width, USUAL_WIDTH);
    turns.disabled = !canTurn(scene);
    turns.checked = !turns.disabled && (scene.sequence?.turntable ?? !ownDuration(scene));
    dialog.returnValue = "";
    dialog.onclose = () => dialog.returnValue && make(scene, size).catch(toastError);
    dialog.showModal();
  };
  find("film-cancel", HTMLButtonElement).onclick = () => dialog.close("");
}

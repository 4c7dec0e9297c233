// Moves the scene's camera when the picture is dragged.

import { validate } from "./api.js";
import { find, toast, toastError } from "./dom.js";
import { requestFor } from "./files.js";
import { watchGestures } from "./gestures.js";
import { moved, orbitOf, writeOrbit } from "./orbit.js";

/** @param {import("./editor.js").Editor} editor @param {import("./stage.js").Stage} stage */
export function startNavigation(editor, stage) {
  /** @type {Promise<import("./orbit.js").Orbit | null> | null} the camera after the motions so far */
  let pose = null;

  /** Only the server knows where an automatic or a calibrated camera stands. */
  async function resolveCamera() {
    /** @type {{target: string}[]} */
    const animations = editor.scene?.animations ?? [];
    const { camera } = await validate(await requestFor(editor.text));
    const animated = animations.find(({ target }) => target.startsWith("/camera/"));
    if (animated) toast(`An animation sets ${animated.target}, which dragging cannot change.`);
    return orbitOf(camera);
  }

  /** @param {import("./gestures.js").Motion} motion */
  function move(motion) {
    if (!editor.scene?.objects?.length) return;
    pose ??= resolveCamera().catch((error) => (toastError(error), null));
    pose = pose.then((before) => {
      const after = before && moved(before, motion, stage.picture.clientHeight || stage.root.clientHeight);
      if (after) editor.edit((text, scene) => writeOrbit(text, scene, after), "dragging");
      return after;
    });
  }

  function end() {
    void pose?.then(() => editor.edit((text) => text));
    pose = null;
  }

  watchGestures(find("viewport", HTMLElement), move, end);
  editor.onChange(() => stage.root.classList.toggle("movable", Boolean(editor.scene?.objects?.length)));
}

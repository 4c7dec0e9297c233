// Moves the scene's camera when the picture is dragged, and back on "Reset view".

import { animationOf } from "../base/animations.js";
import { find, toast, toastError } from "../base/dom.js";
import { validate } from "../client/scenes.js";
import { watchGestures } from "./gestures.js";
import { moved, orbitOf, poseOf, POSE_KEYS, writeOrbit, writePose } from "./orbit.js";

/**
 * @param {import("../editor/editor.js").Editor} editor
 * @param {import("./stage.js").Stage} stage
 * @param {(point: import("./gestures.js").Point) => void} onTap
 */
export function startNavigation(editor, stage, onTap) {
  const reset = find("reset-view", HTMLButtonElement);
  /** @type {Promise<import("./orbit.js").Orbit | null> | null} the camera after the motions so far */
  let pose = null;
  let lastPose = "";

  /** Only the server knows where an automatic or a calibrated camera stands. */
  async function resolveCamera() {
    const scene = editor.scene ?? {};
    const { camera } = await validate(editor.work);
    const animated = POSE_KEYS.filter((key) => animationOf(scene, ["camera", key]) >= 0);
    if (animated.length)
      toast(`An animation sets the camera's ${animated.join(" and ")}, which dragging cannot change.`);
    return orbitOf(camera);
  }

  /** @param {import("./gestures.js").Motion} motion */
  function move(motion) {
    if (!editor.scene?.objects?.length) return;
    pose ??= resolveCamera().catch((error) => (toastError(error), null));
    pose = pose.then((before) => {
      if (!before) return null;
      const after = moved(before, motion, stage.picture.clientHeight || stage.root.clientHeight);
      editor.edit((text, scene) => {
        const written = writeOrbit(text, scene, after);
        if (written !== text) editor.home ??= poseOf(scene);
        return written;
      }, "dragging");
      return after;
    });
  }

  function end() {
    void pose?.then(() => editor.endDrag());
    pose = null;
  }

  watchGestures(find("viewport", HTMLElement), move, end, onTap);

  reset.onclick = () =>
    editor.edit((text) => {
      const { home = {} } = editor;
      editor.home = undefined;
      return writePose(text, home);
    });

  editor.onChange((change) => {
    if (editor.scene) {
      // A pose that is typed is the one to come back to.
      const newPose = JSON.stringify(poseOf(editor.scene));
      if (change === "typing" && newPose !== lastPose) editor.home = undefined;
      lastPose = newPose;
    }
    reset.disabled = !editor.scene || !editor.home;
    stage.root.classList.toggle("movable", Boolean(editor.scene?.objects?.length));
  });
}

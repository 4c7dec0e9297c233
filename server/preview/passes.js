// The switch for `output.pass`.

import { find } from "./dom.js";
import { removeValue, setValue } from "./json-text.js";
import { shownPass } from "./still.js";

/** @param {import("./editor.js").Editor} editor */
export function startPassSwitch(editor) {
  const buttons = find("passes", HTMLElement).querySelectorAll("button");
  const path = ["output", "pass"];
  for (const button of buttons)
    button.onclick = () =>
      editor.edit((text) =>
        button.value === "color" ? removeValue(text, path) : setValue(text, path, button.value),
      );

  editor.onChange(() => {
    if (!editor.scene) return;
    const pass = shownPass(editor.scene);
    const hasFogMap = [editor.scene.effects].flat().some((effect) => effect?.type === "fog_of_war");
    for (const button of buttons) {
      button.ariaPressed = String(button.value === pass);
      button.hidden = button.value === "fog_map" && !hasFogMap && pass !== "fog_map";
    }
  });
}

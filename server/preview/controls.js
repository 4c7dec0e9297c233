// One row of the effect panel: the control that suits a setting's type.

import { element, iconButton, titleOf } from "./dom.js";
import { format } from "./json-text.js";

/**
 * @typedef {import("./schema.js").Setting} Setting
 * @typedef {(value: unknown, change?: import("./editor.js").Change) => void} Setter undefined removes the key
 * @typedef {(setting: Setting, value: any, set: Setter) => HTMLElement[]} Control
 */

const SLIDER_STEPS = 200;
const LONGEST_INLINE = 40;

/**
 * Limits are often far beyond what is useful, so a slider covers a few times the usual value.
 * @param {Setting} setting
 * @param {number} value
 */
function sliderRange({ minimum = -Infinity, maximum = Infinity, fallback, unit }, value) {
  const usual = Math.abs(Number(fallback)) || (unit === "metres" || unit === "pixels" ? 10 : 0.25);
  if (maximum - minimum <= Math.max(usual * 20, unit === "degrees" ? 720 : 20)) return [minimum, maximum];
  // With no default to go by, a value that is given says more about the scene's scale than the unit does.
  const byUsual = fallback === undefined && value !== 0 ? Math.abs(value) * 4 : usual * 5;
  const reach = Number(Math.max(byUsual, Math.abs(value) * 2).toPrecision(2));
  return [Math.max(minimum, -reach), Math.min(maximum, reach)];
}

/** @type {Control} */
function numberControl(setting, value, set) {
  const [min, max] = sliderRange(setting, Number(value) || 0);
  const step = setting.kind === "integer" ? 1 : 10 ** Math.floor(Math.log10((max - min) / SLIDER_STEPS));
  const lowest = min === setting.minimum && setting.isAboveMinimum ? min + step : min;
  const slider = element("input", { type: "range", min: `${lowest}`, max: `${max}`, step: `${step}` });
  const number = element("input", {
    type: "number",
    step: "any",
    placeholder: "auto",
    title: setting.unit ?? "",
  });
  slider.value = String(value ?? lowest);
  number.value = String(value ?? "");
  slider.oninput = () => {
    number.value = slider.value;
    set(slider.valueAsNumber, "dragging");
  };
  slider.onchange = () => set(slider.valueAsNumber);
  number.onchange = () => set(number.value === "" ? undefined : number.valueAsNumber);
  return [slider, number];
}

/**
 * Any colour of a scene as "#rrggbb", and its alpha as two more digits unless it is opaque.
 * @param {unknown} color
 */
function hexOf(color) {
  let channels = Array.isArray(color) ? color.map((channel) => channel * 255) : [];
  const canvas = new OffscreenCanvas(1, 1).getContext("2d");
  if (canvas && !Array.isArray(color)) {
    canvas.fillStyle = String(color); // reads back as "#rrggbb" or "rgba(r, g, b, a)"
    if (canvas.fillStyle.startsWith("#")) return canvas.fillStyle;
    channels = (canvas.fillStyle.match(/[\d.]+/g) ?? []).map((part, i) => Number(part) * (i === 3 ? 255 : 1));
  }
  return `#${channels.map((channel) => Math.round(channel).toString(16).padStart(2, "0")).join("")}`;
}

/** @type {Control} */
function colorControl(setting, value, set) {
  const hex = hexOf(value);
  const picker = element("input", { type: "color", value: hex.slice(0, 7) });
  const [text] = textControl(setting, value, set);
  picker.oninput = () => set(picker.value + hex.slice(7), "dragging");
  picker.onchange = () => set(picker.value + hex.slice(7));
  return [picker, text];
}

/** @type {Control} */
function enumControl({ names = [] }, value, set) {
  const select = element(
    "select",
    {},
    ...names.map((name) => element("option", { value: name }, titleOf(name))),
  );
  select.value = String(value).toLowerCase();
  select.onchange = () => set(select.value);
  return [select];
}

/** @param {boolean} checked @param {(checked: boolean) => void} set */
export function toggle(checked, set) {
  const input = element("input", { type: "checkbox", className: "switch", checked });
  input.onchange = () => set(input.checked);
  return input;
}

/**
 * Strings as they are, and lists or objects as JSON.
 * @type {Control}
 */
function textControl({ kind }, value, set) {
  const shown = value === undefined ? "" : typeof value === "string" ? value : format(value);
  const input = element("input", { type: "text", value: shown, placeholder: "not set", spellcheck: false });
  input.onchange = () => {
    try {
      set(kind === "string" ? input.value || undefined : JSON.parse(input.value));
    } catch {
      set(input.value || undefined); // a colour, or a mistake that the server will explain
    }
  };
  return [input];
}

/** @type {Record<Setting["kind"], Control>} */
const CONTROLS = {
  number: numberControl,
  integer: numberControl,
  color: colorControl,
  enum: enumControl,
  boolean: (_, value, set) => [toggle(Boolean(value), set)],
  string: textControl,
  json: textControl,
};

/**
 * @param {Setting} setting
 * @param {unknown} given
 * @param {Setter} set
 * @param {() => void} reveal shows it in the editor
 */
export function settingRow(setting, given, set, reveal) {
  const value = given ?? setting.fallback;
  const label = titleOf(setting.key);
  const isLong = value !== undefined && format(value).length > LONGEST_INLINE;
  const inputs = isLong
    ? [element("button", { type: "button", className: "reveal", onclick: reveal }, "Edit in JSON")]
    : CONTROLS[setting.kind](setting, value, set);
  for (const input of inputs) input.ariaLabel = label;
  const reset = iconButton("reset", `Reset ${label}`, () => set(undefined));
  reset.disabled = given === undefined;
  return element(
    "div",
    { className: "setting" },
    element("span", { title: setting.help }, label),
    element("div", { className: "inputs" }, ...inputs),
    reset,
  );
}

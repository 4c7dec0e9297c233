// Starts the page: loads what the server offers and joins the parts to the editor.

import { getJson } from "./api.js";
import { find, toastError } from "./dom.js";
import { startDropping } from "./drop.js";
import { Editor } from "./editor.js";
import { EffectsPanel } from "./effects-panel.js";
import { startExport } from "./export.js";
import { Frames } from "./frames.js";
import { loadExamples, startGallery } from "./gallery.js";
import { takeLinkedScene } from "./link.js";
import { startNavigation } from "./navigation.js";
import { startPassSwitch } from "./passes.js";
import { catalogOf } from "./schema.js";
import { Stage } from "./stage.js";
import { startTabs } from "./tabs.js";
import { startTimeline } from "./timeline.js";
import { takeTokenFromAddress } from "./token.js";

const TYPING_PAUSE_MILLISECONDS = 250;
const FIRST_EXAMPLE = "street";
const UNSAVED_KEY = `blitd-scene ${location.pathname}`;

const stage = new Stage();

function readAddress() {
  takeTokenFromAddress();
  return takeLinkedScene().catch(toastError);
}

/** @param {Editor} editor @param {Frames} frames */
function renderOnChange(editor, frames) {
  let timer = 0;
  editor.onChange((change) => {
    clearTimeout(timer);
    stage.setBusy(true);
    if (change === "typing")
      timer = window.setTimeout(() => frames.request("full"), TYPING_PAUSE_MILLISECONDS);
    else frames.request(change === "dragging" ? "draft" : "full");
  });
}

async function start() {
  const editor = new Editor(find("editor", HTMLElement));
  const linked = await readAddress();
  const [info, schema, examples] = await Promise.all([
    getJson("v1/info"),
    getJson("v1/schema"),
    loadExamples(),
  ]);
  find("server", HTMLElement).textContent = `${info.version} · ${info.renderer}`;

  const catalog = catalogOf(schema);
  const frames = new Frames(editor, stage, catalog);
  renderOnChange(editor, frames);
  new EffectsPanel(editor, catalog);
  startNavigation(editor, stage);
  startPassSwitch(editor);
  startTimeline(editor);
  startGallery(examples, editor, frames);
  startDropping(editor);
  startExport(editor, stage);
  startTabs();

  const example = examples.find(({ name }) => name.includes(FIRST_EXAMPLE)) ?? examples[0];
  editor.load(linked || sessionStorage.getItem(UNSAVED_KEY) || example?.text || "{}");
  window.onpagehide = () => sessionStorage.setItem(UNSAVED_KEY, editor.text);
  window.onhashchange = () => readAddress().then((text) => text && editor.load(text));
}

start().catch((error) => stage.showFailure(error));

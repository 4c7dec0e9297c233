// The picture, with its timings, its warnings, or the reason why there is none.

import { Refusal } from "./api.js";
import { visualise } from "./data-pass.js";
import { element, find } from "./dom.js";
import { shownPass } from "./still.js";

/** @param {number} milliseconds */
function duration(milliseconds) {
  return `${milliseconds.toFixed(milliseconds < 10 ? 1 : 0)} ms`;
}

/** @param {number} bytes */
function fileSize(bytes) {
  return bytes < 1e6 ? `${Math.ceil(bytes / 1e3)} kB` : `${(bytes / 1e6).toFixed(1)} MB`;
}

export class Stage {
  root = find("stage", HTMLElement);
  picture = find("picture", HTMLImageElement);
  /** @type {Blob | null} the last full frame, as the server sent it */
  image = null;
  #notice = find("notice", HTMLElement);

  /** @param {boolean} isBusy */
  setBusy(isBusy) {
    this.root.ariaBusy = String(isBusy);
  }

  /**
   * @param {import("./api.js").Frame} frame
   * @param {import("./editor.js").Scene} scene
   * @param {boolean} isDraft
   * @returns {Promise<import("./api.js").Size>}
   */
  async show(frame, scene, isDraft) {
    const pass = shownPass(scene);
    const shown = pass === "depth" || pass === "id" ? await visualise(frame.image, pass) : frame.image;
    const previous = this.picture.src;
    await new Promise((onload, onerror) => {
      Object.assign(this.picture, { onload, onerror, src: URL.createObjectURL(shown), hidden: false });
    });
    URL.revokeObjectURL(previous);

    const size = { width: this.picture.naturalWidth, height: this.picture.naturalHeight };
    if (!isDraft) {
      this.image = frame.image;
      this.picture.style.setProperty("--aspect", String(size.width / size.height));
    }
    this.root.classList.toggle("drafting", isDraft);
    this.#showNotice("warning", frame.warnings);
    this.#showTimings(frame, size);
    return size;
  }

  /** @param {unknown} error */
  showFailure(error) {
    if (!(error instanceof Refusal)) this.#showNotice("error", `The server cannot be reached (${error}).`);
    else this.#showNotice("error", error.message);
  }

  /** @param {"warning" | "error"} level @param {string} message */
  #showNotice(level, message) {
    Object.assign(this.#notice, { className: level, textContent: message, hidden: !message });
    this.root.classList.toggle("stale", level === "error");
  }

  /** @param {import("./api.js").Frame} frame @param {import("./api.js").Size} size */
  #showTimings(frame, { width, height }) {
    const bar = element("span", { className: "timing-bar" });
    const legend = element("span", { className: "timing-legend" });
    for (const [name, milliseconds] of frame.stages) {
      const className = `stage-${name}`;
      bar.appendChild(element("i", { className })).style.flexGrow = String(milliseconds * 100);
      legend.append(element("span", { className }, `${name} `, element("b", {}, duration(milliseconds))));
    }
    find("timings", HTMLElement).replaceChildren(
      element("strong", { title: "From request to reply, network included" }, duration(frame.milliseconds)),
      bar,
      legend,
      element("span", { className: "frame-size" }, `${width} × ${height} · ${fileSize(frame.image.size)}`),
    );
  }
}

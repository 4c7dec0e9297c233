// Makes the depth and id passes visible. Browsers keep only the high byte of a 16-bit PNG, which
// leaves ids and near depths black, and show no floats at all, so the samples are read here.

/** @typedef {{width: number, height: number, samples: Uint16Array | Float32Array}} Samples */

const SIGNATURE_BYTES = 8;
const SAMPLE_BYTES = 2;
const NPY_PREAMBLE_BYTES = 10;
const TIFF_HEADER_BYTES = 8;
const LEAST_DEPTH_SPAN = 1e-3; // of the nearest depth, so that a flat wall's rounding is not shown as relief
const GOLDEN_ANGLE = 2.39996;

/**
 * PNG's filter predictors, by filter type.
 * @type {((left: number, up: number, corner: number) => number)[]}
 */
const PREDICTORS = [
  () => 0,
  (left) => left,
  (_, up) => up,
  (left, up) => (left + up) >> 1,
  (left, up, corner) => {
    const [toLeft, toUp, toCorner] = [left, up, corner].map((near) => Math.abs(left + up - corner - near));
    return toLeft <= toUp && toLeft <= toCorner ? left : toUp <= toCorner ? up : corner;
  },
];

/** @param {DataView<ArrayBuffer>} file 16-bit grey, not interlaced @returns {Promise<Samples>} */
async function readPng(file) {
  const [width, height] = [file.getUint32(16), file.getUint32(20)];
  const pieces = [];
  for (let at = SIGNATURE_BYTES; at < file.byteLength; at += file.getUint32(at) + 12)
    if (new TextDecoder().decode(new Uint8Array(file.buffer, at + 4, 4)) === "IDAT")
      pieces.push(new Uint8Array(file.buffer, at + 8, file.getUint32(at)));
  const inflating = new Blob(pieces).stream().pipeThrough(new DecompressionStream("deflate"));
  const filtered = new Uint8Array(await new Response(inflating).arrayBuffer());

  const samples = new Uint16Array(width * height);
  const stride = width * SAMPLE_BYTES + 1;
  let above = new Uint8Array(stride - 1);
  for (let y = 0; y < height; y++) {
    const predict = PREDICTORS[filtered[y * stride]];
    const row = filtered.subarray(y * stride + 1, (y + 1) * stride);
    for (let i = 0; i < row.length; i++)
      row[i] += i < SAMPLE_BYTES ? predict(0, above[i], 0) : predict(row[i - 2], above[i], above[i - 2]);
    for (let x = 0; x < width; x++) samples[y * width + x] = (row[2 * x] << 8) | row[2 * x + 1];
    above = row;
  }
  return { width, height, samples };
}

/** @param {DataView} file @returns {Samples} */
function readNpy(file) {
  const start = NPY_PREAMBLE_BYTES + file.getUint16(NPY_PREAMBLE_BYTES - 2, true);
  const header = new TextDecoder().decode(new Uint8Array(file.buffer, 0, start));
  const [, height, width] = (header.match(/\((\d+), (\d+)\)/) ?? []).map(Number);
  return { width, height, samples: new Float32Array(file.buffer, start) };
}

/**
 * As the server writes it: the floats, and then a directory that starts with the width and the height.
 * @param {DataView} file
 * @returns {Samples}
 */
function readTiff(file) {
  const directory = file.getUint32(4, true);
  const [width, height] = [10, 22].map((offset) => file.getUint32(directory + offset, true));
  return { width, height, samples: new Float32Array(file.buffer, TIFF_HEADER_BYTES, width * height) };
}

/** @param {Blob} image a depth or id pass */
export async function readSamples(image) {
  const read = { "application/x-npy": readNpy, "image/tiff": readTiff }[image.type] ?? readPng;
  return read(new DataView(await image.arrayBuffer()));
}

/**
 * Light near to dark far, by inverse depth as the eye reads it.
 * @param {Samples["samples"]} samples
 */
function depthPalette(samples) {
  let [nearest, farthest] = [Infinity, 0];
  for (const depth of samples) {
    nearest = Math.min(nearest, depth || Infinity);
    farthest = Math.max(farthest, depth);
  }
  const span = Math.max(1 / nearest - 1 / farthest, LEAST_DEPTH_SPAN / nearest);
  return (/** @type {number} */ depth) => {
    const level = 255 - (231 * (1 / nearest - 1 / depth)) / span;
    return [level, level, level, 255];
  };
}

/**
 * Neighbouring ids get distant hues.
 * @param {number} id
 */
function idColor(id) {
  return [...[0, 1, 2].map((channel) => 150 + 90 * Math.cos(id * GOLDEN_ANGLE + channel * 2.094)), 255];
}

/** @param {Blob} image @param {"depth" | "id"} pass @returns {Promise<Blob>} transparent where nothing is */
export async function visualise(image, pass) {
  const { width, height, samples } = await readSamples(image);
  const colorOf = pass === "depth" ? depthPalette(samples) : idColor;
  const pixels = new ImageData(width, height);
  let color = [0, 0, 0, 0];
  samples.forEach((sample, i) => {
    if (!sample) return;
    if (sample !== samples[i - 1]) color = colorOf(sample);
    pixels.data.set(color, i * 4);
  });
  const canvas = new OffscreenCanvas(width, height);
  canvas.getContext("2d")?.putImageData(pixels, 0, 0);
  return canvas.convertToBlob();
}

// Reads mouse, touch, wheel and arrow keys as orbiting, panning and zooming.

/**
 * @typedef {{orbit?: [number, number], pan?: [number, number], zoom?: number}} Motion
 *   `orbit` and `pan` are in screen pixels, and `zoom` multiplies the distance.
 * @typedef {{x: number, y: number}} Point
 */

const PAUSE_MILLISECONDS = 200; // wheels and keys do not say when they are done
const WHEEL_UNIT_PIXELS = [1, 24, 400]; // by WheelEvent.deltaMode

/** @type {Record<string, Motion>} */
const KEYS = {
  ArrowLeft: { orbit: [-12, 0] },
  ArrowRight: { orbit: [12, 0] },
  ArrowUp: { orbit: [0, -12] },
  ArrowDown: { orbit: [0, 12] },
  "+": { zoom: 0.9 },
  "-": { zoom: 1 / 0.9 },
};

/** @param {Point} a @param {Point} b */
function distance(a, b) {
  return Math.max(Math.hypot(a.x - b.x, a.y - b.y), 1);
}

/** @param {HTMLElement} surface @param {(motion: Motion) => void} onMove @param {() => void} onEnd */
export function watchGestures(surface, onMove, onEnd) {
  /** @type {Map<number, Point>} */
  const pointers = new Map();
  let pauseTimer = 0;

  /** @param {Event} event @param {Motion} motion */
  function nudge(event, motion) {
    event.preventDefault();
    onMove(motion);
    clearTimeout(pauseTimer);
    pauseTimer = window.setTimeout(onEnd, PAUSE_MILLISECONDS);
  }

  surface.onpointerdown = (event) => {
    surface.setPointerCapture(event.pointerId);
    pointers.set(event.pointerId, { x: event.clientX, y: event.clientY });
  };
  surface.onpointermove = (event) => {
    const from = pointers.get(event.pointerId);
    const to = { x: event.clientX, y: event.clientY };
    if (!from || (from.x === to.x && from.y === to.y)) return;
    const other = [...pointers.values()].find((point) => point !== from);
    pointers.set(event.pointerId, to);
    const [dx, dy] = [to.x - from.x, to.y - from.y];
    if (other) onMove({ pan: [dx / 2, dy / 2], zoom: distance(from, other) / distance(to, other) });
    else if (event.shiftKey || event.buttons > 1) onMove({ pan: [dx, dy] });
    else onMove({ orbit: [dx, dy] });
  };
  surface.onpointerup = surface.onpointercancel = (event) => {
    if (pointers.delete(event.pointerId) && pointers.size === 0) onEnd();
  };
  surface.oncontextmenu = (event) => event.preventDefault();
  surface.onwheel = (event) =>
    nudge(event, { zoom: Math.exp(event.deltaY * WHEEL_UNIT_PIXELS[event.deltaMode] * 0.001) });
  surface.onkeydown = (event) => {
    const motion = KEYS[event.key];
    if (motion && !event.ctrlKey && !event.metaKey)
      nudge(event, event.shiftKey && motion.orbit ? { pan: motion.orbit } : motion);
  };
}

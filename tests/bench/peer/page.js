// The peer inside the browser: scenes stay loaded, and a frame moves the camera and the sun and draws.
import * as THREE from "three";
import { buildScene, vector } from "./scene.js";

/** @typedef {import("./scene.js").Description} Description */

/** @type {Record<string, THREE.ToneMapping>} */
const TONE_MAPPINGS = {
  neutral: THREE.NeutralToneMapping,
  aces: THREE.ACESFilmicToneMapping,
  agx: THREE.AgXToneMapping,
  none: THREE.NoToneMapping,
};

/** @type {Map<string, (pose: Description) => string>} */
const resident = new Map();

/**
 * All the effects that fit go into one pass, as `postprocessing` intends. Fog is in the materials.
 * @param {THREE.WebGLRenderer} renderer @param {THREE.Scene} scene @param {THREE.Camera} camera
 * @param {Description[]} effects @param {string} antialias
 */
async function buildComposer(renderer, scene, camera, effects, antialias) {
  const post = await import("postprocessing");
  // These settings come nearest to blitd's defaults.
  /** @type {Record<string, () => import("postprocessing").Effect>} */
  const makers = {
    bloom: () =>
      new post.BloomEffect({ luminanceThreshold: 0.5, luminanceSmoothing: 0.5, intensity: 0.3, levels: 6 }),
    vignette: () => {
      const vignette = new post.VignetteEffect({ offset: 0.333, darkness: 0.745 });
      vignette.blendMode.opacity.value = 0.7;
      return vignette;
    },
  };
  const stack = effects.map((effect) => makers[effect.type]());
  if (antialias === "fxaa") stack.unshift(new post.FXAAEffect());
  const multisampling = antialias === "auto" ? 4 : 0;
  const composer = new post.EffectComposer(renderer, { frameBufferType: THREE.HalfFloatType, multisampling });
  composer.addPass(new post.RenderPass(scene, camera));
  composer.addPass(new post.EffectPass(camera, ...stack));
  return composer;
}

/** @param {string} name @param {Description} description */
async function load(name, description) {
  const { width, height, antialias = "auto" } = description.output;
  /** @type {Description[]} */
  const stack = description.effects ?? [];
  const effects = stack.filter((effect) => effect.type !== "fog");
  const isDirect = effects.length === 0 && antialias !== "fxaa";
  const renderer = new THREE.WebGLRenderer({
    antialias: isDirect && antialias === "auto",
    alpha: !description.background,
    depth: isDirect,
    powerPreference: "high-performance",
  });
  renderer.setSize(width, height, false);
  renderer.shadowMap.enabled = true;
  renderer.toneMapping = TONE_MAPPINGS[description.camera.tone_mapping ?? "neutral"];

  const { scene, aimSun } = await buildScene(description);
  const reach = vector(description.camera.position).distanceTo(vector(description.camera.target));
  const { fov = 45 } = description.camera;
  const camera = new THREE.PerspectiveCamera(fov, width / height, reach / 50, reach * 50);
  const composer = isDirect ? null : await buildComposer(renderer, scene, camera, effects, antialias);

  resident.set(name, (pose) => {
    camera.position.copy(vector(pose.position));
    camera.lookAt(vector(description.camera.target));
    if (pose.sun) aimSun(vector(pose.sun));
    scene.environmentRotation.y = THREE.MathUtils.degToRad(pose.rotation);
    if (composer) composer.render();
    else renderer.render(scene, camera);
    return renderer.domElement.toDataURL("image/png");
  });
}

/** @param {string} name @param {Description} pose @returns {string} a PNG as a data URL */
function frame(name, pose) {
  const draw = resident.get(name);
  if (!draw) throw new Error(`${name} is not loaded`);
  return draw(pose);
}

function describe() {
  const gl = document.createElement("canvas").getContext("webgl2");
  const names = gl?.getExtension("WEBGL_debug_renderer_info");
  return { renderer: names && gl?.getParameter(names.UNMASKED_RENDERER_WEBGL), three: THREE.REVISION };
}

export const peer = { load, frame, describe };
window.peer = peer;

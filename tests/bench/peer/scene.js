// Builds a three.js scene from the part of blitd's format that the benchmark's scenes use.
import * as THREE from "three";

/** @typedef {Record<string, any>} Description a JSON object of blitd's format */

/** Each has three.js's default tessellation. @type {Record<string, () => THREE.BufferGeometry>} */
const SHAPES = {
  box: () => new THREE.BoxGeometry(),
  sphere: () => new THREE.SphereGeometry(0.5),
  cylinder: () => new THREE.CylinderGeometry(0.5, 0.5),
  cone: () => new THREE.ConeGeometry(0.5),
  torus: () => new THREE.TorusGeometry(0.375, 0.125).rotateX(Math.PI / 2),
  plane: () => new THREE.PlaneGeometry().rotateX(-Math.PI / 2),
};

/** @param {number[] | number} value */
export function vector(value) {
  return Array.isArray(value) ? new THREE.Vector3().fromArray(value) : new THREE.Vector3().setScalar(value);
}

/**
 * three.js eases its fog and mixes it after encoding to sRGB. This is blitd's, and costs the same.
 * @param {THREE.Material} material @param {Description} fog
 */
function addLinearFog(material, fog) {
  material.onBeforeCompile = (shader) => {
    shader.uniforms.hazeColor = { value: new THREE.Color(fog.color) };
    shader.uniforms.hazeRange = { value: new THREE.Vector2(fog.start, 1 / (fog.end - fog.start)) };
    const haze = "saturate((vViewPosition.z - hazeRange.x) * hazeRange.y)";
    const fogged = shader.fragmentShader.replace(
      "#include <colorspace_fragment>",
      `gl_FragColor.rgb = mix(gl_FragColor.rgb, hazeColor, ${haze});\n$&`,
    );
    shader.fragmentShader = `uniform vec3 hazeColor;\nuniform vec2 hazeRange;\n${fogged}`;
  };
}

/**
 * @param {Description} object @param {Map<string, THREE.BufferGeometry>} geometries
 * @param {Description} [fog]
 */
function buildShape(object, geometries, fog) {
  const { color = "#fff", metallic = 0, roughness = 0.5 } = object.material ?? {};
  const material = new THREE.MeshStandardMaterial({ color, metalness: metallic, roughness });
  if (fog) addLinearFog(material, fog);
  if (!geometries.has(object.shape)) geometries.set(object.shape, SHAPES[object.shape]());
  const mesh = new THREE.Mesh(geometries.get(object.shape), material);
  mesh.castShadow = object.shape !== "plane"; // a floor shades nothing
  mesh.receiveShadow = true;
  return mesh;
}

/**
 * three.js's sheen and rough reflections are far enough from their integrals to make a different picture
 * (docs/lighting.md). These fits are blitd's, and need no further lookup. Each row is a chunk, a pattern in
 * it, and its replacement.
 * @type {[keyof THREE.ShaderChunk, RegExp, string][]}
 */
const FITS = [
  [
    "lights_physical_pars_fragment",
    /exp\( a \* dotNV \+ b \)/,
    `exp2(2.573 * pow2(dotNV) - 1.312 + roughness * (1.052 - 1.956 * dotNV)
          + (0.223 - dotNV * (1.86 + 1.285 * pow2(dotNV))) / roughness)`,
  ],
  [
    "envmap_physical_pars_fragment",
    /reflectVec = normalize\([^;]*;([^]*?)roughnessToMip\( roughness/,
    `float alpha = pow2(roughness), slant = (1.0 - saturate(dot(normal, viewDir))) * (1.0 - alpha);
     reflectVec = normalize(mix(reflectVec, normal, alpha * (alpha + slant)));
     $1 roughnessToMip(roughness * (1.0 - 0.7 * slant)`,
  ],
  [
    "lights_physical_pars_fragment",
    /indirectSpecular = radiance[^;]*;[^;]*;/,
    `indirectSpecular = singleScattering + multiScattering;
     float alpha = pow2(material.roughness);
     float lean = alpha * mix(1.0 - saturate(dot(geometryNormal, geometryViewDir)), 1.0, alpha);
     indirectSpecular *= mix(radiance, cosineWeightedIrradiance, lean * min(1.3 * material.roughness, 1.0));`,
  ],
];

/** @param {{fragmentShader: string}} shader */
function useBlitdFits(shader) {
  for (const [chunk, pattern, fit] of FITS) {
    const expanded = shader.fragmentShader.replace(`#include <${chunk}>`, THREE.ShaderChunk[chunk]);
    shader.fragmentShader = expanded.replace(pattern, fit);
  }
}

/** @param {string} name @param {boolean} isStock */
async function loadModel(name, isStock) {
  const { GLTFLoader } = await import("three/addons/loaders/GLTFLoader.js");
  const { scene } = await new GLTFLoader().loadAsync(`/assets/${name}`);
  scene.traverse((node) => {
    if (node instanceof THREE.Mesh && !isStock) node.material.onBeforeCompile = useBlitdFits;
  });
  return scene;
}

/** @param {string} name */
async function loadEnvironment(name) {
  const { HDRLoader } = await import("three/addons/loaders/HDRLoader.js");
  const texture = await new HDRLoader().loadAsync(`/assets/${name}`);
  texture.mapping = THREE.EquirectangularReflectionMapping;
  return texture;
}

/**
 * Gives the sun a shadow map fitted to the casters.
 * @param {THREE.DirectionalLight} sun @param {THREE.Scene} scene
 * @returns {(direction: THREE.Vector3) => void}
 */
function castShadows(sun, scene) {
  const box = new THREE.Box3();
  scene.traverse((object) => object.castShadow && box.expandByObject(object));
  const { center, radius } = box.getBoundingSphere(new THREE.Sphere());
  sun.castShadow = true;
  sun.shadow.mapSize.set(2048, 2048);
  sun.shadow.normalBias = radius / 1000;
  const sides = { left: -radius, right: radius, bottom: -radius, top: radius };
  Object.assign(sun.shadow.camera, sides, { near: radius, far: 6 * radius });
  sun.target.position.copy(center);
  scene.add(sun.target);
  return (direction) => sun.position.copy(center).addScaledVector(direction.normalize(), -2 * radius);
}

/** @param {Description} description */
export async function buildScene(description) {
  const scene = new THREE.Scene();
  const fog = description.effects?.find((/** @type {Description} */ effect) => effect.type === "fog");
  if (description.background) scene.background = new THREE.Color((fog ?? description.background).color);

  const environment = description.environment && loadEnvironment(description.environment.image);
  const geometries = new Map();
  for (const object of description.objects) {
    const node = object.model
      ? await loadModel(object.model, description.stock_shaders)
      : buildShape(object, geometries, fog);
    node.position.copy(vector(object.position ?? 0));
    node.scale.copy(vector(object.scale ?? 1));
    const [x, y, z] = (object.rotation ?? [0, 0, 0]).map(THREE.MathUtils.degToRad);
    node.rotation.set(x, y, z, "YXZ");
    scene.add(node);
  }
  scene.environment = (await environment) ?? null;

  /** @type {(direction: THREE.Vector3) => void} */
  let aimSun = () => {};
  for (const { type, color = "#fff", intensity = 1 } of description.lights ?? []) {
    // three.js divides by pi where blitd does not.
    const Light = type === "ambient" ? THREE.AmbientLight : THREE.DirectionalLight;
    const light = new Light(color, intensity * Math.PI);
    if (light instanceof THREE.DirectionalLight) aimSun = castShadows(light, scene);
    scene.add(light);
  }
  return { scene, aimSun };
}

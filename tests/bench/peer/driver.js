// Drives three.js in one headless Chromium. It reads a command from each line of its input, and writes an
// answer as a line of JSON. It takes the times itself, so that the peer does not pay for the pipe.
//
// Usage: node driver.js tuned|usual ASSETS_FOLDER PROFILE_FOLDER
import { once } from "node:events";
import { readFile } from "node:fs/promises";
import { createServer } from "node:http";
import { extname, join, normalize } from "node:path";
import { createInterface } from "node:readline";
import { fileURLToPath } from "node:url";
import { chromium } from "playwright-core";

/** @typedef {import("playwright-core").Page} Page */
/** @typedef {import("./scene.js").Description} Description */

/** @type {Record<string, {args: string[], env: Record<string, string>}>} */
const SETUPS = {
  tuned: {
    args: ["--use-gl=angle", "--use-angle=gl-egl", "--ignore-gpu-blocklist", "--enable-gpu"],
    env: { EGL_PLATFORM: "surfaceless" },
  },
  usual: { args: ["--use-angle=swiftshader", "--enable-unsafe-swiftshader"], env: {} },
};

/** @type {Record<string, string>} */
const MEDIA_TYPES = { ".html": "text/html", ".js": "text/javascript" };

const [setup, assetsFolder, profileFolder] = process.argv.slice(2);
const benchFolder = fileURLToPath(new URL("..", import.meta.url));

const files = createServer(async (request, response) => {
  const path = normalize(decodeURIComponent(new URL(request.url ?? "/", "http://localhost").pathname));
  const file = path.startsWith("/assets/") ? join(assetsFolder, path.slice(8)) : join(benchFolder, path);
  try {
    const bytes = await readFile(file);
    response.setHeader("Content-Type", MEDIA_TYPES[extname(file)] ?? "application/octet-stream").end(bytes);
  } catch {
    response.writeHead(404).end();
  }
}).listen(0, "127.0.0.1");
await once(files, "listening");
const { port } = /** @type {import("node:net").AddressInfo} */ (files.address());

/** @param {Page} page */
async function open(page) {
  page.on("console", (message) => message.type() === "error" && console.error(message.text()));
  page.on("pageerror", (error) => console.error(error));
  await page.goto(`http://127.0.0.1:${port}/peer/index.html`, { timeout: 300_000 });
  return page;
}

/** @param {Page} page @param {string} name @param {Description} scene */
function load(page, name, scene) {
  return page.evaluate((job) => window.peer.load(job.name, job.scene), { name, scene });
}

/**
 * Only what moves is sent: the scene is resident.
 * @param {Page} page @param {string} name @param {Description} pose
 */
async function frame(page, name, pose) {
  const url = await page.evaluate((job) => window.peer.frame(job.name, job.pose), { name, pose });
  return Buffer.from(url.slice(url.indexOf(",") + 1), "base64");
}

/** @param {() => Promise<Buffer>} draw */
async function timed(draw) {
  const start = performance.now();
  const png = await draw();
  return { ms: performance.now() - start, png: png.toString("base64") };
}

/** Clients take poses from one list, and queue at their pages. @param {Description} command */
async function throughput({ scene, poses, clients, pages: pageCount }) {
  /** @type {Page[]} */
  const pages = [];
  for (let i = 0; i < pageCount; i++) {
    pages.push(await open(await browser.newPage()));
    await load(pages[i], "busy", scene);
    await frame(pages[i], "busy", poses[0]);
  }
  const waiting = [...poses];
  /** @param {Page} page */
  const client = async (page) => {
    while (waiting.length) await frame(page, "busy", waiting.pop());
  };
  const queues = Array.from({ length: clients }, (_, i) => pages[i % pageCount]);
  const start = performance.now();
  await Promise.all(queues.map(client));
  const ms = performance.now() - start;
  await Promise.all(pages.map((page) => page.close()));
  return { ms };
}

/** @param {Page} page @param {Description} command @returns {Promise<object>} */
async function answer(page, command) {
  const { name, scene, pose } = command;
  switch (command.do) {
    case "load":
      return timed(() => load(page, name, scene).then(() => frame(page, name, pose)));
    case "frame":
      return timed(() => frame(page, name, pose));
    case "describe":
      return page.evaluate(() => window.peer.describe());
    default:
      return throughput(command);
  }
}

const launched = performance.now();
const browser = await chromium.launchPersistentContext(profileFolder, {
  executablePath: process.env.CHROMIUM ?? "/usr/bin/chromium",
  args: SETUPS[setup].args,
  env: { .../** @type {Record<string, string>} */ (process.env), ...SETUPS[setup].env },
  viewport: { width: 64, height: 64 },
});
try {
  const resident = await open(browser.pages()[0]);
  const ms = performance.now() - launched;
  console.log(JSON.stringify({ ms, version: browser.browser()?.version() }));
  for await (const line of createInterface({ input: process.stdin })) {
    console.log(JSON.stringify(await answer(resident, JSON.parse(line))));
  }
} finally {
  await browser.close();
  files.close();
}

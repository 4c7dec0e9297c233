#!/usr/bin/env node
// A turn-based game in which each player has a stored fog map, and gets a picture of only what they know.
//   node game.mjs out/
import { randomUUID } from "node:crypto";
import { mkdir, writeFile } from "node:fs/promises";
import { setTimeout as sleep } from "node:timers/promises";

const { BLITD_URL = "http://127.0.0.1:8080", BLITD_TOKEN } = process.env;
const folder = process.argv[2] ?? ".";
const game = randomUUID();

// Places are [x, z]. A wall parts the players until they step around its end.
const wall = { type: "rect", min: [-0.3, -8], max: [0.3, 3] };
const players = [
  { name: "red", color: "#e02020", moves: [[-6, -5], [-3, -1], [-3, 5]] },
  { name: "blue", color: "#2040e0", moves: [[6, -5], [2, -1], [2, 5]] },
];

/**
 * Calls blitd, and waits while it is busy.
 * @param {string} method
 * @param {string} route
 * @param {object} [body]
 * @returns {Promise<Response>}
 */
async function call(method, route, body, retries = 30) {
  const headers = BLITD_TOKEN ? { Authorization: `Bearer ${BLITD_TOKEN}` } : undefined;
  const reply = await fetch(BLITD_URL + route, { method, headers, body: JSON.stringify(body) });
  if (reply.ok) return reply;
  const problem = await reply.text();
  if (reply.status !== 503 || retries === 0) throw new Error(`${method} ${route}: ${problem}`);
  await sleep(1000 * Number(reply.headers.get("Retry-After") ?? 1));
  return call(method, route, body, retries - 1);
}

/**
 * Every player's scene holds every piece. hide_in_fog leaves no trace of those out of sight.
 * @param {number} turn
 * @param {string} map
 */
function board(turn, map) {
  const pieces = players.map(({ color, moves }) => ({
    shape: "capsule",
    scale: 2,
    position: [moves[turn][0], 1, moves[turn][1]],
    material: { color },
    hide_in_fog: true,
  }));
  return {
    output: { width: 480, height: 360 },
    camera: { position: [0, 19, 13], target: [0, 0, 1] },
    background: { color: "#000" },
    objects: [
      { shape: "plane", scale: 16, material: { color: "#7d9463", roughness: 1 } },
      { shape: "box", scale: [0.6, 1, 11], position: [0, 0.5, -2.5], material: { color: "#a8a196" } },
      ...pieces,
    ],
    effects: [{ type: "fog_of_war", map }],
  };
}

/** @param {(typeof players)[number]} player */
async function play(player) {
  const map = `${game}-${player.name}`;
  const route = `/v1/fog-maps/${map}`;
  const rivals = players.filter((other) => other !== player);
  await call("PUT", route, { bounds: { min: [-8, -8], max: [8, 8] }, obstacles: [wall] });
  for (const [turn, position] of player.moves.entries()) {
    const step = await call("POST", `${route}/step`, {
      step: turn + 1, // makes a retry safe
      viewers: [{ position, radius: 6.5 }],
      query: rivals.map((rival) => rival.moves[turn]),
    });
    const { query } = await step.json();
    const seen = rivals.filter((_, index) => query[index] === "visible").map((rival) => rival.name);
    console.log(`turn ${turn + 1}: ${player.name} sees ${seen.join(", ") || "nobody"}`);

    const picture = await call("POST", "/v1/render", board(turn, map));
    await writeFile(`${folder}/${player.name}-${turn + 1}.png`, new Uint8Array(await picture.arrayBuffer()));
  }
  await call("DELETE", route);
}

await mkdir(folder, { recursive: true });
await Promise.all(players.map(play));

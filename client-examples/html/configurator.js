/* global document, location */
const server = new URLSearchParams(location.search).get("server") ?? "http://127.0.0.1:8080";
const [form] = document.forms;
const [picture] = document.images;
const [message] = document.getElementsByTagName("p");

function chosenScene() {
  const { color, roughness, azimuth } = Object.fromEntries(new FormData(form));
  return JSON.stringify({
    output: { width: 480, height: 360 },
    camera: { orbit: { azimuth: Number(azimuth) } },
    objects: [
      { shape: "torus", rotation: [70, 0, 0], material: { color, metallic: 1, roughness: Number(roughness) } },
    ],
  });
}

/** @param {string} scene */
async function show(scene) {
  const reply = await fetch(`${server}/v1/render`, { method: "POST", body: scene });
  if (!reply.ok) throw new Error((await reply.json()).detail);
  const previous = picture.src;
  picture.src = URL.createObjectURL(await reply.blob());
  URL.revokeObjectURL(previous);
}

// One request is in flight at a time, and the newest choice is the next.
let isBusy = false;
async function update() {
  if (isBusy) return;
  isBusy = true;
  try {
    for (let shown = ""; shown !== chosenScene(); ) await show((shown = chosenScene()));
    message.textContent = "";
  } catch (error) {
    message.textContent = `${error}. Is blitd running with --cors-origin ${location.origin}?`;
  }
  isBusy = false;
}

form.addEventListener("input", update);
update();

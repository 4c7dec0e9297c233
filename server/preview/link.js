// Links that hold a scene. It is in the fragment, deflated, so it reaches no server and no log.

/** @param {BlobPart} input @param {CompressionStream | DecompressionStream} codec */
function pipe(input, codec) {
  return new Response(new Blob([input]).stream().pipeThrough(codec));
}

/** @param {string} text */
export async function linkTo(text) {
  const bytes = new Uint8Array(await pipe(text, new CompressionStream("deflate")).arrayBuffer());
  const base64 = btoa(Array.from(bytes, (byte) => String.fromCharCode(byte)).join(""));
  const base64url = base64.replaceAll("+", "-").replaceAll("/", "_").replaceAll("=", "");
  return `${location.origin}${location.pathname}#scene=${base64url}`;
}

/** The scene in the page's address, which is then cleared: edits would make it untrue. */
export async function takeLinkedScene() {
  const base64url = new URLSearchParams(location.hash.slice(1)).get("scene");
  if (base64url === null) return null;
  history.replaceState(null, "", location.pathname + location.search);
  try {
    const binary = atob(base64url.replaceAll("-", "+").replaceAll("_", "/"));
    const bytes = Uint8Array.from(binary, (letter) => letter.charCodeAt(0));
    return await pipe(bytes, new DecompressionStream("deflate")).text();
  } catch {
    throw new Error("This link is damaged or was cut short.");
  }
}

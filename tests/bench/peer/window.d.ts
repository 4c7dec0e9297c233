interface Window {
  peer: typeof import("./page.js").peer;
}

/* global document, HTMLElement */
// Fills each slider with copies of its scene's pictures, so that the page holds each picture once.
for (const slider of document.querySelectorAll("div.slider")) {
  const range = slider.querySelector("input");
  const [expected, actual] = slider.parentElement?.querySelectorAll("img") ?? [];
  if (!(slider instanceof HTMLElement) || !range) continue;
  slider.prepend(actual.cloneNode(), expected.cloneNode());
  range.addEventListener("input", () => slider.style.setProperty("--split", `${range.value}%`));
  slider.hidden = false;
}

// A click shows a picture pixel for pixel, or larger if it is small.
for (const figure of document.querySelectorAll("figure")) {
  figure.addEventListener("click", () => figure.classList.toggle("zoomed"));
}

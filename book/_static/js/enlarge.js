// A figure that the window shrinks much gets a button, which shows it at full size to be scrolled.

/** The lettering of a figure is hard to read below this share of its size. */
const LEGIBLE = 0.7;

/** Put a figure's picture, or a slider's frames, in a box that can scroll, above a button. */
function offerToEnlarge(/** @type {Element} */ figure) {
  const images = [...figure.children].filter((child) => child instanceof HTMLImageElement);
  const box = Object.assign(document.createElement("div"), { className: "picture" });
  const button = Object.assign(document.createElement("button"), {
    type: "button",
    className: "enlarge",
    textContent: "Enlarge the figure",
    hidden: true,
  });
  images[0].before(box, button);
  box.append(...images);

  const toggle = () => {
    const enlarged = box.classList.toggle("enlarged");
    button.textContent = enlarged ? "Shrink the figure" : "Enlarge the figure";
  };
  const measure = () => {
    button.hidden = box.clientWidth >= LEGIBLE * images[0].naturalWidth;
    if (button.hidden && box.classList.contains("enlarged")) toggle();
  };
  button.addEventListener("click", toggle);
  box.addEventListener("click", () => button.hidden || toggle());
  images[0].addEventListener("load", measure);
  new ResizeObserver(() => requestAnimationFrame(measure)).observe(box);
}

for (const figure of document.querySelectorAll("article .cell_output :has(> img)")) {
  offerToEnlarge(figure);
}

// What the theme leaves undone: keyboard access to boxes that scroll sideways, opening the fold
// that a link points at, and names for two buttons that include the words on them.

function letKeyboardScroll() {
  for (const box of document.querySelectorAll(
    "article :is(div.math, pre, .output, .cell_output)",
  )) {
    if (box.scrollWidth > box.clientWidth) box.setAttribute("tabindex", "0");
  }
}

function openLinkedFold() {
  // While the page is loading, :target matches nothing yet.
  const target = document.getElementById(location.hash.slice(1));
  target?.closest(".cell")?.querySelector("details")?.setAttribute("open", "");
}

// Typesetting, unfolding and resizing all change the article's size.
new ResizeObserver(letKeyboardScroll).observe(document.querySelector("article") ?? document.body);
window.addEventListener("hashchange", openLinkedFold);
openLinkedFold();
for (const button of document.querySelectorAll(".theme-switch-button")) {
  button.ariaLabel = "Color mode: light, dark or system settings";
}
for (const button of document.querySelectorAll(".search-button-field")) button.ariaLabel = null;

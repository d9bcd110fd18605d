// Two things that the theme leaves undone: keyboard access to boxes that scroll sideways,
// and opening the fold that a link points at.

function letKeyboardScroll() {
  for (const box of document.querySelectorAll(
    "article :is(div.math, pre, .output, .cell_output)",
  )) {
    if (box.scrollWidth > box.clientWidth) box.setAttribute("tabindex", "0");
  }
}

function openLinkedFold() {
  document.querySelector(".cell:is(:target, :has(:target)) details")?.setAttribute("open", "");
}

// Typesetting, unfolding and resizing all change the article's size.
new ResizeObserver(letKeyboardScroll).observe(document.querySelector("article") ?? document.body);
window.addEventListener("hashchange", openLinkedFold);
openLinkedFold();

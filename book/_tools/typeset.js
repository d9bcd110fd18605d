// What manuscript.css cannot do alone. print_pdf.py calls `typeset`, and then `fillInPages`.

/** A quiz's options stand in one row, or else one below the other. */
function stackLongOptions() {
  const long = [...document.querySelectorAll(".options")].filter(
    (options) => options.clientHeight > 1.7 * (options.firstElementChild?.clientHeight ?? 0),
  );
  for (const options of long) options.classList.add("long");
}

/** A gap at the foot of a page is worth closing from this height on, in pixels (25 mm). */
const GAP = 95;

/**
 * The pages on which an element begins and ends, and how far down, in a chapter set in columns.
 * @param {Element} element
 */
function extent(element) {
  const { left, top, width } = element.closest("article")?.getBoundingClientRect() ?? new DOMRect();
  const boxes = [...element.getClientRects()].filter((box) => box.height > 0);
  const [first, last] = [boxes[0], boxes.at(-1)].map((box) => box ?? new DOMRect());
  const pageOf = (/** @type {DOMRect} */ box) => Math.floor((box.left - left + 5) / width);
  return { from: pageOf(first), to: pageOf(last), bottom: last.bottom - top };
}

/** The blocks that follow a figure, up to where a sentence ends. Figures and headings stay put. */
function nextPassage(/** @type {Element} */ figure) {
  const blocks = [];
  for (let next = figure.nextElementSibling; next; next = next.nextElementSibling) {
    if (next.matches(":has(figure)") && !next.matches("section")) return []; // they introduce it
    if (next.matches("section")) break;
    if (next.matches("span")) continue;
    const goesOn = next.matches("div.math, .cell, ul, ol") || /^[a-z]/.test(next.textContent);
    if (blocks.length && !goesOn) break;
    blocks.push(next);
  }
  return blocks;
}

/**
 * A figure that does not fit leaves a gap. Shrink it a little, or let the text after it go first.
 * @param {HTMLElement} figure
 * @param {number} height The height of a page.
 */
function closeGap(figure, height) {
  let above = figure.previousElementSibling;
  while (above?.matches("span")) above = above.previousElementSibling; // only an anchor
  if (!above) return;
  const { to: page, bottom } = extent(above);
  if (extent(figure).to === page || height - bottom < GAP) return;
  for (const shrink of ["0.93", "0.86"]) {
    figure.style.setProperty("--shrink", shrink);
    if (extent(figure).to === page) return;
  }
  figure.style.removeProperty("--shrink");
  for (let blocks = nextPassage(figure); blocks.length; blocks = nextPassage(figure)) {
    figure.before(...blocks);
    if (extent(blocks[0]).from > page) return figure.after(...blocks);
    if (extent(blocks[blocks.length - 1]).to > page) return;
  }
}

/** A script cannot see where pages break, but it can see columns of the same size. */
function placeFigures(/** @type {Element} */ chapter) {
  chapter.classList.add("in-columns");
  for (const figure of chapter.querySelectorAll("div")) {
    if (figure.matches(".cell:has(figure):not(:has(.cell_input))")) {
      closeGap(figure, chapter.clientHeight);
    }
  }
  chapter.classList.remove("in-columns");
}

/**
 * Every number takes the room of three digits, so that writing it moves no line.
 * @param {(target: string) => number} pageOf
 */
function writePages(pageOf) {
  for (const place of document.querySelectorAll("span")) {
    if (!place.dataset.pageOf) continue;
    place.textContent = String(pageOf(place.dataset.pageOf));
    if (!place.closest("nav")) place.style.marginInline = `${(3 - place.textContent.length) / 4}em`;
  }
}

/** Set the formulas, and lay out what depends on their size. */
async function typeset() {
  await Reflect.get(window, "MathJax").startup.promise;
  writePages(() => 0);
  await document.fonts.ready;
  stackLongOptions();
  document.querySelectorAll("article").forEach(placeFigures);
}

/** @param {Record<string, number>} pages The page of each element that a link leads to. */
function fillInPages(pages) {
  writePages((target) => {
    if (!pages[target]) throw new Error(`A link leads to ${target}, which is on no page.`);
    return pages[target];
  });
}

Object.assign(window, { typeset, fillInPages });

// Read the lab's cells off the page. The notebook is the only source of their names and code.

/**
 * @typedef {object} Cell
 * @property {Element} node The cell as the book built it.
 * @property {string} name The step's function, or the function of `lab` that the cell calls.
 * @property {string} starter The code that the student starts from.
 * @property {boolean} isStep True for a step to check, false for a cell that fits and draws.
 */

// A step ends with the call of its checker, which the Check button replaces.
const CHECK = /\s*^lab\.check\("(\w+)".*$/m;
const FIT = /^lab\.(\w+)\(/m;

/** @returns {Cell[]} */
export function readCells() {
  return [...document.querySelectorAll(".cell:is(.tag_starter, .tag_assembly)")].map((node) => {
    const code = node.querySelector(".cell_input pre")?.textContent?.trim() ?? "";
    const isStep = node.classList.contains("tag_starter");
    const name = code.match(isStep ? CHECK : FIT)?.[1];
    if (!name) throw new Error(`This cell of the lab does not call lab:\n${code}`);
    return { node, name, starter: code.replace(CHECK, ""), isStep };
  });
}

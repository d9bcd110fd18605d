// The lab: turn the notebook's starter cells into editors, or say why that cannot be done.

import { findRuntime } from "../python/client.js";
import { Card } from "./card.js";
import { readCells } from "./cells.js";
import { element } from "./dom.js";
import { loadEditor } from "./editor.js";
import { Runner } from "./runner.js";

const READY =
  "The editors on this page run Python in your browser, with np, svmlib and lab already " +
  "imported. Your code is saved in this browser as you type, and is sent nowhere.";
const INSTEAD =
  "You can still do the lab as a notebook: get it from the download button at the top.";

const cells = readCells();
const notice = element("p", "lab-notice");
cells[0].node.closest("section")?.before(notice);

try {
  await findRuntime();
  const makeEditor = await loadEditor();
  const runner = new Runner();
  for (const cell of cells) runner.add(new Card(cell, makeEditor, runner));
  notice.textContent = READY;
} catch (error) {
  notice.textContent = `${error instanceof Error ? error.message : error} ${INSTEAD}`;
  notice.classList.add("lab-unavailable");
}

// Bring a page's exercises to life: save its answer boxes, and turn its starters into editors.

import { findRuntime } from "../python/client.js";
import { keepBox } from "./box.js";
import { Card } from "./card.js";
import { element, link, pageData } from "./dom.js";
import { loadEditor } from "./editor.js";
import { Runner } from "./runner.js";
import { Work } from "./store.js";

const READY =
  "Check runs your code in this browser, with np and svmlib imported. The first check downloads " +
  "Python. What you type is saved here and sent nowhere: see ";
const INSTEAD = "You can still work in a notebook: get it from the download button at the top.";

/** @type {{ page: import("./store.js").Page, myWork: string }} */
const { page, myWork } = pageData();

/** @type {[Element, Work][]} */
const starters = [];
for (const task of page.tasks) {
  const cell = document.getElementsByClassName(`tag_task-${task.name}`)[0];
  const box = cell.querySelector(".answer-box");
  if (box instanceof HTMLElement) keepBox(box, page.key);
  else starters.push([cell, new Work(page, task)]);
}

if (starters.length) {
  const notice = element("p", "exercise-notice");
  starters[0][0].before(notice);
  try {
    await findRuntime();
    const makeEditor = await loadEditor();
    const runner = new Runner();
    for (const [cell, work] of starters) {
      const card = new Card(work, makeEditor, runner);
      runner.cards.push(card);
      cell.replaceWith(card.node);
    }
    notice.append(READY, link("My work", myWork), ".");
  } catch (error) {
    notice.textContent = `${error instanceof Error ? error.message : error} ${INSTEAD}`;
    notice.classList.add("exercise-unavailable");
  }
}

// The browser looked for a linked exercise before it had its id.
if (location.hash.startsWith("#exercise-")) {
  document.getElementById(location.hash.slice(1))?.scrollIntoView({ block: "center" });
}

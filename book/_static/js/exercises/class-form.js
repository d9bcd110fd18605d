// The teacher's controls: choose files and pages, and follow the marking. Nothing here is stored.

import { Python } from "../python/client.js";
import { asCsv, asTable } from "./class-table.js";
import { button, download, element } from "./dom.js";
import { markFile } from "./marking.js";

/** @import { Page, Row } from "./marking.js" */

/** Files that are marked at once. Each has a core and a Python to itself. */
const AT_ONCE = Math.min(4, navigator.hardwareConcurrency);

/** @param {Page[]} book */
export function classForm(book) {
  const picker = Object.assign(element("input", ""), { type: "file", multiple: true });
  const ticks = book.map(() => Object.assign(element("input", ""), { type: "checkbox" }));
  const status = Object.assign(element("p", ""), { role: "status" });
  const progress = Object.assign(element("progress", ""), { hidden: true, ariaLabel: "Files" });
  const sheet = element("div", "class-sheet");
  Object.assign(sheet, { hidden: true, tabIndex: 0, role: "region", ariaLabel: "Marks" });
  /** @type {AbortController | null} */
  let running = null;
  let csv = "";
  const start = button("Mark", () => (running ? running.abort(new Error("Stopped.")) : mark()));
  const save = Object.assign(
    button("Save as CSV", () => download("svm-marks.csv", csv)),
    { hidden: true },
  );

  async function mark() {
    const files = [...(picker.files ?? [])];
    // The lab's fits only run its steps, which have columns of their own.
    const pages = book
      .filter((_, k) => ticks[k].checked)
      .map((page) => ({ ...page, tasks: page.tasks.filter(({ kind }) => kind !== "assembly") }));
    if (!files.length || !pages.length) {
      return status.replaceChildren("Choose at least one file and one page first.");
    }
    /** @type {Row[]} */
    const rows = files.map(({ name }) => ({
      name: "",
      file: name,
      notes: ["Not marked yet."],
      cells: null,
    }));
    const [judge, queue, control] = [new Python(), files.entries(), new AbortController()];
    let done = 0;
    const show = () => {
      const { aborted, reason } = control.signal;
      status.textContent = `${done} of ${files.length} files done. ${aborted ? reason.message : ""}`;
      progress.value = done / files.length;
      sheet.replaceChildren(asTable(pages, rows));
      csv = asCsv(pages, rows);
      start.textContent = running ? "Stop" : "Mark";
      progress.hidden = !running;
      save.hidden = Boolean(running);
      sheet.hidden = false;
    };
    const work = async () => {
      for (const [k, file] of queue) {
        rows[k] = await markFile(file, pages, judge, control.signal);
        done += 1;
        show();
      }
    };
    running = control;
    show();
    await Promise.all(
      Array.from({ length: AT_ONCE }, () => work().catch((error) => control.abort(error))),
    );
    judge.stop();
    running = null;
    show();
  }

  const tickAll = button("All or none", () => {
    const checked = ticks.some((tick) => !tick.checked);
    for (const tick of ticks) tick.checked = checked;
  });
  const labels = book.map((page, k) => element("label", "", ticks[k], ` ${page.title}`));
  return [
    element("p", "", element("label", "", "The students' files ", picker)),
    element(
      "fieldset",
      "class-pages",
      element("legend", "", "Pages that count ", tickAll),
      element("div", "", ...labels),
    ),
    element("div", "exercise-bar", start, save, progress),
    status,
    sheet,
  ];
}

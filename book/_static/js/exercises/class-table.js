// A class's marks, as a table in the page and as CSV.

import { element } from "./dom.js";

/** @import { Page, Row } from "./marking.js" */

/** @param {Row} row */
const passes = ({ cells }) => cells?.filter((cell) => cell?.passed).length ?? "";

/**
 * @param {Page[]} pages
 * @param {Row[]} rows
 */
export function asTable(pages, rows) {
  /** @type {(text: string, more: object, className?: string) => HTMLElement} */
  const head = (text, more, className = "") => Object.assign(element("th", className, text), more);
  const tasks = pages.flatMap((page) => page.tasks);
  const top = [
    ...["Student", "Passed"].map((text) => head(text, { rowSpan: 2 })),
    ...pages.map((page) => head(page.title, { colSpan: page.tasks.length })),
  ];
  const titles = tasks.map((task) => head(task.title, { title: task.name }, "class-task"));
  const lines = rows.map((row) => {
    const cells = tasks.map((_, k) => {
      const cell = row.cells?.[k];
      const [sign, kind] = !cell ? ["", ""] : cell.passed ? ["✓", "right"] : ["✗", "wrong"];
      return Object.assign(element("td", kind && `class-${kind}`, sign), {
        title: cell?.words ?? "",
      });
    });
    const total = row.cells ? `${passes(row)}\u00a0of\u00a0${tasks.length}` : "";
    const notes = row.notes.map((note) => element("small", "class-note", note));
    const who = element(
      "th",
      "",
      element("b", "", row.name),
      element("small", "", row.file),
      ...notes,
    );
    return element(
      "tr",
      "",
      Object.assign(who, { scope: "row" }),
      element("td", "", total),
      ...cells,
    );
  });
  const heads = element("thead", "", element("tr", "", ...top), element("tr", "", ...titles));
  return element("table", "", heads, element("tbody", "", ...lines));
}

/**
 * A field that a spreadsheet keeps as text. An apostrophe goes before what it would take for a
 * formula or a number, also after a semicolon, where a Norwegian spreadsheet starts a new cell.
 * @param {string} text
 */
function field(text) {
  const line = text.replace(/[\s\p{Cc}]+/gu, " ").trim();
  const safe = line.replace(/^(?=[^\p{L}\p{N}]|\P{L}+$)|(?<=;)(?=[ "]*[-=+@])/gu, "'");
  return `"${safe.replaceAll('"', '""')}"`;
}

/**
 * @param {Page[]} pages
 * @param {Row[]} rows
 */
export function asCsv(pages, rows) {
  const titles = pages.flatMap((page) =>
    page.tasks.map(({ title, name }) => `${page.title}: ${title} (${name})`),
  );
  const lines = rows.map((row) => [
    field(row.name),
    field(row.file),
    passes(row),
    field(row.notes.join(" ")),
    ...titles.map((_, k) => (row.cells?.[k] ? Number(row.cells[k].passed) : "")),
  ]);
  // Without the byte order mark, Excel misreads å.
  return `\ufeff${[["Name", "File", "Passed", "Notes", ...titles].map(field), ...lines].join("\r\n")}\r\n`;
}

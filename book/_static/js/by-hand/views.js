// Lay problems out: one to solve on the screen, a set to print, and the set's key.

import { keepBox } from "../exercises/box.js";
import { element, link, pageData } from "../exercises/dom.js";
import { compare, fraction } from "./numbers.js";
import { picture } from "./picture.js";

/** @import { Named } from "./address.js" */

/** @param {string} text With $formulas$, which stay in one piece with their punctuation. */
function inline(text) {
  return text.split(/(\$[^$]+\$[.,:?]?)/).map((piece, i) => {
    const [, formula, mark] = piece.split("$");
    return i % 2
      ? element("span", "unbroken", element("span", "math", `\\(${formula}\\)`), mark)
      : piece;
  });
}

/** @param {import("./tex.js").Block} content */
function block(content) {
  if (typeof content === "string") {
    return content.startsWith("$$")
      ? element("div", "math", `\\[${content.slice(2, -2)}\\]`)
      : element("p", "", ...inline(content));
  }
  const rows = content.map((cells, i) =>
    element("tr", "", ...cells.map((cell) => element(i ? "td" : "th", "", ...inline(cell)))),
  );
  const table = element("table", "table", element("tbody", "", ...rows));
  return element("div", "pst-scrollable-table-container", table);
}

/** @param {import("./picture.js").Scene} scene */
function figure(scene) {
  const { image, legend } = picture(scene);
  return element("div", "by-hand-figure", image, element("p", "", legend));
}

/**
 * A copy of the box that the build made for the answer 1, with a field for each of these answers.
 * @type {(name: string, answers: Record<string, number>) => HTMLElement}
 */
function answerBox(name, answers) {
  const holder = Object.assign(element("div", ""), { innerHTML: pageData().box });
  const [box, model] = [
    holder.getElementsByTagName("div")[0],
    holder.getElementsByTagName("label")[0],
  ];
  for (const [label, value] of Object.entries(answers)) {
    const input = /** @type {HTMLInputElement} */ (model.lastElementChild?.cloneNode());
    const [unit] = JSON.parse(input.dataset.key ?? "");
    const leeway = compare(value, 0) ? unit.leeway * Math.abs(value) : 1e-9;
    Object.assign(input, { name: label, size: 5 });
    input.dataset.key = JSON.stringify([{ ...unit, value, leeway }]);
    const field = /** @type {HTMLElement} */ (model.cloneNode());
    field.append(`${label} = `, input);
    model.before(field);
  }
  model.remove();
  box.dataset.name = name;
  keepBox(box, "by-hand");
  return box;
}

/** @type {(problem: Named, place?: number) => HTMLElement} */
const heading = ({ name, title }, place) =>
  element("h3", "", place ? `${place}. ` : "", link(title, `#problem=${name}`));

/** @param {Named} problem */
const statement = ({ statement, given }, scene = given) =>
  element("div", "by-hand-statement", element("div", "", ...statement.map(block)), figure(scene));

/** @type {(text: string, i: number) => HTMLElement} */
const lettered = (text, i) => block(`(${"abc"[i]}) ${text}`);

/** @param {Named} problem */
function solution({ steps }) {
  return steps.flatMap(([title, ...blocks], i) => [
    element("p", "by-hand-step", element("strong", "", `Step ${i + 1}. ${title}`)),
    ...blocks.map(block),
  ]);
}

/** @param {Named} problem */
export function practice(problem) {
  const parts = problem.parts.flatMap(([question, answers], i) => [
    lettered(question, i),
    answerBox(`${problem.name}-${"abc"[i]}`, answers),
  ]);
  const fold = element(
    "details",
    "",
    element("summary", "", "Worked solution"),
    ...solution(problem),
    figure(problem.solved),
  );
  return [heading(problem), statement(problem), ...parts, fold];
}

/** @param {Named[]} problems */
export function set(problems) {
  return problems.map((problem, i) => {
    const questions = problem.parts.map(([question], j) => lettered(question, j));
    return element(
      "div",
      "by-hand-item",
      heading(problem, i + 1),
      statement(problem),
      ...questions,
    );
  });
}

/** @param {Named[]} problems The bare answers come first, to mark by. */
export function key(problems) {
  const short = problems.map((problem, i) => {
    const lines = problem.parts.map(([, answers]) =>
      Object.entries(answers)
        .map(([label, value]) => `${label} = ${fraction(value)}`)
        .join(", "),
    );
    return element("div", "by-hand-item", heading(problem, i + 1), ...lines.map(lettered));
  });
  const worked = problems.flatMap((problem, i) => [
    element("div", "by-hand-item", heading(problem, i + 1), statement(problem, problem.solved)),
    ...solution(problem),
  ]);
  const title = element("h3", "", "Key: the answers, and then the worked solutions");
  return [title, ...short, element("div", "by-hand-worked", ...worked)];
}

// The page "Problems to solve by hand". The address alone decides what it shows.

import { button, element } from "../exercises/dom.js";
import { get, put } from "../exercises/store.js";
import { BadAddress, freshNames, KINDS, LARGEST_SET, readAddress } from "./address.js";
import { key, practice, set } from "./views.js";

const app = /** @type {HTMLElement} */ (document.getElementById("by-hand"));
const message = Object.assign(element("p", "exercise-warning"), { role: "alert" });
const [bar, sheet] = [element("div", "exercise-bar"), element("div", "")];
let shown = { view: "", list: "" };

/** @param {string} address */
function go(address) {
  location.hash = address;
}

const kind = element(
  "select",
  "",
  ...Object.entries(KINDS).map(([name, { title }]) => new Option(title, name)),
);
const another = () => go(`problem=${freshNames(kind.value, 1, shown.list)}`);
kind.onchange = another;
const latest = () => `problem=${get("by-hand") ?? "margin-1"}`;
const flip = button("", () => go(`${shown.view === "set" ? "key" : "set"}=${shown.list}`));
const forOne = [button("Another one", another), element("label", "", "Kind ", kind)];
const again = element("div", "exercise-bar", button("Another one", another));
const forMany = [
  button("Print", () => print()),
  flip,
  button("Back to practice", () => go(latest())),
];

/** @param {string} address */
function show(address) {
  const { MathJax } = /** @type {any} */ (window);
  MathJax?.typesetClear?.([sheet]);
  try {
    const { view, list, problems } = readAddress(address);
    shown = { view, list };
    message.textContent = "";
    if (view === "problem") {
      kind.value = problems[0].kind;
      put("by-hand", list);
      sheet.replaceChildren(...practice(problems[0]), again);
    } else sheet.replaceChildren(...(view === "set" ? set : key)(problems));
  } catch (error) {
    if (!(error instanceof BadAddress)) throw error;
    shown = { view: "problem", list: "" };
    message.textContent = `This address cannot be opened. ${error.message} Check that all of it was copied, or press “Another one”.`;
    sheet.replaceChildren();
  }

  flip.textContent = shown.view === "set" ? "Show the key" : "Show the problems";
  const controls = shown.view === "problem" ? forOne : forMany;
  if (bar.firstChild !== controls[0]) bar.replaceChildren(...controls); // which would lose the focus
  // Until MathJax has loaded there is nothing to call, and then it sets the whole page by itself.
  MathJax?.startup?.promise?.then(() => MathJax.typesetPromise([sheet]));
}

function setForm() {
  const most = LARGEST_SET / Object.keys(KINDS).length;
  const counts = Object.keys(KINDS).map((name) =>
    Object.assign(element("input", ""), { name, type: "number", min: 0, max: most, value: 1 }),
  );
  const labels = counts.map((count) => element("label", "", `${KINDS[count.name].title} `, count));
  const warning = Object.assign(element("p", "exercise-warning"), { role: "alert" });
  const form = element(
    "form",
    "exercise-bar",
    ...labels,
    element("button", "", "Make a set"),
    warning,
  );
  form.onsubmit = (event) => {
    event.preventDefault();
    const names = counts.flatMap((count) => freshNames(count.name, +count.value));
    warning.textContent = names.length ? "" : "Ask for at least one problem.";
    if (names.length) go(`set=${names}`);
  };
  return form;
}

/** Whether the address leads to a heading, and so names no problem. */
const atPlace = () => document.getElementById(location.hash.slice(1)) !== null;

app.replaceChildren(bar, message, sheet);
document.getElementById("by-hand-set")?.replaceChildren(setForm());
if (!location.hash) history.replaceState(null, "", `#${latest()}`);
show(atPlace() ? latest() : location.hash.slice(1));
addEventListener("hashchange", () => {
  if (atPlace()) return;
  show(location.hash.slice(1) || latest());
  if (!bar.contains(document.activeElement))
    bar.querySelector("button")?.focus({ preventScroll: true });
  bar.scrollIntoView({ block: "nearest", behavior: "instant" });
});

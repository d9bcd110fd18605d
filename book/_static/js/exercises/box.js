// Save what is typed into an answer box. The box checks itself, as it does in a notebook.

import { asideFold } from "./aside.js";
import { element } from "./dom.js";
import { UNSAVED, Work, watch } from "./store.js";

/**
 * @param {HTMLElement} box
 * @param {string} text As the store keeps it: a line `label = answer` for each field.
 */
function fill(box, text) {
  for (const input of box.querySelectorAll("input")) {
    const label = `${input.name} = `;
    const line = text.split("\n").find((each) => each.startsWith(label));
    input.value = line?.slice(label.length) ?? "";
  }
}

/**
 * What a task's own box says of a text, off the page and without the store.
 * @param {import("./store.js").Task} task
 * @param {string} text
 */
export function tryBox(task, text) {
  const holder = Object.assign(element("div", ""), { innerHTML: task.box ?? "" });
  fill(holder, text);
  holder.querySelector("button")?.click();
  const passed = holder.querySelector("[data-status=passed]") !== null;
  return { passed, words: holder.querySelector("p")?.textContent ?? "" };
}

/**
 * Bind a box to the store, at any time: it gets back what was typed, and its mark.
 * @param {HTMLElement} box An `.answer-box`, as `answer_box` writes it.
 * @param {string} key The page's name in the store.
 */
export function keepBox(box, key) {
  const task = { name: box.dataset.name ?? "", title: "", starter: "", check: "", definition: "" };
  const page = {
    key,
    title: "",
    url: "",
    tasks: [{ ...task, kind: /** @type {const} */ ("answer") }],
  };
  const work = new Work(page, page.tasks[0]);
  const check = box.querySelector("button");
  const inputs = [...box.querySelectorAll("input")];
  const warning = Object.assign(element("div", "exercise-warning"), { role: "alert" });
  let base = "";
  const clearVerdict = () => {
    delete box.dataset.status;
    box.querySelector("p")?.replaceChildren();
  };

  box.id = `exercise-${work.task.name}`;
  box.append(warning, asideFold(work));
  box.addEventListener("input", () => {
    const before = base;
    const filled = inputs.filter((input) => input.value);
    base = filled.map((input) => `${input.name} = ${input.value}`).join("\n");
    clearVerdict();
    work.write(base, before);
  });
  check?.addEventListener("click", () => {
    work.mark({ [work.task.name]: base }, box.dataset.status === "passed");
  });
  watch(() => {
    warning.textContent = work.saved ? "" : UNSAVED;
    if (work.text === base) return;
    base = work.text;
    fill(box, base);
    clearVerdict();
    if (work.passed) check?.click();
  });
}

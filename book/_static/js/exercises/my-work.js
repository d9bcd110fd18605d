// The page "My work": what is done across the book, and saving and loading all of it.

import { tryBox } from "./box.js";
import { classForm } from "./class-form.js";
import { button, download, element, link, listing, pageData } from "./dom.js";
import { readFile, state, tally, textOf, writeFile } from "./file.js";
import { get, put, UNSAVED, Work, watch } from "./store.js";

/** @type {{ pages: import("./store.js").Page[], install: string }} */
const data = pageData();
const pages = data.pages.map((page) => ({
  ...page,
  works: page.tasks.map((task) => new Work(page, task)),
}));
const works = new Map(pages.flatMap((page) => page.works).map((work) => [work.id, work]));

const message = Object.assign(element("div", "my-work-message"), { role: "status" });
const student = Object.assign(element("input", ""), {
  value: get("student") ?? "",
  autocomplete: "name",
  oninput: () => put("student", student.value),
});
const picker = Object.assign(element("input", ""), { type: "file", hidden: true, onchange: load });

/** @param {...(string | Node)} parts */
function say(...parts) {
  message.replaceChildren(...parts.map((part) => (part instanceof Node ? part : paragraph(part))));
}

/** @param {string} text */
function paragraph(text) {
  return element("p", "", text);
}

function save() {
  const words = ["svm-work", ...(student.value.match(/[\p{L}\p{N}]+/gu) ?? [])];
  const name = `${words.join("-").slice(0, 60)}.ipynb`;
  download(name, writeFile(pages, student.value, data.install));
  say(`Your browser is saving ${name}.`);
}

function askForName() {
  say(
    "Nothing is saved yet. Type your name, so that a teacher can tell whose file it is.",
    element("div", "exercise-bar", button("Save without a name", save)),
  );
  student.focus();
}

async function load() {
  const [file] = picker.files ?? [];
  if (!file) return;
  picker.value = ""; // so that the same file can be chosen again
  let content;
  try {
    content = await readFile(file);
  } catch (error) {
    const cause = error instanceof Error ? error.message : error;
    return say(`${file.name} was not loaded. ${cause} Your work here is unchanged.`);
  }
  const { name, entries } = content;
  const known = entries.flatMap((entry) => {
    const work = works.get(entry.id);
    return work ? [{ work, text: textOf(entry, work.task), passed: entry.passed }] : [];
  });
  const answers = known.filter(({ work, text }) => text !== work.task.starter);
  const clashes = answers.filter(({ work, text }) => work.started && work.text !== text);

  /** @param {boolean} preferFile */
  const merge = (preferFile) => {
    let safe = true;
    for (const { work, text } of answers) {
      const keepOurs = !preferFile && work.started && work.text !== text;
      if (keepOurs) safe = work.setAside(text) && safe;
      else work.write(text);
      safe &&= work.saved;
    }
    for (const { work, passed } of known) if (passed) work.mark(passed, true);
    dropOutdatedMarks();
    if (name && (preferFile || !student.value.trim())) {
      student.value = name;
      put("student", name);
    }
    const unknown = entries.length - known.length;
    const notes = [
      `Answers loaded from ${file.name}: ${answers.length}.`,
      name && name !== student.value.trim() && `It bears another name than yours: ${name}.`,
      clashes.length &&
        "Where two differed, the other is under “Earlier versions” in its exercise.",
      unknown && `Left in the file, as this edition has no such exercise: ${unknown}.`,
      !safe && `${UNSAVED} Keep the file.`,
    ];
    say(notes.filter(Boolean).join(" "));
  };
  if (clashes.length === 0) return merge(false);
  const choices = [
    button("Keep this browser's", () => merge(false)),
    button("Use the file's", () => merge(true)),
    button("Cancel", () => say("Nothing was loaded.")),
  ];
  say(
    "The file and this browser have different answers to these exercises. Which should be in " +
      "use? The others are kept as earlier versions.",
    ...clashes.map(sideBySide),
    element("div", "exercise-bar", ...choices),
  );
}

/** @param {{ work: Work, text: string }} clash With the file's text. */
function sideBySide({ work, text }) {
  const page = pages.find(({ works }) => works.includes(work));
  return element(
    "div",
    "my-work-clash",
    element("strong", "", `${page?.title}: ${work.task.title}`),
    element("div", "", "In this browser", listing("", work.text)),
    element("div", "", "In the file", listing("", text)),
  );
}

/** A box may have other numbers than when it was passed. */
function dropOutdatedMarks() {
  for (const work of works.values()) {
    const { task, text, passed } = work;
    if (task.box && passed && !tryBox(task, text).passed) work.mark(passed, false);
  }
}

/** @param {(typeof pages)[number]} page */
function row(page) {
  const items = page.works.map((work) => {
    const words = state(work);
    const place = `exercise-${work.task.name}`;
    const item = element("li", "", link(work.task.title, `${page.url}#${place}`), ` ${words}`);
    item.dataset.state = words;
    return item;
  });
  const count = `: ${tally(page.works)}`;
  return [element("p", "", element("strong", "", page.title), count), element("ul", "", ...items)];
}

const bar = element(
  "div",
  "exercise-bar",
  button("Save my work", () => (student.value.trim() ? save() : askForName())),
  button("Load a file", () => picker.click()),
  picker,
);
const signature = element("p", "", element("label", "", "Your name ", student));
document.getElementById("my-work-file")?.replaceChildren(signature, bar, message);
document.getElementById("my-work-class")?.replaceChildren(...classForm(data.pages));
dropOutdatedMarks();
watch(() => {
  const total = paragraph(`In all, ${tally([...works.values()])}.`);
  document.getElementById("my-work-list")?.replaceChildren(total, ...pages.flatMap(row));
});

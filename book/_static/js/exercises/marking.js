// Mark one saved file afresh. Of the file, only the name and the answers' texts are used.

import { Python, PythonError } from "../python/client.js";
import { tryBox } from "./box.js";
import { readFile, textOf } from "./file.js";

/** The time limit for one answer. */
const SECONDS = 10;
const MARKING = "svmlib.teaching.exercises.marking";

/**
 * @typedef {import("./store.js").Page} Page
 * @typedef {{ passed: boolean, words: string, unusual?: boolean }} Verdict
 * @typedef {object} Row
 * @property {string} name
 * @property {string} file
 * @property {string[]} notes
 * @property {(Verdict | null)[] | null} cells Null for a file not marked, or a task not started.
 */

/**
 * @param {File} file
 * @param {Page[]} pages Those that count.
 * @param {Python} judge A Python that never runs a student's code.
 * @param {AbortSignal} signal
 * @returns {Promise<Row>} Rejects if it is stopped, or if Python itself does not start.
 */
export async function markFile(file, pages, judge, signal) {
  const content = await readFile(file).catch((error) => `${error.message}`);
  if (typeof content === "string") {
    return { name: "", file: file.name, notes: [`Not marked. ${content}`], cells: null };
  }
  const python = new Python();
  const cells = [];
  const notes = content.name ? [] : ["The file has no name in it."];
  const stop = () => python.stop();
  signal.addEventListener("abort", stop);
  try {
    for (const page of pages) {
      /** @type {import("./store.js").Texts} */
      const earlier = {};
      for (const task of page.tasks) {
        signal.throwIfAborted();
        const { name, definition } = task;
        const entry = content.entries.find(({ id }) => id === `${page.key}:${name}`);
        const source = entry ? textOf(entry, task) : task.starter;
        /** @type {Verdict | null} */
        let verdict = null;
        if (source !== task.starter) {
          verdict =
            task.kind === "answer"
              ? tryBox(task, source)
              : await tryCode(python, judge, { name, source, earlier, definition });
        }
        if (verdict?.unusual) notes.push(`${page.title}, ${task.title}: ${verdict.words}`);
        if (task.kind !== "answer") earlier[name] = source;
        cells.push(verdict);
      }
    }
    signal.throwIfAborted();
    return { name: content.name, file: file.name, notes, cells };
  } finally {
    signal.removeEventListener("abort", stop);
    stop();
  }
}

/**
 * The student's code can rewrite anything in its own Python, so a pass there is only a claim.
 * @param {Python} python
 * @param {Python} judge
 * @param {{ name: string, source: string, earlier: object, definition: string }} request
 * @returns {Promise<Verdict>}
 */
async function tryCode(python, judge, request) {
  /** @type {(words: string) => Verdict} */
  const unusual = (words) => ({ passed: false, words, unusual: true });
  await python.start();
  const timer = setTimeout(() => python.stop(), SECONDS * 1000);
  let reply;
  try {
    reply = await python.call(MARKING, "attempt", request);
  } catch (error) {
    python.stop();
    const late = error instanceof PythonError && error.kind === "stopped";
    return unusual(late ? `Stopped after ${SECONDS} seconds.` : "The code broke its Python.");
  } finally {
    clearTimeout(timer);
  }
  if (typeof reply?.refusal === "string") return { passed: false, words: reply.refusal };
  const { name, definition } = request;
  const values = typeof reply?.values === "string" ? reply.values : "";
  const passed = await judge.call(MARKING, "confirm", { name, definition, values });
  return passed
    ? { passed, words: "Right." }
    : unusual("It passed in its own Python, but its values are wrong.");
}

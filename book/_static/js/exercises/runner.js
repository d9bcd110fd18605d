// Send a card's code to Python, one card at a time, and hand back the report.

import { Python, PythonError } from "../python/client.js";
import { EDITION } from "./store.js";

/** @typedef {import("./card.js").Card} Card */

const ENDLESS = "If it would not finish, look for a loop that never ends.";
const SLOW = "A check takes a few seconds at most. If a loop never ends, press Stop.";
/** Milliseconds before a check counts as slow. */
const PATIENCE = 5000;
const NOT_STARTED = "Python had not started, so your code has not run. You can try again.";
/** Python prints this line before each call of the student's function. */
const NEXT_CALL = "\f";

export class Runner {
  #python = new Python({
    onProgress: ({ text, share }) => {
      if (text !== this.#progress) this.#busy?.show({ ...waiting(text, ""), share });
      this.#progress = text;
    },
    onPrint: (line) => {
      this.#printed = line === NEXT_CALL ? "" : `${this.#printed}${line}\n`;
    },
  });
  /** @type {Card[]} */
  cards = [];
  /** @type {Card | null} */
  #busy = null;
  #progress = "";
  #printed = "";

  /** @param {Card} card */
  async run(card) {
    if (this.#busy) return;
    this.#setBusy(card);
    this.#progress = this.#printed = "";
    let ifStopped = NOT_STARTED;
    let timer = 0;
    try {
      await this.#python.start();
      ifStopped = ENDLESS;
      card.show(waiting("Running…", ""));
      timer = setTimeout(() => card.show(waiting("Still running…", SLOW)), PATIENCE);
      await this.#check(card);
    } catch (error) {
      if (!(error instanceof PythonError)) throw error;
      card.show(
        error.kind === "stopped"
          ? { ...waiting("Stopped.", ifStopped), printed: this.#printed }
          : { status: "failed", headline: "Your code was not checked.", advice: error.message },
      );
    } finally {
      clearTimeout(timer);
      this.#setBusy(null);
    }
  }

  stop() {
    if (this.#busy) this.#python.stop();
  }

  /** @param {Card} card */
  async #check(card) {
    const { text: source, task } = card.work;
    const { name, definition, edition = "" } = task;
    const above = this.cards.slice(0, this.cards.indexOf(card));
    const earlier = Object.fromEntries(above.map(({ work }) => [work.task.name, work.text]));
    const request = { name, source, earlier, definition };
    const report = await this.#python.call("svmlib.teaching.exercises.page", "run", request);
    const about = { [EDITION]: edition, [name]: source };
    for (const used of report.used) about[used] = earlier[used];
    card.work.mark(about, report.status === "passed");
    card.show(report, about);
  }

  /** @param {Card | null} busy */
  #setBusy(busy) {
    this.#busy = busy;
    for (const card of this.cards) card.setBusy(busy !== null);
  }
}

/**
 * @param {string} headline
 * @param {string} advice
 * @returns {import("./report.js").Report}
 */
function waiting(headline, advice) {
  return { status: "waiting", headline, advice };
}

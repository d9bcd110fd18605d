// Send a card's code to Python, one card at a time, and hand back the report.

import { Python, PythonError } from "../python/client.js";

/** @typedef {import("./card.js").Card} Card */

const ENDLESS = "If it would not finish, look for a loop that never ends, here or in a step above.";

export class Runner {
  #python = new Python();
  /** @type {Card[]} */
  #cards = [];
  #busy = false;
  #warm = false;

  /** @param {Card} card */
  add(card) {
    this.#cards.push(card);
  }

  /** Start Python while the student types. If that fails, the next run tries again and says so. */
  warmUp() {
    if (!this.#warm) this.#python.start().catch(() => {});
    this.#warm = true;
  }

  /** @param {Card} card */
  async run(card) {
    if (this.#busy) return;
    this.#setBusy(true);
    try {
      card.show(waiting("Starting Python…", "The first time takes a few seconds."));
      await this.#python.start();
      card.show(waiting("Running…", ""));
      const above = this.#cards.slice(0, this.#cards.indexOf(card));
      const earlier = Object.fromEntries(above.map(({ name, code }) => [name, code]));
      const request = { name: card.name, source: card.code, earlier };
      card.show(await this.#python.call("svmlib.teaching.lab.page", "run", request));
      if (card.code !== request.source) card.markStale();
    } catch (error) {
      if (!(error instanceof PythonError)) throw error;
      card.show(
        error.kind === "stopped"
          ? waiting("Stopped.", ENDLESS)
          : { status: "failed", headline: "Your code was not checked.", advice: error.message },
      );
    } finally {
      this.#setBusy(false);
    }
  }

  stop() {
    if (!this.#busy) return;
    this.#python.stop();
    this.#warm = false;
  }

  /** @param {boolean} busy */
  #setBusy(busy) {
    this.#busy = busy;
    for (const card of this.#cards) card.setBusy(busy);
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

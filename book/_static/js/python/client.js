// Call svmlib from a page. Python runs in a worker, so the page stays alive and can stop it.

const STATIC = new URL("../../", import.meta.url);

const MISSING =
  "This copy of the book was built without Python for the browser (Pyodide and NumPy). " +
  "To add it, install Node.js and run “make book” while online.";

/** Why a call gave no value. The message is written for the reader. */
export class PythonError extends Error {
  /**
   * @param {"missing" | "failed" | "stopped" | "raised"} kind The site has no runtime, the runtime
   *   did not load or crashed, `stop` was called, or the function raised an exception.
   * @param {string} message
   */
  constructor(kind, message) {
    super(message);
    this.kind = kind;
  }
}

/** @param {string} cause */
function failure(cause) {
  const remedy = "Check your connection and try again, in a recent browser.";
  return new PythonError("failed", `Python could not run in this page (${cause}). ${remedy}`);
}

/**
 * The addresses of the wheels to load. Rejects with a PythonError if the site has no runtime.
 * @returns {Promise<string[]>}
 */
export async function findRuntime() {
  /** @type {string[]} */
  const wheels = await fetch(new URL("wheels.json", STATIC), { cache: "no-cache" })
    .then((response) => response.json())
    .catch(() => Promise.reject(failure("its list of files did not load")));
  if (wheels.length === 0) throw new PythonError("missing", MISSING);
  return wheels.map((wheel) => new URL(wheel, STATIC).href);
}

/** One worker, from its start until it is stopped or fails. */
class Session {
  #worker = new Worker(new URL("worker.js", import.meta.url), { type: "module" });
  /** @type {{ resolve: (value: unknown) => void, reject: (error: PythonError) => void }[]} */
  #waiting = [];
  /** @type {PythonError | null} */
  ended = null;

  constructor() {
    this.#worker.onerror = () => this.end(failure("its worker did not start"));
    this.#worker.onmessage = ({ data }) => {
      if (data.fatal) this.end(failure(data.error.trim().split("\n").at(-1)));
      else if (data.error) this.#waiting.shift()?.reject(new PythonError("raised", data.error));
      else this.#waiting.shift()?.resolve(data.value);
    };
    this.ready = this.#nextReply();
    findRuntime().then(
      (wheels) => this.#worker.postMessage({ wheels }),
      (error) => this.end(error),
    );
  }

  #nextReply() {
    return new Promise((resolve, reject) => this.#waiting.push({ resolve, reject }));
  }

  /** @param {object} message */
  async send(message) {
    await this.ready;
    if (this.ended) throw this.ended;
    this.#worker.postMessage(message);
    return this.#nextReply();
  }

  /** @param {PythonError} reason */
  end(reason) {
    this.ended = reason;
    this.#worker.terminate();
    for (const { reject } of this.#waiting.splice(0)) reject(reason);
  }
}

/** Python with NumPy and svmlib. It starts on first use, and afresh after a stop or a failure. */
export class Python {
  /** @type {Session | null} */
  #session = null;

  #live() {
    if (!this.#session || this.#session.ended) this.#session = new Session();
    return this.#session;
  }

  /** Resolves when Python is ready, which takes a few seconds. Rejects with a PythonError. */
  async start() {
    await this.#live().ready;
  }

  /**
   * Call `module.name(**keywords)`. Both ways it is JSON, so there is no infinity and no NaN.
   * @param {`svmlib.${string}`} module
   * @param {string} name
   * @param {object} keywords
   * @returns {Promise<any>} The function's value. Rejects with a PythonError.
   */
  call(module, name, keywords) {
    return this.#live().send({ module, name, json: JSON.stringify(keywords) });
  }

  /** End Python at once, even in an endless loop. Calls that are under way reject as "stopped". */
  stop() {
    this.#session?.end(new PythonError("stopped", "Python was stopped."));
  }
}

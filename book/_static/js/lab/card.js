// One editor with its buttons and its report, in place of a notebook cell.

import { element } from "./dom.js";
import { render } from "./report.js";
import { load, save } from "./storage.js";

const UNSAVED = "This browser does not let the page save your code. Copy it before you leave.";

/**
 * @param {string} text
 * @param {() => void} onclick
 */
function button(text, onclick) {
  return Object.assign(element("button", "", text), { type: "button", onclick });
}

export class Card {
  #starter;
  #editor;
  #check;
  #stop;
  #reset = button("Reset", () => this.#resetOrUndo());
  #report = element("div", "lab-report");
  #warning = element("p", "lab-warning");
  // CodeMirror draws only the lines that are on screen, so paper gets a copy.
  #paper = element("pre", "lab-paper");
  #node = element("div", "lab-card");
  /** @type {string | null} The code that Reset threw away, until the next edit. */
  #discarded = null;

  /**
   * @param {import("./cells.js").Cell} cell
   * @param {import("./editor.js").MakeEditor} makeEditor
   * @param {import("./runner.js").Runner} runner
   */
  constructor({ node, name, starter, isStep }, makeEditor, runner) {
    this.name = name;
    this.#starter = starter;
    const verb = isStep ? "Check" : "Run";
    const keys = element("span", "lab-keys", `Shift+Enter: ${verb}. Esc, then Tab: leave.`);
    keys.id = `lab-keys-${name}`;
    this.#check = button(verb, () => runner.run(this));
    this.#stop = button("Stop", () => runner.stop());
    this.#editor = makeEditor({
      code: load(name) ?? starter,
      label: `Python code for ${name}`,
      helpId: keys.id,
      onRun: () => runner.run(this),
      onChange: () => {
        this.#changed();
        runner.warmUp();
      },
    });
    this.#paper.textContent = this.code;
    this.#report.role = "status";
    this.#warning.role = "alert";
    this.setBusy(false);

    const bar = element("div", "lab-bar", this.#check, this.#stop, this.#reset, keys);
    this.#node.append(this.#editor.node, this.#paper, bar, this.#warning, this.#report);
    Object.assign(this.#node, { id: `lab-${name}`, role: "group", ariaLabel: name });
    node.replaceWith(this.#node);
  }

  get code() {
    return this.#editor.read();
  }

  /** @param {import("./report.js").Report} report */
  show(report) {
    this.#node.dataset.status = report.status;
    this.#report.replaceChildren(...render(report));
  }

  /** Keep the report in view while its advice is followed, but say that it is about older code. */
  markStale() {
    if (this.#node.dataset.status !== "passed" && this.#node.dataset.status !== "failed") return;
    this.#node.dataset.status = "waiting";
    this.#report.prepend(element("p", "lab-stale", "Before your last edit:"));
  }

  /**
   * A button that was really disabled would drop the keyboard's focus.
   * @param {boolean} busy Whether Python is at work, for this card or another.
   */
  setBusy(busy) {
    this.#check.ariaDisabled = String(busy);
    this.#stop.ariaDisabled = String(!busy);
  }

  #changed() {
    const { code } = this;
    this.#paper.textContent = code;
    this.#warning.textContent = save(this.name, code === this.#starter ? null : code)
      ? ""
      : UNSAVED;
    this.#discarded = null;
    this.#reset.textContent = "Reset";
    this.markStale();
  }

  #resetOrUndo() {
    const { code } = this;
    if (this.#discarded !== null) {
      this.#editor.write(this.#discarded);
    } else if (code !== this.#starter) {
      this.#editor.write(this.#starter);
      this.#discarded = code;
      this.#reset.textContent = "Undo reset";
      this.#report.replaceChildren();
      delete this.#node.dataset.status;
    }
  }
}

// Copy the scene as a link or as Python. The text is shown too, in case the clipboard refuses it.

import { asPython } from "./code.js";
import { onPress, part, write } from "./dom.js";
import { LONGEST_QUESTION, writeLink } from "./link.js";

/** @import { Store } from "./store.js" */

/** @param {Store} store */
export function connectSharing(store) {
  const text = part("export", HTMLTextAreaElement);
  const question = part("question", HTMLInputElement);
  question.maxLength = LONGEST_QUESTION;

  function link() {
    const scene = { ...store.state.scene, ask: question.value.trim() };
    return new URL(`#${writeLink(scene)}`, location.href).href;
  }

  async function copy() {
    try {
      await navigator.clipboard.writeText(text.value);
      write("copied", "Copied to the clipboard.");
    } catch {
      text.select();
      write("copied", "The browser refused the clipboard. Copy the selected text yourself.");
    }
  }

  /**
   * @param {string} title
   * @param {string} content
   * @param {boolean} isLink
   */
  function open(title, content, isLink) {
    write("dialog-title", title);
    write("copied", "");
    text.value = content;
    text.rows = isLink ? 4 : 12;
    part("question-row").hidden = !isLink;
    part("dialog", HTMLDialogElement).showModal();
    copy();
  }

  onPress("python", () => open("This fit in Python", asPython(store.state.scene), false));
  onPress("link", () => {
    question.value = store.state.scene.ask;
    open("A link to this scene", link(), true);
  });
  question.addEventListener("input", () => {
    text.value = link();
    write("copied", "");
  });
  onPress("copy", copy);
  onPress("close", () => part("dialog", HTMLDialogElement).close());
}

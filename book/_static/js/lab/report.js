// Show what the checker said.

import { element } from "./dom.js";

/**
 * @typedef {object} Report What svmlib.teaching.lab.page.run returns.
 * @property {"passed" | "failed" | "waiting"} status
 * @property {string} headline
 * @property {string} advice Backticks mark code.
 * @property {string} [detail]
 * @property {{ url: string, alt: string } | null} [picture]
 * @property {string} [printed]
 */

/**
 * @param {Report} report
 * @returns {HTMLElement[]}
 */
export function render({ headline, advice, detail, picture, printed }) {
  const words = advice.split("`").map((part, k) => (k % 2 ? element("code", "", part) : part));
  /** @type {HTMLElement[]} */
  const parts = [element("p", "lab-verdict", element("strong", "", headline), " ", ...words)];
  if (picture) parts.push(Object.assign(new Image(), { src: picture.url, alt: picture.alt }));
  if (detail) parts.push(listing("lab-detail", detail));
  if (printed) parts.push(element("p", "", "Your code printed:"), listing("lab-printed", printed));
  return parts;
}

/**
 * @param {string} className
 * @param {string} text
 */
function listing(className, text) {
  // It may scroll, so the keyboard must be able to reach it.
  return Object.assign(element("pre", className, text), { tabIndex: 0 });
}

// Which problems an address names. Readers keep addresses, so a form may be added but never changed.

import { kernel, kkt, LAST, margin, slack, stream } from "./generate.js";
import { explainKernel } from "./kernel.js";
import { explainKkt } from "./kkt.js";
import { explainMargin } from "./margin.js";
import { explainSlack } from "./slack.js";

/** @type {Record<string, { title: string, make: (n: number) => import("./tex.js").Problem }>} */
export const KINDS = {
  margin: { title: "Hard margin", make: (n) => explainMargin(margin(stream(n))) },
  slack: { title: "Slacks", make: (n) => explainSlack(slack(stream(n))) },
  kernel: { title: "Kernel prediction", make: (n) => explainKernel(kernel(stream(n))) },
  kkt: { title: "KKT conditions", make: (n) => explainKkt(kkt(stream(n))) },
};
export const LARGEST_SET = 40;

export class BadAddress extends Error {}

/** @param {string} name Such as margin-17. */
function lookUp(name) {
  const [, kind, number] = /^([a-z]+)-([1-9]\d*)$/.exec(name) ?? [];
  if (!Object.hasOwn(KINDS, kind) || +number > LAST) {
    throw new BadAddress(
      `There is no problem “${name.slice(0, 40)}”. A name is a kind (${Object.keys(KINDS).join(", ")}) ` +
        `and a number from 1 to ${LAST}, as in margin-17.`,
    );
  }
  return { name, kind, title: `${KINDS[kind].title} ${number}`, ...KINDS[kind].make(+number) };
}

/** @typedef {ReturnType<typeof lookUp>} Named */

/** @param {string} address What follows the #. */
export function readAddress(address) {
  const [[view, list] = ["", ""]] = new URLSearchParams(address);
  if (!["problem", "set", "key"].includes(view)) {
    throw new BadAddress("After the # it should have problem=, set= or key=.");
  }
  const names = view === "problem" ? [list] : list.split(",");
  if (names.length > LARGEST_SET) {
    throw new BadAddress(
      `A set has at most ${LARGEST_SET} problems, and this has ${names.length}.`,
    );
  }
  return { view, list, problems: names.map(lookUp) };
}

/** @type {(kind: string, count: number, other?: string) => string[]} Names, none of them `other`. */
export function freshNames(kind, count, other = "") {
  const names = new Set([other]);
  while (names.size <= count) names.add(`${kind}-${1 + Math.floor(Math.random() * LAST)}`);
  return [...names].slice(1);
}

// A scene as the part of an address after "#". Values are only ever read as numbers, as names
// from a fixed list, or as plain text.

import {
  defaultScene,
  KERNEL_SETTINGS,
  MOST_POINTS,
  makePoint,
  REACH,
  withDropped,
  withPoints,
} from "./scene.js";

/** @import { Presets, Scene } from "./scene.js" */

export const LONGEST_QUESTION = 400;

const RANGES = { C: [0.0001, 1000000], gamma: [0.001, 1000], degree: [1, 6], coef0: [0, 10] };
const KEYS = ["preset", "points", "dropped", "kernel", ...Object.keys(RANGES), "ask"];

/** The message says what is wrong with the link. */
export class DamagedLink extends Error {}

/** @param {string} text */
const quoted = (text) => `“${text.length > 30 ? `${text.slice(0, 30)}…` : text}”`;

/**
 * NaN unless the text is a decimal number. `Number` alone would take "" and "0x1f".
 * @param {string} text
 */
const toNumber = (text) => (/^[-+]?(\d+(\.\d*)?|\.\d+)(e[-+]?\d+)?$/i.test(text) ? +text : NaN);

/**
 * @param {string} what
 * @param {string} text
 * @param {string[]} names
 */
function oneOf(what, text, names) {
  if (names.includes(text)) return text;
  throw new DamagedLink(`${what} must be one of ${names.join(", ")}, but it is ${quoted(text)}.`);
}

/** @param {string} fragment */
function readFields(fragment) {
  /** @type {Map<string, string>} */
  const fields = new Map();
  for (const field of fragment.split("&").filter(Boolean)) {
    const [key, ...value] = field.split("=");
    if (fields.has(oneOf("A setting", key, KEYS))) throw new DamagedLink(`It sets ${key} twice.`);
    try {
      fields.set(key, decodeURIComponent(value.join("=")));
    } catch {
      throw new DamagedLink(`The value of ${key} has a broken % code.`);
    }
  }
  return fields;
}

/**
 * @param {keyof typeof RANGES} key
 * @param {string} text
 */
function readSetting(key, text) {
  if (key === "C" && text === "inf") return Infinity;
  const [least, most] = RANGES[key];
  const value = toNumber(text);
  if (least <= value && value <= most && (key !== "degree" || Number.isInteger(value)))
    return value;
  const kind = { C: "inf or a", degree: "a whole", gamma: "a", coef0: "a" }[key];
  throw new DamagedLink(
    `${key} must be ${kind} number from ${least} to ${most}, but it is ${quoted(text)}.`,
  );
}

/** @param {string} text */
function readPoints(text) {
  const entries = text ? text.split(";") : [];
  if (entries.length > MOST_POINTS) {
    throw new DamagedLink(`It has ${entries.length} points, and the limit is ${MOST_POINTS}.`);
  }
  return entries.map((entry, i) => {
    const row = entry.split(",").map(toNumber);
    const [x1, x2, y] = row.map(Math.abs);
    if (row.length === 3 && x1 <= REACH && x2 <= REACH && y === 1) return makePoint(row);
    throw new DamagedLink(
      `Point ${i + 1} must be two coordinates from −${REACH} to ${REACH} and a label of −1 or 1, ` +
        `but it is ${quoted(entry)}.`,
    );
  });
}

/**
 * @param {Scene} scene
 * @param {string} text The numbers of the dropped points, counted from 1.
 */
function readDropped(scene, text) {
  const numbers = text.split(",").map(toNumber);
  if (numbers.every((n) => scene.points[n - 1])) {
    return withDropped(scene, (_, i) => numbers.includes(i + 1));
  }
  throw new DamagedLink(`dropped must list numbers of points, but it is ${quoted(text)}.`);
}

/**
 * The scene that a fragment describes. Throws a DamagedLink if there is none.
 * @param {string} fragment
 * @param {Presets} presets
 */
export function readLink(fragment, presets) {
  const fields = readFields(fragment);
  if (fields.has("preset") && fields.has("points")) {
    throw new DamagedLink("It has both a preset and points of its own.");
  }
  let scene = defaultScene(presets);
  for (const [key, text] of fields) {
    if (key === "preset") {
      const preset = oneOf("The preset", text, Object.keys(presets));
      scene = { ...scene, preset, points: presets[preset].map(makePoint) };
    } else if (key === "points") {
      scene = withPoints(scene, readPoints(text));
    } else if (key === "kernel") {
      scene = { ...scene, kernel: oneOf("The kernel", text, Object.keys(KERNEL_SETTINGS)) };
    } else if (key === "C" || key === "gamma" || key === "degree" || key === "coef0") {
      scene = { ...scene, [key]: readSetting(key, text) };
    }
  }
  const ask = fields.get("ask") ?? "";
  if (ask.length > LONGEST_QUESTION) {
    throw new DamagedLink(`Its question is longer than ${LONGEST_QUESTION} characters.`);
  }
  const dropped = fields.get("dropped");
  return { ...(dropped ? readDropped(scene, dropped) : scene), ask };
}

/**
 * Percent-encode. Brackets would end a Markdown link, and a last full stop is lost in an email.
 * @param {string} text
 */
function encode(text) {
  const code = (/** @type {string} */ mark) => `%${mark.charCodeAt(0).toString(16).toUpperCase()}`;
  return encodeURIComponent(text.replace(/\p{Surrogate}/gu, "")).replace(/[()]|[.!]$/g, code);
}

/**
 * The fragment for a scene. Coordinates keep six decimals.
 * @param {Scene} scene
 */
export function writeLink(scene) {
  const rows = scene.points.map(({ x1, x2, y }) => [+x1.toFixed(6), +x2.toFixed(6), y]);
  const dropped = scene.points.flatMap((point, i) => (point.dropped ? [i + 1] : []));
  return [
    scene.preset ? `preset=${scene.preset}` : `points=${rows.join(";")}`,
    ...(dropped.length ? [`dropped=${dropped}`] : []),
    `kernel=${scene.kernel}`,
    `C=${scene.C === Infinity ? "inf" : scene.C}`,
    ...KERNEL_SETTINGS[scene.kernel].map((key) => `${key}=${scene[key]}`),
    ...(scene.ask ? [`ask=${encode(scene.ask)}`] : []),
  ].join("&");
}

// A scene is everything that a link can share. Scenes are never changed: each edit makes a new one.

/**
 * @typedef {object} Point
 * @property {number} id Stays the same when the point moves, or others are deleted.
 * @property {number} x1
 * @property {number} x2
 * @property {number} y The label, -1 or +1.
 * @property {boolean} dropped Whether the fit leaves it out.
 *
 * @typedef {object} Scene
 * @property {string | null} preset The data set's name, until a point is edited.
 * @property {Point[]} points
 * @property {string} kernel "linear", "poly" or "rbf".
 * @property {number} C Infinity for a hard margin.
 * @property {number} gamma
 * @property {number} degree
 * @property {number} coef0
 * @property {string} ask A question for the reader.
 *
 * @typedef {Record<string, number[][]>} Presets The rows (x1, x2, y) of each data set.
 */

export const MOST_POINTS = 200;
/** No coordinate is farther from zero than this. */
export const REACH = 10;

const DEFAULTS = { kernel: "linear", C: 1, gamma: 1, degree: 2, coef0: 1, ask: "" };

/** @type {Record<string, ("gamma" | "degree" | "coef0")[]>} */
export const KERNEL_SETTINGS = { linear: [], poly: ["degree", "gamma", "coef0"], rbf: ["gamma"] };

let lastId = 0;

/**
 * @param {number[]} row
 * @returns {Point}
 */
export function makePoint([x1, x2, y]) {
  lastId += 1;
  return { id: lastId, x1, x2, y, dropped: false };
}

/** @param {Point} point */
export const asRow = ({ x1, x2, y }) => [x1, x2, y];

/**
 * @param {Presets} presets
 * @returns {Scene}
 */
export function defaultScene(presets) {
  return { ...DEFAULTS, preset: "separable", points: presets.separable.map(makePoint) };
}

/**
 * The points that the fit uses.
 * @param {Scene} scene
 */
export const kept = (scene) => scene.points.filter((point) => !point.dropped);

/**
 * @param {Scene} scene
 * @param {Point[]} points
 * @returns {Scene}
 */
export const withPoints = (scene, points) => ({ ...scene, preset: null, points });

/**
 * @param {Scene} scene
 * @param {(point: Point, index: number) => boolean} isDropped
 * @returns {Scene}
 */
export function withDropped(scene, isDropped) {
  const points = scene.points.map((point, i) => ({ ...point, dropped: isDropped(point, i) }));
  return { ...scene, points };
}

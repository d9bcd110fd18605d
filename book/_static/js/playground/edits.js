// What a reader can do to a point, whether by pointer, key or button.

import { part } from "./dom.js";
import { kept, MOST_POINTS, makePoint, REACH, withPoints } from "./scene.js";

/** @import { Frame } from "./frame.js" */
/** @import { Point } from "./scene.js" */
/** @import { Store } from "./store.js" */

/**
 * The nearest position that is on show, to two decimals.
 * @param {Frame} frame
 * @param {number[]} position
 */
function confine({ left, bottom, width, height }, [x1, x2]) {
  const edge = height / 50;
  return [
    [x1, left + edge, left + width - edge],
    [x2, bottom + edge, bottom + height - edge],
  ].map(([x, least, most]) => +Math.min(Math.max(x, least, -REACH), most, REACH).toFixed(2));
}

/**
 * @param {Store} store
 * @param {(point: Point) => Point[]} replace What takes the place of the chosen point.
 */
function replaceSelection(store, replace, draft = false) {
  const { selection, state } = store;
  if (!selection) return;
  const points = state.scene.points.flatMap((point) =>
    point === selection ? replace(point) : point,
  );
  store.edit(withPoints(state.scene, points), { draft });
}

/**
 * Add a point of the class that the toolbar shows, and choose it.
 * @param {Store} store
 * @param {number[]} position
 */
export function add(store, position) {
  const { scene, frame } = store.state;
  if (scene.points.length >= MOST_POINTS) {
    store.set({ notice: `The playground holds ${MOST_POINTS} points. Delete one to add another.` });
    return;
  }
  const y = part("add-positive", HTMLInputElement).checked ? 1 : -1;
  const point = makePoint([...confine(frame, position), y]);
  store.edit(withPoints(scene, [...scene.points, point]), { selected: point.id });
}

/**
 * Move the chosen point, as part of a drag that `store.settle` ends.
 * @param {Store} store
 * @param {number[]} position
 */
export function move(store, position) {
  const [x1, x2] = confine(store.state.frame, position);
  replaceSelection(store, (point) => [{ ...point, x1, x2 }], true);
}

/** @param {Store} store */
export function relabel(store) {
  replaceSelection(store, (point) => [{ ...point, y: -point.y }]);
}

/** @param {Store} store */
export function remove(store) {
  replaceSelection(store, () => []);
}

/**
 * Choose the next point to the right (+1) or to the left (-1), going round at the end.
 * @param {Store} store
 * @param {number} direction
 * @param {(point: Point) => boolean} eligible
 */
export function chooseNext(store, direction, eligible = () => true) {
  const { scene, selected } = store.state;
  const order = kept(scene).sort((a, b) => direction * (a.x1 - b.x1 || a.x2 - b.x2 || a.id - b.id));
  const after = order.findIndex((point) => point.id === selected) + 1;
  store.set({ selected: [...order.slice(after), ...order].find(eligible)?.id ?? selected });
}

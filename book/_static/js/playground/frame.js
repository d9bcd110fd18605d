// The part of the plane on show, and its place in the picture. Both axes have the same scale.

/** @import { Point } from "./scene.js" */

/**
 * @typedef {{ left: number, bottom: number, width: number, height: number }} Frame
 * @typedef {{ left: number, bottom: number, cell: number, columns: number, rows: number }} Grid
 */

/** The picture's size, as in its viewBox. */
export const [WIDTH, HEIGHT] = [480, 400];

/**
 * A frame that holds the points, with room to drag them.
 * @param {Point[]} points
 * @returns {Frame}
 */
export function frameAround(points) {
  const [across, up] = /** @type {const} */ (["x1", "x2"]).map((axis) => {
    const values = points.length ? points.map((point) => point[axis]) : [-2, 2];
    const middle = Math.round(Math.min(...values) + Math.max(...values)) / 2;
    return { middle, span: 2 * Math.max(...values.map((value) => Math.abs(value - middle))) };
  });
  const height = Math.max(3, Math.ceil(0.7 + Math.max(up.span, (across.span * HEIGHT) / WIDTH)));
  const width = (height * WIDTH) / HEIGHT;
  return { left: across.middle - width / 2, bottom: up.middle - height / 2, width, height };
}

/**
 * @param {Frame} frame
 * @param {number} x1
 * @param {number} x2
 */
export function toPicture({ left, bottom, width, height }, x1, x2) {
  return [((x1 - left) / width) * WIDTH, (1 - (x2 - bottom) / height) * HEIGHT];
}

/**
 * @param {Frame} frame
 * @param {number[]} position
 */
export function fromPicture({ left, bottom, width, height }, [x, y]) {
  return [left + (x / WIDTH) * width, bottom + (1 - y / HEIGHT) * height];
}

/**
 * A grid with so many cells across the frame, and one more beyond each edge.
 * @param {Frame} frame
 * @param {number} cells
 * @returns {Grid}
 */
export function gridOver({ left, bottom, width, height }, cells) {
  const cell = width / cells;
  const rows = Math.ceil(height / cell) + 3;
  return { left: left - cell, bottom: bottom - cell, cell, columns: cells + 3, rows };
}

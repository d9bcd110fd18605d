// The plane: axes, the boundary, the margins and the points.

import { label, line, part, svg } from "./dom.js";
import { show } from "./format.js";
import { HEIGHT, toPicture, WIDTH } from "./frame.js";
import { Markers } from "./markers.js";

/** @import { Fit } from "./fit.js" */
/** @import { Frame } from "./frame.js" */
/** @import { Store } from "./store.js" */
/** @typedef {typeof import("d3-contour").contours} Tracer */

/** @param {Frame} frame */
function axes(frame) {
  const spacing = frame.height > 10 ? 5 : 1;
  const parts = [];
  for (let value = -15; value <= 15; value += spacing) {
    const [x, y] = toPicture(frame, value, value);
    parts.push(line("pg-rule", [x, 0], [x, HEIGHT]), line("pg-rule", [0, y], [WIDTH, y]));
    if (x > 24 && x < WIDTH - 36) parts.push(label(show(value), [x, HEIGHT - 6]));
    if (y > 36 && y < HEIGHT - 24) parts.push(label(show(value), [6, y + 4], "start"));
  }
  const names = [
    label("x₁", [WIDTH - 8, HEIGHT - 8], "end", "pg-name"),
    label("x₂", [6, 18], "start", "pg-name"),
  ];
  return [...parts, ...names];
}

/**
 * The shaded sides, the margins and the boundary.
 * @param {Fit} fit
 * @param {Frame} frame
 * @param {Tracer} contours
 */
function levels({ model, grid }, frame, contours) {
  if (!model) return [];
  const tracer = contours().size([grid.columns, grid.rows]);
  /** The tracer puts node k at k + ½. */
  const place = (/** @type {number[]} */ [column, row]) =>
    toPicture(
      frame,
      grid.left + (column - 0.5) * grid.cell,
      grid.bottom + (row - 0.5) * grid.cell,
    ).map((coordinate) => Math.round(coordinate * 10) / 10);
  /**
   * The outline of the region where the scores are at least the level.
   * @param {number[]} scores
   * @param {number} level
   */
  const above = (scores, level) =>
    tracer
      .contour(scores, level)
      .coordinates.flat()
      .map((ring) => `M${ring.map(place).join("L")}Z`)
      .join("");

  const [lower, boundary, upper] = [-1, 0, 1].map((level) => above(model.scores, level));
  const everywhere = `M-99 -99H${WIDTH + 99}V${HEIGHT + 99}H-99Z`;
  const withAllPoints = model.comparison?.scores;
  return [
    ["pg-side pg-negative", everywhere + boundary],
    ["pg-side pg-negative", everywhere + lower],
    ["pg-side pg-positive", boundary],
    ["pg-side pg-positive", upper],
    ["pg-before", withAllPoints ? above(withAllPoints, 0) : ""],
    ["pg-margin", lower + upper],
    ["pg-boundary", boundary],
  ].map(([style, d]) => svg("path", { class: style, d }));
}

/**
 * @param {Store} store
 * @param {Tracer | null} contours Null if the site has no runtime, which the tracer is part of.
 */
export function showPlane(store, contours) {
  const picture = part("plane", SVGSVGElement);
  const [field, rules] = [svg("g", {}), svg("g", {})];
  picture.append(rules, field);
  const markers = new Markers(picture, 1);
  /** @type {{ frame?: Frame, fit?: Fit | null }} */
  let drawn = {};

  store.watch((state) => {
    const { frame, fit } = state;
    if (frame !== drawn.frame) rules.replaceChildren(...axes(frame));
    if (frame !== drawn.frame || fit !== drawn.fit) {
      field.replaceChildren(...(fit && contours ? levels(fit, frame, contours) : []));
    }
    drawn = { frame, fit };
    markers.draw(state, ({ x1, x2 }) => toPicture(frame, x1, x2));
  });
  return markers;
}

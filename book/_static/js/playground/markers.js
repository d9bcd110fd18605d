// The points of one view. All three views draw them alike, so a point is known by its look.

import { svg } from "./dom.js";

/** @import { Point } from "./scene.js" */
/** @import { State } from "./store.js" */

const CIRCLE = "M-5 0a5 5 0 1 0 10 0a5 5 0 1 0 -10 0";
const TRIANGLE = "M0 -6.6L5.9 3.8H-5.9Z";
const BRACKETS = "M-14 -7v-7h7M7 -14h7v7M14 7v7h-7M-7 14h-7v-7";
const DIAMOND = "M0 -16L16 0L0 16L-16 0Z";

/** How near a press must be to pick a point, in screen pixels. */
const [MOUSE_REACH, FINGER_REACH] = [12, 22];

export class Markers {
  /** @type {Map<number, { element: SVGElement, position: number[], dropped: boolean }>} */
  #drawn = new Map();
  #points = svg("g", {});
  #marks = svg("g", {});

  /**
   * @param {SVGSVGElement} picture
   * @param {number} size The markers' scale.
   */
  constructor(picture, size) {
    this.picture = picture;
    this.size = size;
    picture.append(this.#points, this.#marks);
  }

  /** @param {number[]} position */
  #transform([x, y]) {
    return `translate(${x.toFixed(1)} ${y.toFixed(1)}) scale(${this.size})`;
  }

  /**
   * @param {State} state
   * @param {(point: Point) => number[] | undefined} place Where a point goes, if it is in this view.
   */
  draw({ scene, fit, selected }, place) {
    const before = this.#drawn;
    this.#drawn = new Map();
    /** @type {SVGElement[]} */
    const marks = [];
    for (const point of scene.points) {
      const { id, y, dropped } = point;
      const position = place(point);
      if (!position) continue;
      const transform = this.#transform(position);
      const element =
        before.get(id)?.element ??
        this.#points.appendChild(svg("g", {}, svg("circle", { r: 9.5 }), svg("path", {})));
      const kind = dropped ? "dropped" : (fit?.roles.get(id)?.kind ?? "zero");
      update(element, "class", `pg-point pg-${y > 0 ? "positive" : "negative"} pg-${kind}`);
      update(element, "transform", transform);
      update(element.children[1], "d", y > 0 ? CIRCLE : TRIANGLE);
      this.#drawn.set(id, { element, position, dropped });
      if (dropped) continue;
      if (fit?.flagged.includes(id))
        marks.push(svg("path", { class: "pg-flag", d: DIAMOND, transform }));
      if (id !== selected) continue;
      marks.push(svg("path", { class: "pg-chosen", d: BRACKETS, transform }));
      if (element.nextSibling) this.#points.append(element); // on top of its neighbours
    }
    for (const [id, { element }] of before) if (!this.#drawn.has(id)) element.remove();
    this.#marks.replaceChildren(...marks);
  }

  /**
   * A place on the screen, in the picture's own coordinates.
   * @param {{ clientX: number, clientY: number }} place
   */
  locate({ clientX, clientY }) {
    const { x, y } = new DOMPoint(clientX, clientY).matrixTransform(
      this.picture.getScreenCTM()?.inverse(),
    );
    return [x, y];
  }

  /**
   * The id of the point that a press picks, or null.
   * @param {PointerEvent} press
   */
  pick(press) {
    const [x, y] = this.locate(press);
    const reach = press.pointerType === "touch" ? FINGER_REACH : MOUSE_REACH;
    let least = reach / (this.picture.getScreenCTM()?.a ?? 1);
    let nearest = null;
    for (const [id, { position, dropped }] of this.#drawn) {
      const distance = Math.hypot(position[0] - x, position[1] - y);
      if (!dropped && distance < least) [nearest, least] = [id, distance];
    }
    return nearest;
  }
}

/**
 * Setting an attribute costs a restyle even if the value is the same.
 * @param {Element} element
 * @param {string} name
 * @param {string} value
 */
function update(element, name, value) {
  if (element.getAttribute(name) !== value) element.setAttribute(name, value);
}

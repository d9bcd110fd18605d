// Mouse, pen and touch in the plane: press a point to choose and drag it, or empty space to add one.

import { add, move } from "./edits.js";
import { fromPicture, toPicture } from "./frame.js";

/** @import { Markers } from "./markers.js" */
/** @import { Store } from "./store.js" */

/** A press that travels fewer screen pixels than this is a click. */
const SLACK = 4;

/**
 * @param {Store} store
 * @param {Markers} markers
 */
export function followPointer(store, markers) {
  const { picture } = markers;
  /**
   * The press under way. `grip` leads from the pointer to the point that it holds, if any.
   * @type {{ start: PointerEvent, grip: number[] | null, travelled: boolean } | null}
   */
  let press = null;

  picture.addEventListener("pointerdown", (start) => {
    if (start.button !== 0 || !start.isPrimary) return;
    const selected = markers.pick(start);
    press = { start, grip: null, travelled: false };
    picture.setPointerCapture(start.pointerId);
    if (selected === null) return;
    store.set({ selected });
    const point = store.selection;
    if (!point) return;
    const [x, y] = markers.locate(start);
    const [centreX, centreY] = toPicture(store.state.frame, point.x1, point.x2);
    press.grip = [centreX - x, centreY - y];
  });

  // A finger on a point drags it. Anywhere else it scrolls the page, as usual.
  picture.addEventListener("touchstart", (touch) => press?.grip && touch.preventDefault(), {
    passive: false,
  });

  picture.addEventListener("pointermove", (event) => {
    if (!press) picture.classList.toggle("pg-grab", markers.pick(event) !== null);
    if (press?.start.pointerId !== event.pointerId) return;
    const { start, grip } = press;
    press.travelled ||= Math.hypot(event.x - start.x, event.y - start.y) >= SLACK;
    if (!grip || !press.travelled) return;
    const [x, y] = markers.locate(event);
    move(store, fromPicture(store.state.frame, [x + grip[0], y + grip[1]]));
  });

  /** @param {PointerEvent} event */
  function release(event) {
    if (press?.start.pointerId !== event.pointerId) return;
    const clickedOnNothing = event.type === "pointerup" && !press.grip && !press.travelled;
    press = null;
    if (clickedOnNothing) add(store, fromPicture(store.state.frame, markers.locate(event)));
    store.settle();
  }
  picture.addEventListener("pointerup", release);
  picture.addEventListener("pointercancel", release);
}

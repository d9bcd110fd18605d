// The buttons that edit points: relabel, delete, undo, and drop all but the support vectors.

import { revealComment } from "./commentary.js";
import { enable, onPress, write } from "./dom.js";
import { relabel, remove } from "./edits.js";
import { withDropped } from "./scene.js";

/** @import { Scene } from "./scene.js" */
/** @import { Store } from "./store.js" */

/** @param {Scene} scene */
const hasDropped = (scene) => scene.points.some((point) => point.dropped);

/** @param {Store} store */
export function connectButtons(store) {
  onPress("relabel", () => relabel(store));
  onPress("delete", () => remove(store));
  onPress("undo", () => store.undo());
  onPress("drop", () => {
    const { scene, fit } = store.state;
    if (hasDropped(scene)) store.edit(withDropped(scene, () => false));
    else if (fit?.scene === scene) {
      store.edit(withDropped(scene, ({ id }) => fit.roles.get(id)?.kind === "zero"));
    }
    revealComment();
  });
  store.watch(({ scene, fit, past }) => {
    const model = fit?.model;
    const canDrop = !model?.smo && Boolean(model?.points.some(({ kind }) => kind === "zero"));
    enable("relabel", store.selection !== undefined);
    enable("delete", store.selection !== undefined);
    enable("undo", past.length > 0);
    enable("drop", hasDropped(scene) || canDrop);
    write("drop", hasDropped(scene) ? "Bring the points back" : "Drop the other points and refit");
  });
}

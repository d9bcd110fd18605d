// Put the playground together. Controls change the store, and views watch it.

import { findRuntime } from "../python/client.js";
import { followAddress } from "./address.js";
import { connectButtons } from "./buttons.js";
import { showCharts } from "./charts.js";
import { showCommentary } from "./commentary.js";
import { makeFit } from "./fit.js";
import { keepFitted } from "./fitter.js";
import { followKeyboard } from "./keyboard.js";
import { showPlane } from "./plane.js";
import { followPointer } from "./pointer.js";
import { showReadouts } from "./readouts.js";
import { defaultScene } from "./scene.js";
import { connectSettings } from "./settings.js";
import { connectSharing } from "./sharing.js";
import { connectStepper } from "./stepper.js";
import { Store } from "./store.js";

const STATIC = new URL("../../", import.meta.url);

const [{ presets, opening }, tracer] = await Promise.all([
  fetch(new URL("playground.json", STATIC)).then((response) => response.json()),
  findRuntime().then(
    () => import(new URL("runtime/contours.js", STATIC).href),
    // A site without a runtime has no tracer either. The fitter tells the reader.
    (error) => (error.kind === "missing" ? null : Promise.reject(error)),
  ),
]);

const store = new Store(defaultScene(presets));
store.set({ fit: makeFit(store.state.scene, opening.grid, opening.view) });
followAddress(store, presets);

followPointer(store, showPlane(store, tracer?.contours ?? null));
followKeyboard(store);
showCharts(store);
showReadouts(store);
showCommentary(store);
connectSettings(store, presets);
connectButtons(store);
connectStepper(store);
connectSharing(store);
keepFitted(store);

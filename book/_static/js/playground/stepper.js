// The controls that walk through SMO.

import { revealComment } from "./commentary.js";
import { enable, onPress, part, write } from "./dom.js";

/** @import { Store } from "./store.js" */

/** Milliseconds between steps while playing. */
const BEAT = 600;

/** @param {Store} store */
export function connectStepper(store) {
  const slider = part("step", HTMLInputElement);
  let timer = 0;

  const lastStep = () => store.state.fit?.model?.smo?.steps ?? 1;

  /** @param {number} step */
  const goTo = (step) => store.set({ step: Math.min(Math.max(step, 1), lastStep()) });
  /** @param {number} steps */
  const advance = (steps) => goTo((store.state.step ?? 0) + steps);

  function pause() {
    clearInterval(timer);
    timer = 0;
    write("play", "Play");
  }

  function play() {
    if (store.state.step === lastStep()) goTo(1);
    else advance(1);
    timer = setInterval(() => store.state.python === "ready" && advance(1), BEAT);
    write("play", "Pause");
  }

  onPress("smo", () => {
    store.set({ step: store.state.step === null ? 1 : null });
    if (store.state.step === null) return;
    part("next").focus({ preventScroll: true });
    revealComment();
  });
  onPress("play", () => (timer ? pause() : play()));
  for (const [name, steps] of Object.entries({ back: -1, next: 1 })) {
    onPress(name, () => {
      pause();
      advance(steps);
    });
  }
  slider.addEventListener("input", () => {
    pause();
    goTo(slider.valueAsNumber);
  });

  store.watch(({ step, fit, python }) => {
    if (step === null || step === lastStep()) pause();
    const running = python === "ready" || python === "fitting";
    enable("smo", step !== null || (running && Boolean(fit?.model)));
    write("smo", step === null ? "Step through SMO" : "Leave SMO");
    part("stepper").hidden = step === null;
    if (step === null) return;
    slider.max = String(lastStep());
    slider.valueAsNumber = step;
    enable("back", step > 1);
    enable("next", step < lastStep());
  });
}

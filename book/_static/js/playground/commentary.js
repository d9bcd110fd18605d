// The words beside the plane: the question, what Python is doing, and what the fit shows.

import { PythonError } from "../python/client.js";
import { part, write } from "./dom.js";
import { count, show } from "./format.js";

/** @import { Comparison, Fit, Model, Smo } from "./fit.js" */
/** @import { State, Store } from "./store.js" */

/** A change in f below this cannot be seen, and is put down to rounding. */
const UNMOVED = 1e-6;

/** @param {Fit} fit */
function inseparable({ scene, flagged }) {
  const linear = scene.kernel === "linear";
  const marked = flagged.length === 1 ? "the point in a diamond" : "the points in diamonds";
  const cause = linear
    ? "no line separates these classes, so the dual climbs for ever"
    : "this kernel cannot separate these classes, or only by a gap too thin to compute";
  return (
    `There is no hard margin. It needs y f(x) ≥ 1 at every point, but ${cause}. ` +
    `Lower C, ${flagged.length ? `move ${marked}, ` : ""}or ` +
    `${scene.kernel === "rbf" ? "raise γ" : "try the RBF kernel"}.`
  );
}

/**
 * @param {Fit} fit
 * @param {Comparison} comparison
 */
function dropped({ scene }, { change, intruders }) {
  const points = count(scene.points.filter((point) => point.dropped).length, "point");
  if (change === null) return `With the ${points} that you dropped, there is no hard margin.`;
  if (change < UNMOVED) {
    return (
      `Refitted without ${points}, and nothing moved: the largest change in a score is ` +
      `${show(change, 2)}. The green band is the boundary with all the points.`
    );
  }
  const cause = intruders
    ? `This fit leaves ${count(intruders, "dropped point")} with y f(x) < 1, which would cost loss.`
    : "No point pins b down: a range of values is optimal, and svmlib takes its middle.";
  return `Now the dropped points make a difference: with them the boundary is the green band. ${cause}`;
}

/**
 * @param {Fit} fit
 * @param {Model} model
 * @param {Smo} smo
 */
function smoStep({ scene, flagged }, model, { step, steps, converged, pair, before }) {
  const [first, second] = pair.map((i, k) => {
    const number = scene.points.findIndex((point) => point.id === flagged[k]) + 1;
    return `point ${number} from ${show(before[k], 3)} to ${show(model.points[i].alpha, 3)}`;
  });
  const outlook = converged
    ? "No KKT condition is now off by more than 0.001, so SMO stops."
    : "The playground stops here, but SMO has further to go.";
  return (
    `Step ${step} of ${converged ? "" : "more than "}${steps} moves the pair in diamonds: ` +
    `α of ${first}, and of ${second}. ` +
    (step === steps ? outlook : "Σαy stays 0, and the dual rises.")
  );
}

/** @param {State} state */
function comment({ python, fit }) {
  if (python instanceof PythonError) {
    return python.kind === "raised"
      ? `svmlib could not fit this. ${python.message}`
      : python.message;
  }
  if (python === "loading") {
    return "Python is loading: about 19 MB, the first time. You can already arrange the points.";
  }
  if (!fit) return "Fitting…";
  if (fit.obstacle === "inseparable") return inseparable(fit);
  const { model } = fit;
  if (!model) return "A classifier needs both classes. Add at least one circle and one triangle.";
  if (model.smo) return smoStep(fit, model, model.smo);
  if (model.comparison) return dropped(fit, model.comparison);
  if (model.width === null) {
    return "The optimum is w = 0: every point gets the same score, so there is no boundary. Try another kernel.";
  }
  return "Drag a point, or press an empty spot to add one. Only the ringed points hold the boundary.";
}

/** On a phone the comment is out of sight of the buttons that it answers. */
export function revealComment() {
  part("comment").scrollIntoView({ block: "nearest" });
}

/** @param {Store} store */
export function showCommentary(store) {
  store.watch((state) => {
    const { python, fit, scene, notice } = state;
    const status = python instanceof PythonError ? python.kind : python;
    const trouble = python instanceof PythonError || Boolean(fit?.obstacle);
    part("app").dataset.state = status;
    part("comment").classList.toggle("pg-trouble", trouble);
    part("retry").hidden = status !== "failed";
    write("message", comment(state));
    write("ask", scene.ask);
    write("notice", notice);
  });
}

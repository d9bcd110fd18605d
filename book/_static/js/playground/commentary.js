// The words beside the plane: the question, what Python is doing, and what the fit shows.

import { PythonError } from "../python/client.js";
import { part, write } from "./dom.js";
import { count, show } from "./format.js";

/** @import { Comparison, Fit, Model, Obstacle, Smo } from "./fit.js" */
/** @import { State, Store } from "./store.js" */

const CLASH = "Points of both classes share the spot in a diamond, and no kernel can part them.";

/**
 * The next thing to try on classes that this kernel cannot tell apart.
 * @param {Fit} fit
 */
const moreFlexible = ({ scene }) => (scene.kernel === "rbf" ? "Raise γ" : "Try the RBF kernel");

/**
 * Why there is no fit, and only such advice as leads to one.
 * @param {Fit} fit
 * @param {Obstacle} obstacle
 */
function noFit(fit, { obstacle, softens }) {
  const { scene, flagged } = fit;
  if (obstacle === "one class") {
    return "A classifier needs both classes. Add at least one circle and one triangle.";
  }
  if (obstacle === "precision") {
    const remedy = scene.kernel === "poly" ? "Lower the degree, γ or C" : "Lower C";
    return `The 16 digits of float64 are too few for a usable fit with these settings. ${remedy}.`;
  }
  const soften = softens ? ", or lower C" : "";
  if (obstacle === "clash") return `There is no hard margin. ${CLASH} Move one of them${soften}.`;
  const cause =
    scene.kernel === "linear"
      ? "no line separates these classes, so the dual climbs for ever"
      : "this kernel cannot separate these classes, or only by a margin too thin to compute";
  const marked = flagged.length === 1 ? "the point in a diamond" : "the points in diamonds";
  return (
    `There is no hard margin. It needs y f(x) ≥ 1 at every point, but ${cause}. ` +
    `${moreFlexible(fit)}${flagged.length ? `, or move ${marked}` : ""}${soften}.`
  );
}

/**
 * This compares two fits of the scene as it is now, so it stays true while the reader edits.
 * @param {Fit} fit
 * @param {Comparison} comparison
 */
function dropped({ scene }, comparison) {
  const points = count(scene.points.filter((point) => point.dropped).length, "dropped point");
  if (comparison.effect === "inseparable") return `With the ${points}, there is no hard margin.`;
  const change = show(comparison.change, 2);
  const verdict = {
    nothing: `The fit is the same with and without the ${points}: scores differ by at most ${change}, from rounding.`,
    intercept:
      `Without the ${points}, w is the same and b differs by ${change}. No support vector is ` +
      "free, so b is not unique: a range of values is optimal, and svmlib takes its middle. " +
      "Dropping widened that range.",
    fit:
      `The fit is not the same without the ${points}: it leaves ${comparison.intruders} with ` +
      "y f(x) < 1, and no longer pays for that slack.",
  }[comparison.effect];
  return `${verdict} The broad green line is the boundary with all the points.`;
}

/**
 * @param {Fit} fit
 * @param {Model} model
 * @param {Smo} smo
 */
function smoStep({ scene, flagged }, model, { step, steps, converged, pair, before, left }) {
  if (step === steps) {
    const gap =
      left === 0
        ? "Here SMO had already closed the gap."
        : `The gap goes from ${show(left, 3)} to ${show(model.gap, 3)}.`;
    return (
      `Step ${step} of ${steps} is the exact finish: svmlib settles which multipliers are free, ` +
      `and solves for all of them at once. ${gap}`
    );
  }
  const [first, second] = pair.map((i, k) => {
    const number = scene.points.findIndex((point) => point.id === flagged[k]) + 1;
    const { alpha } = model.points[i];
    const change = `${alpha < before[k] ? "falls" : "rises"} by ${show(Math.abs(alpha - before[k]), 3)}`;
    return `α of point ${number} ${change} to ${show(alpha, 3)}`;
  });
  const end = converged
    ? "No KKT condition is now off by more than 0.001, so SMO stops. The exact finish is next."
    : "SMO has further to go, but the playground skips to the exact finish.";
  return (
    `Step ${step} of ${steps} moves the pair in diamonds: ${first}, and ${second}. ` +
    (step === steps - 1 ? end : "The equality constraint Σαy = 0 still holds.") +
    (scene.C === Infinity ? ` ${hardPrimal(model)}` : "")
  );
}

/**
 * How the certificate finds a primal for a hard margin whose constraints are not yet met.
 * @param {Model} model
 */
function hardPrimal({ points, primal, width }) {
  const least = show(Math.min(...points.map((point) => point.margin)));
  const need = `A hard margin needs every y f(x) ≥ 1, and the least is ${least}`;
  if (primal === null || width === null) return `${need}. No rescaling helps, so the primal is ∞.`;
  const quotient = `${show(2 / width ** 2)} / ${least}²`;
  return `${need}. So the primal is ½‖w‖² after w and b are divided by that: ${quotient}.`;
}

/** @param {State} state */
function comment({ python, progress, fit }) {
  if (python instanceof PythonError) {
    return python.kind === "raised"
      ? `svmlib could not fit this. ${python.message}`
      : python.message;
  }
  if (python === "loading") return `${progress.text} You can already arrange the points.`;
  if (fit?.obstacle) return noFit(fit, fit.obstacle);
  if (!fit?.model) return "Fitting…";
  const { model } = fit;
  if (model.smo) return smoStep(fit, model, model.smo);
  if (model.comparison) return dropped(fit, model.comparison);
  if (model.width === null) {
    const remedy = fit.flagged.length ? `${CLASH} Move one of them` : moreFlexible(fit);
    return `The optimum is w = 0: every point gets the same score, so there is no boundary. ${remedy}.`;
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
    const { python, progress, fit, scene, notice } = state;
    const status = python instanceof PythonError ? python.kind : python;
    const trouble = python instanceof PythonError || Boolean(fit?.obstacle || notice);
    part("app").dataset.state = status;
    part("comment").classList.toggle("pg-trouble", trouble);
    part("retry").hidden = status !== "failed";
    part("progress").hidden = status !== "loading";
    part("progress", HTMLProgressElement).value = progress.share;
    // A screen reader should not count the megabytes aloud.
    part("message").setAttribute("aria-busy", String(status === "loading"));
    write("message", comment(state));
    write("ask", scene.ask);
    write("notice", notice);
  });
}

// What svmlib.teaching.playground.view returns, tied to the points that it was asked about.

import { kept } from "./scene.js";

/** @import { Grid } from "./frame.js" */
/** @import { Scene } from "./scene.js" */

/**
 * @typedef {{ alpha: number, margin: number, loss: number, kind: "zero" | "free" | "bound" }} Role
 * @typedef {{ intruders: number, change: number | null, scores: number[] | null }} Comparison
 * @typedef {{ step: number, steps: number, converged: boolean, pair: number[], before: number[] }} Smo
 *
 * @typedef {object} Model
 * @property {Role[]} points
 * @property {number[]} scores f at each node of the grid.
 * @property {number | null} width
 * @property {number} mistakes
 * @property {number | null} primal
 * @property {number | null} dual
 * @property {number | null} gap
 * @property {Comparison} [comparison]
 * @property {Smo} [smo]
 *
 * @typedef {{ obstacle: "one class" | "inseparable", culprits: number[] }} Obstacle
 *
 * @typedef {object} Fit
 * @property {Scene} scene
 * @property {Grid} grid
 * @property {Model | null} model
 * @property {Obstacle["obstacle"] | null} obstacle Why there is no model.
 * @property {Map<number, Role>} roles By the point's id.
 * @property {number[]} flagged The ids of SMO's pair, or of the points that prevent a hard margin.
 */

/**
 * @param {Scene} scene
 * @param {Grid} grid
 * @param {Model | Obstacle} view
 * @returns {Fit}
 */
export function makeFit(scene, grid, view) {
  const ids = kept(scene).map((point) => point.id);
  if ("obstacle" in view) {
    const flagged = view.culprits.map((i) => ids[i]);
    return { scene, grid, model: null, obstacle: view.obstacle, roles: new Map(), flagged };
  }
  const roles = new Map(view.points.map((role, i) => [ids[i], role]));
  const flagged = view.smo?.pair.map((i) => ids[i]) ?? [];
  return { scene, grid, model: view, obstacle: null, roles, flagged };
}

// A scene as a Python script that repeats its fit.

import { kept } from "./scene.js";

/** @import { Scene } from "./scene.js" */

/** @param {Scene} scene */
function data(scene) {
  const points = kept(scene);
  if (scene.preset && points.length === scene.points.length) {
    return [`X, y = svmlib.datasets.${scene.preset}()`];
  }
  return [
    "points = np.array([",
    ...points.map(({ x1, x2, y }) => `    [${x1}, ${x2}, ${y}],`),
    "])",
    "X, y = points[:, :2], points[:, 2]",
  ];
}

/** @param {Scene} scene */
export function asPython(scene) {
  const { gamma, degree, coef0, C } = scene;
  const kernel = {
    linear: "Linear()",
    poly: `Polynomial(degree=${degree}, coef0=${coef0}, gamma=${gamma})`,
    rbf: `RBF(gamma=${gamma})`,
  }[scene.kernel];
  const body = [
    ...data(scene),
    `kernel = svmlib.${kernel}`,
    `model = svmlib.fit(X, y, kernel, C=${C === Infinity ? "np.inf" : C})`,
    "",
    "print(model)",
    'print("margin width:", model.margin_width)',
    "print(model.certificate)",
  ].join("\n");
  return `${body.includes("np.") ? "import numpy as np\n" : ""}import svmlib\n\n${body}\n`;
}

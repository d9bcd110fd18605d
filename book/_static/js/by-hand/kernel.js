// A prediction from given multipliers, in words.

import { score } from "./generate.js";
import { dot, squaredDistance } from "./numbers.js";
import { added, dataTable, factor, named, numbered, products, table, tex } from "./tex.js";

/**
 * @import { kernel } from "./generate.js"
 * @import { Problem } from "./tex.js"
 */

/** @type {Record<string, (inner: string) => string>} */
const FORMULAS = {
  square: (inner) => `(${inner})^2`,
  quadratic: (inner) => `(${inner} + 1)^2`,
  cubic: (inner) => `(${inner} + 1)^3`,
  rbf: (inner) => tex`(\tfrac12)^{${inner}}`,
};

/** @type {(problem: ReturnType<typeof kernel>) => Problem} */
export function explainKernel(problem) {
  const { X, y, name, alpha, b, z, k, f } = problem;
  const [rbf, formula] = [name === "rbf", FORMULAS[name]];
  const inner = (x = "x_i") => (rbf ? tex`\lVert ${x} - z \rVert^2` : tex`${x} \cdot z`);
  const values = X.map((x) => (rbf ? squaredDistance : dot)(x, z));
  const working = X.map((x) =>
    rbf ? added(x.map((each, j) => tex`(${each} - ${factor(z[j])})^2`)) : products(x, z),
  );
  const terms = k.map((each, i) => alpha[i] * y[i] * each);
  const idle = [...alpha.keys()].filter((i) => alpha[i] === 0);
  return {
    statement: [
      tex`A model has the score $f(z) = \sum_i \alpha_i y_i\, k(x_i, z) + b$, with $b = ${b}$ and the
      kernel $k(x, z) = ${formula(inner("x"))}$.
      ${rbf ? tex`That is the RBF kernel with $\gamma = \ln 2$.` : ""} Classify the new point
      $z = ${z}$. Take the multipliers as given: they are chosen for easy sums, not by training.`,
      dataTable({ X, y }, alpha),
    ],
    parts: [
      ["Find the kernel value of each point with $z$.", numbered("k(x#, z)", k)],
      [
        "Find the score, and the predicted label, $+1$ or $-1$.",
        { "f(z)": f, label: Math.sign(f) },
      ],
    ],
    steps: [
      [
        `Find each point's ${rbf ? "squared distance from" : "dot product with"} z.`,
        `${rbf ? "Subtract matching coordinates, square," : "Multiply matching coordinates,"} and add.`,
        table({ [inner()]: working.map((each, i) => tex`${each} = ${values[i]}`) }),
      ],
      [
        "Put these into the kernel.",
        tex`Then multiply each kernel value by the point's multiplier and its label.`,
        table({
          "k(x_i, z)": values.map((each, i) => tex`${formula(tex`${each}`)} = ${k[i]}`),
          "\\alpha_i y_i\\, k(x_i, z)": terms.map(
            (each, i) => tex`${alpha[i]} \cdot ${products([y[i]], [k[i]])} = ${each}`,
          ),
        }),
        ...idle.map(
          (i) => `With a multiplier of 0, ${named([i])} is no support vector, and adds 0.`,
        ),
      ],
      ["Add the terms, and then b.", tex`$$f(z) = ${added([...terms, b])} = ${f}.$$`],
      [
        "Take the sign.",
        f > 0
          ? "The score is positive, so the predicted label is $+1$, that of the circles."
          : "The score is negative, so the predicted label is $-1$, that of the triangles.",
      ],
    ],
    given: { X, y, z },
    solved: { X, y, z, alpha, score: (x) => score(problem, x) },
  };
}

// The slacks and the objective of a given line, in words.

import { margins } from "./generate.js";
import { dot, sum } from "./numbers.js";
import { added, dataTable, factor, named, numbered, scoreTable, table, tex } from "./tex.js";

/**
 * @import { slack } from "./generate.js"
 * @import { Problem } from "./tex.js"
 */

/** @type {(problem: ReturnType<typeof slack>) => Problem} */
export function explainSlack({ X, y, w, b, C, xi, objective }) {
  const [points, line] = [
    { X, y },
    { w, b },
  ];
  const [m, penalty] = [margins(points, line), dot(w, w) / 2];
  /** @type {[string, (slack: number) => boolean][]} */
  const places = [
    ["Safe, on or beyond its own margin line, with no slack", (each) => each === 0],
    [
      "Inside the band but on the correct side, with a slack below 1",
      (each) => each > 0 && each < 1,
    ],
    ["On the wrong side of the boundary, with a slack above 1", (each) => each > 1],
  ];
  return {
    statement: [
      tex`The score $f(x) = w \cdot x + b$ has $w = ${w}$ and $b = ${b}$, and need not be the best.
      The slack of point $i$ is the least $\xi_i \ge 0$ for which $y_i f(x_i) \ge 1 - \xi_i$. Each
      unit of slack has the cost $C = ${C}$.`,
      dataTable(points),
    ],
    parts: [
      ["Find the slack of each point.", numbered("ξ#", xi)],
      [tex`Find the objective $\tfrac12 \lVert w \rVert^2 + C \sum_i \xi_i$.`, { objective }],
    ],
    steps: [
      [
        "Score each point.",
        "Then multiply by its label. The product is positive if the point is on its correct side.",
        scoreTable(points, line),
      ],
      [
        "See how far each falls short of 1.",
        tex`The slack must be at least $1 - y_i f(x_i)$ and at least 0, so take the larger.`,
        table({
          "\\xi_i = \\max(0, 1 - y_i f(x_i))": m.map(
            (each, i) => tex`\max(0, 1 - ${factor(each)}) = \max(0, ${1 - each}) = ${xi[i]}`,
          ),
        }),
        ...places.flatMap(([place, test]) => {
          const there = [...xi.keys()].filter((i) => test(xi[i]));
          return there.length ? [`${place}: ${named(there)}.`] : [];
        }),
      ],
      ["Add up the slacks.", tex`$$\sum_i \xi_i = ${added(xi)} = ${sum(xi)}.$$`],
      [
        "Find the penalty.",
        tex`Square the two weights, add, and halve. The intercept $b$ is no part of it.`,
        tex`$$\tfrac12 \lVert w \rVert^2
        = \tfrac12 \cdot (${added(w.map((each) => tex`(${each})^2`))}) = ${penalty}.$$`,
      ],
      [
        "Add the two.",
        "The cost multiplies only the slacks.",
        tex`$$\text{objective} = ${penalty} + ${C} \cdot ${sum(xi)} = ${objective}.$$`,
      ],
    ],
    given: { ...points, line },
    solved: { ...points, line, band: true, xi },
  };
}

// Small fractions and vectors. A fraction is a float, whose denominator is found when it is needed.

/** @typedef {number[]} Vector */

/** @type {(values: number[]) => number} */
export const sum = (values) => values.reduce((total, value) => total + value, 0);
/** @type {(u: Vector, v: Vector) => number} */
export const dot = (u, v) => sum(u.map((value, i) => value * v[i]));
/** @type {(u: Vector, v: Vector) => Vector} */
export const minus = (u, v) => u.map((value, i) => value - v[i]);
/** @type {(factor: number, u: Vector) => Vector} */
export const times = (factor, u) => u.map((value) => factor * value);
/** @type {(u: Vector, v: Vector) => number} */
export const squaredDistance = (u, v) => dot(minus(u, v), minus(u, v));
/** @type {(a: number, b: number) => number} The sign of a − b, which rounding cannot change. */
export const compare = (a, b) => (Math.abs(a - b) < 1e-11 ? 0 : Math.sign(a - b));

/** @param {number} value Its denominator in lowest terms, or Infinity if that is above 100. */
function denominator(value) {
  for (let q = 1; q <= 100; q++) if (compare(value * q, Math.round(value * q)) === 0) return q;
  return Infinity;
}

/** @type {(values: number[], top: number, bottom: number) => boolean} No part is above its limit. */
export const simple = (values, top, bottom) =>
  values.every((value) => {
    const q = denominator(value);
    return q <= bottom && Math.round(Math.abs(value) * q) <= top;
  });

/** @param {number} value As plain text, such as −2/3. */
export function fraction(value) {
  const q = denominator(value);
  return `${Math.round(value * q)}${q > 1 ? `/${q}` : ""}`.replace("-", "−");
}

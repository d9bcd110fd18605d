// Numbers as the page shows them.

const SUPERSCRIPTS = "⁰¹²³⁴⁵⁶⁷⁸⁹";

/**
 * A number to so many significant digits, without trailing zeros. Null stands for infinity.
 * @param {number | null} value
 * @returns {string}
 */
export function show(value, digits = 4) {
  if (value === null || value === Infinity) return "∞";
  const size = Math.abs(value);
  if (size === 0 || (size >= 1e-4 && size < 1e6)) {
    return String(+value.toPrecision(digits)).replace("-", "−");
  }
  const [mantissa, exponent] = value
    .toExponential(digits - 1)
    .replace("+", "")
    .split("e");
  const power = exponent.replace("-", "⁻").replace(/\d/g, (digit) => SUPERSCRIPTS[+digit]);
  return `${show(+mantissa, digits)} × 10${power}`;
}

/**
 * "1 point", "2 points".
 * @param {number} n
 * @param {string} noun
 */
export const count = (n, noun) => `${n} ${noun}${n === 1 ? "" : "s"}`;

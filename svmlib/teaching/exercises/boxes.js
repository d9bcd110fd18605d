// Marks an answer box. boxes.py puts this text into the handler of the box's button.

/**
 * The numbers, names and signs of what was typed, in one spelling. A lone comma is a decimal point.
 * @param {string} typed
 * @returns {string[]}
 */
function split(typed) {
  const text = typed
    .replace(/[⁺⁻]?[⁰¹²³⁴-⁹]+/g, "^($&)")
    .replace(/(\d*) ?([¼-¾⅐-⅞])/g, "(0$1+$2)")
    .normalize("NFKC")
    .toLowerCase()
    .replace(/^\s*[=≈]|\b(np|numpy|math)\./g, "")
    .replace(/(?<![\d.,])[1-9]\d{0,2}(( \d{3})+|(,\d{3}){2,}|,\d{3}(?=\.))(?!\d)/g, (thousands) =>
      thousands.replace(/\D/g, ""),
    )
    .replaceAll(",", ".")
    .replaceAll("**", "^")
    .replace(/[−–—]/g, "-")
    .replace(/[×·⋅]/g, "*")
    .replace(/[÷⁄]/g, "/");
  return text.match(/[\d.]+(e[-+]?\d+)?|sqrt|exp|ln|log|pi|\S/g) ?? [];
}

/**
 * The value of arithmetic such as -(5/3), 10^-2 or 1/2√2, or NaN. Nothing typed is ever run.
 * As on paper, a product with no sign binds more tightly than a slash.
 * @param {string} typed
 */
function read(typed) {
  const { sqrt, exp, log, E, PI } = Math;
  const functions = new Map(Object.entries({ sqrt, "√": sqrt, exp, ln: log, log }));
  const constants = new Map(Object.entries({ e: E, pi: PI, π: PI }));
  const rest = split(typed);
  /** @type {(sign: string) => boolean} */
  const take = (sign) => rest[0] === sign && Boolean(rest.shift());
  /** @type {(part: () => number) => number} */
  const signed = (part) => (take("-") ? -signed(part) : take("+") ? signed(part) : part());

  /** @returns {number} */
  function atom() {
    const token = rest.shift() ?? "end";
    if (token !== "(") return functions.get(token)?.(atom()) ?? constants.get(token) ?? +token;
    const value = sum();
    return take(")") ? value : NaN;
  }
  /** @returns {number} */
  function power() {
    const base = atom() / (take("%") ? 100 : 1);
    return take("^") && !Number.isNaN(base) ? base ** signed(power) : base; // NaN ** 0 is 1
  }
  function factors() {
    let value = power();
    while (rest[0] === "(" || functions.has(rest[0]) || constants.has(rest[0])) value *= power();
    return value;
  }
  function product() {
    let value = signed(factors);
    while (rest[0] === "*" || rest[0] === "/") {
      value = rest.shift() === "*" ? value * signed(factors) : value / signed(factors);
    }
    return value;
  }
  function sum() {
    let value = product();
    while (rest[0] === "+" || rest[0] === "-") value += product();
    return value;
  }
  const value = sum();
  return rest.length ? NaN : value;
}

/**
 * What is wrong with one answer, or "" if it is right.
 * @param {HTMLInputElement} input
 */
function fault({ value: text, dataset }) {
  if (text.length > 200) return "that is too long. Use at most 200 characters.";
  /** @type {{ value: number, leeway: number, hint: string }[]} The right answer comes first. */
  const key = JSON.parse(dataset.key ?? "");
  const [{ value, leeway }, typed] = [key[0], read(text)];
  /** @type {(number: number) => boolean} */
  const right = (number) => Math.abs(number - value) <= leeway;
  const known = key.find((each) => Math.abs(typed - each.value) <= each.leeway);
  if (known) return known.hint;
  if (!Number.isFinite(typed)) return "that cannot be read as one number. See the forms above.";
  if (right(-typed)) return "the size is right, but the sign is not.";
  if (right(read(text.replace(/,(?=\d{3}(?!\d))/g, "")))) {
    return "a comma is read as a decimal point. Write thousands without one.";
  }
  const close = !Number.isInteger(typed) && Math.abs(typed - value) < 0.05 * Math.abs(value);
  return close ? "that is close, but not as exact as is asked for." : "that is not the value.";
}

/** @param {HTMLElement} box */
// biome-ignore lint/correctness/noUnusedVariables: the button's handler calls it.
function mark(box) {
  const inputs = [...box.querySelectorAll("input")];
  const filled = inputs.filter((input) => input.value.trim());
  const wrong = filled.filter(fault);
  const [status, words] = wrong.length
    ? ["failed", `Not yet. ${wrong.map((input) => `${input.name}: ${fault(input)}`).join(" ")}`]
    : filled.length === inputs.length
      ? ["passed", "Right."]
      : ["waiting", filled.length ? "Right so far." : "Type your answer first."];
  for (const input of inputs) input.ariaInvalid = String(wrong.includes(input));
  box.dataset.status = status;
  box.querySelector("p")?.replaceChildren(words);
}

// Find the playground's elements, and write to them. Text is never parsed as HTML.

/**
 * The element with the id "pg-" + name.
 * @template {Element} [T=HTMLElement]
 * @param {string} name
 * @param {new () => T} [type]
 * @returns {T}
 */
export function part(name, type) {
  const element = document.querySelector(`#pg-${name}`);
  if (!(element instanceof (type ?? HTMLElement))) throw new Error(`#pg-${name} is missing.`);
  return /** @type {T} */ (element);
}

/**
 * Write only what differs, so that a screen reader does not repeat itself.
 * @param {string} name
 * @param {string} text
 */
export function write(name, text) {
  const element = part(name);
  if (element.textContent !== text) element.textContent = text;
}

/**
 * Unlike `disabled`, this lets a button keep the keyboard's focus.
 * @param {string} name
 * @param {boolean} enabled
 */
export function enable(name, enabled) {
  part(name).setAttribute("aria-disabled", String(!enabled));
}

/**
 * @param {string} name
 * @param {() => void} action
 */
export function onPress(name, action) {
  const button = part(name);
  button.addEventListener("click", () => {
    if (button.getAttribute("aria-disabled") !== "true") action();
  });
}

/**
 * A new SVG element.
 * @param {string} tag
 * @param {Record<string, string | number>} attributes
 * @param {(Node | string)[]} children
 */
export function svg(tag, attributes, ...children) {
  const element = document.createElementNS("http://www.w3.org/2000/svg", tag);
  for (const [name, value] of Object.entries(attributes)) element.setAttribute(name, `${value}`);
  element.append(...children);
  return element;
}

/**
 * @param {string} style
 * @param {number[][]} corners
 */
export const line = (style, ...corners) =>
  svg("path", { class: style, d: `M${corners.join("L")}` });

/**
 * @param {string} text
 * @param {number[]} position
 * @param {"start" | "middle" | "end"} anchor
 */
export function label(text, [x, y], anchor = "middle", style = "") {
  return svg("text", { x, y, "text-anchor": anchor, class: style }, text);
}

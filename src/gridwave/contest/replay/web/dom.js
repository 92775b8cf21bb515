// Build elements. A string child is always a text node, so nothing that a user wrote can become markup.

/** @typedef {Record<string, string | number>} Attributes */

/**
 * @template {Element} E
 * @param {E} element
 * @param {Attributes} attributes
 * @param {(Node | string)[]} children
 */
function fill(element, attributes, children) {
  for (const [name, value] of Object.entries(attributes)) element.setAttribute(name, String(value));
  element.append(...children);
  return element;
}

/**
 * @template {keyof HTMLElementTagNameMap} T
 * @param {T} tag
 * @param {Attributes} attributes
 * @param {(Node | string)[]} children
 */
export function html(tag, attributes = {}, ...children) {
  return fill(document.createElement(tag), attributes, children);
}

/**
 * @param {keyof SVGElementTagNameMap} tag
 * @param {Attributes} attributes
 * @param {(Node | string)[]} children
 */
export function svg(tag, attributes = {}, ...children) {
  return fill(document.createElementNS("http://www.w3.org/2000/svg", tag), attributes, children);
}

/** @param {string} id */
export function byId(id) {
  return /** @type {HTMLElement} */ (document.getElementById(id));
}

/**
 * @param {Attributes} attributes
 * @param {() => void} act
 * @param {(Node | string)[]} children
 */
export function button(attributes, act, ...children) {
  const element = html("button", { type: "button", ...attributes }, ...children);
  element.addEventListener("click", act);
  return element;
}

/**
 * @param {string} label
 * @param {string} outline an SVG path in a square of side 24
 * @param {() => void} act
 */
export function iconButton(label, outline, act) {
  const icon = svg("svg", { viewBox: "0 0 24 24", "aria-hidden": "true" }, svg("path", { d: outline }));
  return button({ class: "icon", "aria-label": label, title: label }, act, icon);
}

/**
 * @param {string} label
 * @param {[number, string][]} options
 * @param {(value: number) => void} act
 */
export function menu(label, options, act) {
  const items = options.map(([value, text]) => html("option", { value }, text));
  const element = html("select", { "aria-label": label }, ...items);
  element.addEventListener("change", () => act(Number(element.value)));
  return element;
}

/**
 * A labelled slider that shows its value.
 * @param {string} label
 * @param {number} min
 * @param {number} max
 * @param {(value: number) => void} act
 */
export function slider(label, min, max, act, suffix = "") {
  const input = html("input", { type: "range", min, max, "aria-label": label });
  const shown = html("span", { class: "value" });
  input.addEventListener("input", () => act(input.valueAsNumber));
  return {
    element: html("label", { class: "slider" }, html("span", {}, label), input, shown),
    /** @param {number} value */
    show(value) {
      input.value = String(value);
      shown.textContent = value + suffix;
    },
  };
}

/** @param {string} text */
export function hint(text) {
  return html("p", { class: "hint" }, text);
}

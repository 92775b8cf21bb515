// The page's language. A text is marked where it is used, and Python sends the translations of those it finds.

import { figure } from "./numbers.js";

/** @typedef {Record<string, string | number>} Fields */

/** @type {Record<string, string | undefined>} */
const CATALOGUE = JSON.parse(document.getElementById("words")?.textContent ?? "{}");

/**
 * @param {string} text
 * @param {Fields} fields
 */
function fill(text, fields) {
  return text.replace(/\{(\w+)\}/g, (field, name) => {
    const value = fields[name] ?? field;
    return typeof value === "number" ? figure(value) : value;
  });
}

/**
 * Translate, and fill in the fields that are given.
 * @param {string} text
 * @param {Fields} fields
 */
export function t(text, fields = {}) {
  return fill(CATALOGUE[text] ?? text, fields);
}

/**
 * The same for a text that depends on its field `count`.
 * @param {string} one
 * @param {string} many
 * @param {number} count
 * @param {Fields} fields
 */
export function tn(one, many, count, fields = {}) {
  return fill(CATALOGUE[one] ?? (count === 1 ? one : many), { count, ...fields });
}

/**
 * A text with elements in the place of its remaining fields.
 * @param {string} text
 * @param {Record<string, Node>} nodes
 */
export function weave(text, nodes) {
  return text.split(/\{(\w+)\}/).map((part, index) => (index % 2 ? nodes[part] : part));
}

/** @param {(string | number)[]} items */
export function listed(items) {
  const last = String(items.at(-1));
  return items.length > 1 ? t("{most} and {last}", { most: items.slice(0, -1).join(", "), last }) : last;
}

/** @type {Record<string, [string, string] | undefined>} an axis's name, and a place along it */
const AXES = {
  layer: [t("layer"), t("layer {n}")],
  row: [t("row"), t("row {n}")],
  column: [t("column"), t("column {n}")],
};

/** @param {string} axis a word, or one of the eleven letters */
export function axisName(axis) {
  return AXES[axis]?.[0] ?? axis;
}

/**
 * Coordinates in words, as the judge writes them.
 * @param {string[]} axes
 * @param {number[]} coordinates
 */
export function placeName(axes, coordinates) {
  const parts = axes.map((axis, index) =>
    fill(AXES[axis]?.[1] ?? `${axis}={n}`, { n: String(coordinates[index]) }).replace(" ", "\u00a0"),
  );
  return parts.join(AXES[axes[0]] ? ", " : " ");
}

// Small helpers for numbers, and for writing them in sentences.

/**
 * @param {number} value
 * @param {number} low
 * @param {number} high
 */
export function clamp(value, low, high) {
  return Math.max(low, Math.min(high, value));
}

/**
 * @param {number} from
 * @param {number} to
 * @param {number} share
 */
export function between(from, to, share) {
  return from + (to - from) * share;
}

/** @param {number} count */
export function range(count) {
  return Array.from({ length: count }, (_, index) => index);
}

const GROUPED = new Intl.NumberFormat("en");

/** @param {number | bigint} value */
export function figure(value) {
  return GROUPED.format(value);
}

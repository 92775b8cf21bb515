// The page's state lives in the address's fragment, so a link or a reload shows the same picture.
// Anyone can edit a fragment, so every read states what it accepts, and puts right what it does not.

import { clamp } from "./numbers.js";

// Safari refuses a page that rewrites its address over 100 times in 30 seconds. So a stream of changes is
// written twice a second, and the rest of the allowance goes to writing at once when a gesture ends.
const WRITE_EVERY_MS = 500;
const HURRIED_WRITES = 35;
const HURRIED_WITHIN_MS = 30000;

/**
 * @param {Changes} changes
 * @param {URLSearchParams} values
 */
function apply(changes, values) {
  for (const [key, value] of Object.entries(changes)) {
    if (value === null) values.delete(key);
    else values.set(key, String(value));
  }
}

export class Address {
  #values = new URLSearchParams(location.hash.slice(1));
  /** @type {Changes} */
  #seen = {};
  #writtenAt = -Infinity;
  #timer = 0;
  /** @type {number[]} */
  #hurriedAt = [];
  /** @type {(setsTime: boolean) => void} */
  onChange = () => {};

  constructor() {
    addEventListener("hashchange", () => {
      this.#values = new URLSearchParams(location.hash.slice(1));
      this.#seen = {};
      this.onChange(true);
    });
    for (const type of ["keyup", "click", "touchend", "change", "blur"])
      addEventListener(type, () => this.hurry());
  }

  /** @param {string} key */
  word(key) {
    return this.#values.get(key);
  }

  /**
   * The numbers under `key`, or null unless there are just `count` of them.
   * @param {string} key
   * @param {number} count
   */
  numbers(key, count) {
    const numbers = (this.#values.get(key) ?? "").split(",").map(Number.parseFloat);
    return numbers.length === count && numbers.every(Number.isFinite) ? numbers : null;
  }

  /**
   * @param {string} key
   * @param {number} low
   * @param {number} high
   * @param {number} fallback
   */
  integer(key, low, high, fallback) {
    const found = this.numbers(key, 1);
    return this.#accept(key, found && clamp(Math.round(found[0]), low, high)) ?? fallback;
  }

  /**
   * One index below each of `lengths`, or null.
   * @param {string} key
   * @param {number[]} lengths
   */
  indices(key, lengths) {
    const found = this.numbers(key, lengths.length);
    return this.#accept(
      key,
      found?.map((value, axis) => clamp(Math.round(value), 0, lengths[axis] - 1)) ?? null,
    );
  }

  /** @param {Changes} changes */
  set(changes) {
    this.#store(changes);
    this.onChange("t" in changes);
  }

  /**
   * Say what is really in view, which may be more than was asked for. A link holds this, but the page goes on
   * by what was asked, so that the view does not widen each time that the board changes its size.
   * @param {Changes} seen
   */
  report(seen) {
    if (JSON.stringify(seen) === JSON.stringify(this.#seen)) return;
    this.#seen = seen;
    this.#store({});
  }

  /** Write now what is waiting to be written, if the allowance permits. */
  hurry() {
    const now = performance.now();
    this.#hurriedAt = this.#hurriedAt.filter((then) => now - then < HURRIED_WITHIN_MS);
    if (!this.#timer || this.#hurriedAt.length >= HURRIED_WRITES) return;
    this.#hurriedAt.push(now);
    this.#write();
  }

  /**
   * @template {Changes[string]} T
   * @param {string} key
   * @param {T} value
   */
  #accept(key, value) {
    if (this.#values.has(key) && this.#values.get(key) !== String(value)) this.#store({ [key]: value });
    return value;
  }

  /** @param {Changes} changes */
  #store(changes) {
    apply(changes, this.#values);
    const wait = Math.max(0, this.#writtenAt + WRITE_EVERY_MS - performance.now());
    this.#timer ||= setTimeout(() => this.#write(), wait);
  }

  #write() {
    clearTimeout(this.#timer);
    this.#timer = 0;
    this.#writtenAt = performance.now();
    const written = new URLSearchParams(this.#values);
    apply(this.#seen, written);
    history.replaceState(null, "", `#${String(written).replaceAll("%2C", ",")}`);
  }
}

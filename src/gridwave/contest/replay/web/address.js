// The page's state lives in the address's fragment, so a link or a reload shows the same picture.
// Anyone can edit a fragment, so every read states what it accepts.

import { clamp } from "./numbers.js";

// Browsers refuse a page that rewrites its address more than about three times a second.
const WRITE_EVERY_MS = 350;

export class Address {
  #values = new URLSearchParams(location.hash.slice(1));
  #writtenAt = -Infinity;
  #timer = 0;
  onChange = () => {};

  constructor() {
    addEventListener("hashchange", () => {
      this.#values = new URLSearchParams(location.hash.slice(1));
      this.onChange();
    });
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
    return found ? clamp(Math.round(found[0]), low, high) : fallback;
  }

  /**
   * One index below each of `lengths`, or null.
   * @param {string} key
   * @param {number[]} lengths
   */
  indices(key, lengths) {
    const found = this.numbers(key, lengths.length);
    return found?.map((value, axis) => clamp(Math.round(value), 0, lengths[axis] - 1)) ?? null;
  }

  /** @param {Record<string, number | number[] | null>} changes null removes a key */
  set(changes) {
    for (const [key, value] of Object.entries(changes)) {
      if (value === null) this.#values.delete(key);
      else this.#values.set(key, String(value));
    }
    clearTimeout(this.#timer);
    const wait = this.#writtenAt + WRITE_EVERY_MS - performance.now();
    if (wait > 0) this.#timer = setTimeout(() => this.#write(), wait);
    else this.#write();
    this.onChange();
  }

  #write() {
    this.#writtenAt = performance.now();
    history.replaceState(null, "", `#${String(this.#values).replaceAll("%2C", ",")}`);
  }
}

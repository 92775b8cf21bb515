// Look things up in printed boards. A word is its index in the scene's list of words.

import { range } from "./numbers.js";

/** In place of a word, where a board is ragged or smaller than its part's shape. */
export const NO_CELL = -1;

/**
 * Where each of some pieces begins when they lie end to end, and where the last one ends.
 * @param {Numbers} lengths
 */
function starts(lengths) {
  const sums = new Int32Array(lengths.length + 1);
  for (let index = 0; index < lengths.length; index++) sums[index + 1] = sums[index] + lengths[index];
  return sums;
}

export class BoardsHistory {
  #firstRows;
  #firstCells;

  /** @param {BoardsScene} scene */
  constructor(scene) {
    this.scene = scene;
    this.times = range(scene.numbers.length);
    this.#firstRows = starts(scene.heights);
    this.#firstCells = starts(scene.widths);
    const parts = range(scene.parts.length);
    const isValue = (/** @type {number} */ part) =>
      scene.parts[part].name && scene.parts[part].shape[0] === 1;
    /** The parts that are drawn, and the named ones of one line, which are written out. */
    this.grids = parts.every(isValue) ? parts : parts.filter((part) => !isValue(part));
    this.values = parts.filter(isValue);
  }

  /**
   * The index of what a run printed of a part at a time, or -1 if it printed nothing of it.
   * @param {number} part
   * @param {number} run
   * @param {number} time
   */
  board(part, run, time) {
    const { table, runs } = this.scene;
    return run < runs && time >= 0 ? table[(part * runs + run) * this.times.length + time] : -1;
  }

  /**
   * @param {number} board
   * @param {number} row
   */
  row(board, row) {
    const { cells, heights } = this.scene;
    if (board < 0 || row >= heights[board]) return cells.subarray(0, 0);
    const index = this.#firstRows[board] + row;
    return cells.subarray(this.#firstCells[index], this.#firstCells[index + 1]);
  }

  /**
   * @param {number} board
   * @param {number[]} place
   */
  word(board, [row, column]) {
    return this.row(board, row)[column] ?? NO_CELL;
  }

  /**
   * The words that the first run ever has in a part.
   * @param {number} part
   */
  vocabulary(part) {
    const { cells, words } = this.scene;
    const used = new Uint8Array(words.length);
    for (const board of new Set(this.times.map((time) => this.board(part, 0, time)))) {
      if (board < 0) continue;
      const [first, end] = [board, board + 1].map((index) => this.#firstCells[this.#firstRows[index]]);
      for (let cell = first; cell < end; cell++) used[cells[cell]] = 1;
    }
    return words.filter((_, word) => used[word]);
  }

  /**
   * A board's words, filled out to its part's shape.
   * @param {number} part
   * @param {number} board
   */
  dense(part, board) {
    const [rows, columns] = this.scene.parts[part].shape;
    const words = new Int32Array(rows * columns).fill(NO_CELL);
    for (let row = 0; row < rows; row++) words.set(this.row(board, row), row * columns);
    return words;
  }

  /**
   * How many cells two boards differ in. A board that was not printed differs from none.
   * @param {number} one
   * @param {number} other
   */
  distance(one, other) {
    if (one === other || one < 0 || other < 0) return 0;
    const { heights } = this.scene;
    let count = 0;
    for (let row = 0; row < Math.max(heights[one], heights[other]); row++) {
      const [left, right] = [this.row(one, row), this.row(other, row)];
      const shared = Math.min(left.length, right.length);
      count += Math.max(left.length, right.length) - shared;
      for (let column = 0; column < shared; column++) if (left[column] !== right[column]) count++;
    }
    return count;
  }

  /**
   * How many cells of a part are wrong in the second run.
   * @param {number} part
   * @param {number} time
   */
  wrong(part, time) {
    return this.distance(this.board(part, 0, time), this.board(part, 1, time));
  }

  /**
   * How many cells of a part the first run has changed since the time before.
   * @param {number} part
   * @param {number} time
   */
  changed(part, time) {
    return this.distance(this.board(part, 0, time - 1), this.board(part, 0, time));
  }
}

// Group cells that share faces, by flood fill: the tomatoes that never ripen, or the holes of a cheese.

/** @import { Grid } from "./mosaic.js" */

export class Regions {
  /** Where each region begins in `#cells`, and where the last one ends. */
  #starts = [0];
  #cells;
  /** For each cell, its region's index plus 1, or 0 outside them all. */
  #numbers;

  /**
   * @param {Grid} grid
   * @param {(cell: number) => boolean} belongs
   */
  constructor(grid, belongs) {
    this.grid = grid;
    const numbers = new Int32Array(grid.size);
    const cells = new Int32Array(grid.size);
    let end = 0;
    /** @param {number} cell */
    const join = (cell) => {
      if (numbers[cell] || !belongs(cell)) return;
      numbers[cell] = this.#starts.length;
      cells[end++] = cell;
    };
    for (let seed = 0; seed < grid.size; seed++) {
      let next = end;
      join(seed);
      if (next === end) continue;
      while (next < end) grid.eachNeighbour(cells[next++], join);
      this.#starts.push(end);
    }
    this.#numbers = numbers;
    this.#cells = cells.slice(0, end);
    this.count = this.#starts.length - 1;
  }

  /**
   * The index of a cell's region, or -1.
   * @param {number} cell
   */
  of(cell) {
    return this.#numbers[cell] - 1;
  }

  /** @param {number} region */
  cells(region) {
    return this.#cells.subarray(this.#starts[region], this.#starts[region + 1]);
  }

  /**
   * The cells that touch a region from outside, and whether it also touches the edge of the grid.
   * @param {number} region
   */
  border(region) {
    const met = new Uint8Array(this.grid.size);
    /** @type {number[]} */
    const cells = [];
    /** @param {number} cell */
    const meet = (cell) => {
      if (met[cell] || this.#numbers[cell]) return;
      met[cell] = 1;
      cells.push(cell);
    };
    let atEdge = false;
    for (const cell of this.cells(region)) atEdge = this.grid.eachNeighbour(cell, meet) || atEdge;
    return { cells, atEdge };
  }
}

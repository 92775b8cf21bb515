// Lay slices of a grid of any dimension side by side on a plane. Lengths here are in cells.

import { clamp, range } from "./numbers.js";

const MOST_CELLS = 8192; // more than this side by side would be too small to read

/** @typedef {{ x: number, y: number, base: number }} Tile a slice, whose first cell is `base` */

/** A cell is its index in the flattened grid, with the last axis varying fastest. */
export class Grid {
  /** @param {number[]} shape */
  constructor(shape) {
    this.shape = shape;
    this.strides = shape.map((_, axis) => shape.slice(axis + 1).reduce((a, b) => a * b, 1));
    this.size = shape[0] * this.strides[0];
  }

  /**
   * Visit the cells that share a face with one, and say whether it lies at the end of an axis longer than 1.
   * @param {number} cell
   * @param {(cell: number) => void} visit
   */
  eachNeighbour(cell, visit) {
    const { shape, strides } = this;
    let atEdge = false;
    for (let axis = 0, rest = cell; axis < shape.length; axis++) {
      if (shape[axis] === 1) continue;
      const along = (rest / strides[axis]) | 0;
      rest -= along * strides[axis];
      if (along > 0) visit(cell - strides[axis]);
      if (along < shape[axis] - 1) visit(cell + strides[axis]);
      atEdge ||= along === 0 || along === shape[axis] - 1;
    }
    return atEdge;
  }

  /** @param {number} cell */
  coordinates(cell) {
    return this.shape.map((length, axis) => Math.floor(cell / this.strides[axis]) % length);
  }

  /** @param {number[]} coordinates */
  cell(coordinates) {
    return coordinates.reduce((sum, value, axis) => sum + value * this.strides[axis], 0);
  }

  /**
   * The axes, innermost first, whose slices fit side by side when `down` and `across` are shown.
   * @param {number} down
   * @param {number} across
   */
  spreadable(down, across) {
    let cells = this.shape[down] * this.shape[across];
    return range(this.shape.length)
      .reverse()
      .filter((axis) => {
        const length = this.shape[axis];
        if (axis === down || axis === across || length === 1 || cells * length > MOST_CELLS) return false;
        cells *= length;
        return true;
      });
  }
}

/**
 * How many blocks to put abreast at each level so that cells come out largest, by trying every way.
 * A small toll on long thin blocks makes the levels alternate between across and down where that costs little.
 * @param {{ count: number, gap: number }[]} levels
 * @param {number} width
 * @param {number} height
 * @param {number} aspect
 * @returns {{ cost: number, abreast: number[] }}
 */
function arrange(levels, width, height, aspect) {
  if (levels.length === 0) return { cost: Math.log(Math.max(width / aspect, height)), abreast: [] };
  const [{ count, gap }, ...outer] = levels;
  const toll = 0.04 * Math.log(width / height) ** 2;
  return range(count)
    .map((index) => index + 1)
    .filter((abreast) => outer.length === 0 || count % abreast === 0) // only the outermost may end in a short row
    .map((abreast) => {
      const rest = arrange(
        outer,
        abreast * (width + gap) - gap,
        Math.ceil(count / abreast) * (height + gap) - gap,
        aspect,
      );
      return { cost: rest.cost + toll, abreast: [abreast, ...rest.abreast] };
    })
    .reduce((best, way) => (way.cost < best.cost ? way : best));
}

export class Mosaic {
  /** @type {Tile[]} */
  tiles;
  /** @type {{ axis: number, across: boolean, at: number }[]} the first gap that each spread axis opens */
  seams = [];

  /**
   * @param {Grid} grid
   * @param {{ down: number, across: number, spread: number[], at: number[], aspect: number,
   *   abreast?: number[] | null }} choice
   *   `at` is the first cell of the first slice; `aspect` is the width to height to aim for,
   *   unless `abreast` says how many blocks lie side by side at each level
   */
  constructor(grid, { down, across, spread, at, aspect, abreast }) {
    this.grid = grid;
    this.spread = spread;
    this.rows = this.height = grid.shape[down];
    this.columns = this.width = grid.shape[across];
    this.rowStride = grid.strides[down];
    this.columnStride = grid.strides[across];
    this.tiles = [{ x: 0, y: 0, base: grid.cell(at) }];
    // Gaps widen from the inner axes to the outer ones, so that the eye sees the nesting.
    this.gap = Math.max(1, Math.max(this.rows, this.columns) / 6) * (spread.length > 2 ? 0.5 : 0.8);
    const levels = spread.map((axis, level) => ({
      count: grid.shape[axis],
      gap: this.gap * (1 + Math.floor(level / 2)) ** 1.5,
    }));
    this.abreast = abreast ?? arrange(levels, this.width, this.height, aspect).abreast;
    for (const [level, count] of this.abreast.entries())
      this.#repeat(spread[level], levels[level].gap, count);
    this.byBase = new Map(this.tiles.map((tile) => [tile.base, tile]));
  }

  /**
   * Repeat all that is laid out so far along `axis`, in rows of `abreast`.
   * @param {number} axis
   * @param {number} gap
   * @param {number} abreast
   */
  #repeat(axis, gap, abreast) {
    const count = this.grid.shape[axis];
    const [stepX, stepY] = [this.width + gap, this.height + gap];
    if (abreast > 1) this.seams.push({ axis, across: true, at: stepX - gap / 2 });
    if (abreast < count) this.seams.push({ axis, across: false, at: stepY - gap / 2 });
    this.tiles = range(count).flatMap((index) =>
      this.tiles.map(({ x, y, base }) => ({
        x: x + (index % abreast) * stepX,
        y: y + Math.floor(index / abreast) * stepY,
        base: base + index * this.grid.strides[axis],
      })),
    );
    this.width = abreast * stepX - gap;
    this.height = Math.ceil(count / abreast) * stepY - gap;
  }

  /**
   * Where a cell lies in its slice, and that slice's tile if it is shown.
   * @param {number} cell
   */
  locate(cell) {
    const row = Math.floor(cell / this.rowStride) % this.rows;
    const column = Math.floor(cell / this.columnStride) % this.columns;
    return { row, column, tile: this.byBase.get(cell - row * this.rowStride - column * this.columnStride) };
  }

  /**
   * The middle of a cell, or null if its slice is not shown.
   * @param {number} cell
   * @returns {Point | null}
   */
  middle(cell) {
    const { row, column, tile } = this.locate(cell);
    return tile ? [tile.x + column + 0.5, tile.y + row + 0.5] : null;
  }

  /**
   * Where the middle of a cell is, or would be if its slice were chosen.
   * @param {number} cell
   * @returns {Point}
   */
  place(cell) {
    const { strides } = this.grid;
    const { row, column } = this.locate(cell);
    const coordinates = this.grid.coordinates(cell);
    const base = this.spread.reduce(
      (sum, axis) => sum + coordinates[axis] * strides[axis],
      this.tiles[0].base,
    );
    const { x, y } = /** @type {Tile} */ (this.byBase.get(base));
    return [x + column + 0.5, y + row + 0.5];
  }

  /**
   * The cell that is closest to a point, which may lie in a gap.
   * @param {number} x
   * @param {number} y
   */
  nearest(x, y) {
    const away = (/** @type {Tile} */ tile) =>
      Math.hypot(tile.x + this.columns / 2 - x, tile.y + this.rows / 2 - y);
    const tile = this.tiles.reduce((best, each) => (away(each) < away(best) ? each : best));
    const row = clamp(Math.floor(y - tile.y), 0, this.rows - 1);
    const column = clamp(Math.floor(x - tile.x), 0, this.columns - 1);
    return tile.base + row * this.rowStride + column * this.columnStride;
  }

  /**
   * @param {number} x
   * @param {number} y
   */
  cellAt(x, y) {
    const holds = (/** @type {Tile} */ tile) =>
      x >= tile.x && x < tile.x + this.columns && y >= tile.y && y < tile.y + this.rows;
    const tile = this.tiles.find(holds);
    if (!tile) return null;
    return tile.base + Math.floor(y - tile.y) * this.rowStride + Math.floor(x - tile.x) * this.columnStride;
  }

  /**
   * The next cell on the plane in a direction, across a gap if need be, or `cell` itself at the edge.
   * @param {number} cell
   * @param {Point} direction
   */
  beside(cell, [dx, dy]) {
    const [x, y] = this.middle(cell) ?? [0.5 - dx, 0.5 - dy];
    const extent = dx ? this.width : this.height;
    for (let reach = 1; reach <= extent && (reach === 1 || this.tiles.length > 1); reach += 0.5) {
      const found = this.cellAt(x + dx * reach, y + dy * reach);
      if (found !== null) return found;
    }
    return cell;
  }
}

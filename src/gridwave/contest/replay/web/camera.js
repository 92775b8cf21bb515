// Which part of a mosaic is on a board, and where.
// The address holds that part in cells: its `centre`, its `span` across and down, and how many slices lie
// `abreast`. Any screen shows all of it, as large as it can.

/** @import { Mosaic, Tile } from "./mosaic.js" */
import { clamp } from "./numbers.js";

// A cell of at least so many pixels is a whole number of them, has a shape, and shows a number.
const WHOLE_FROM = 8;
const SHAPES_FROM = 11;
export const NUMBERS_FROM = 16;

export const MARGIN = 24; // pixels around a whole mosaic, for labels
const MOST_SHAPES = 2500; // in sight, so that a step is quick on a screen of any size
const LARGEST_CELL = 84;
const LEAST_SPAN = 5; // cells
const THINNEST = 6; // a grid of one row is stretched to this many pixels, and does not vanish

/** The changes that show a whole mosaic. */
export const WHOLE = { span: null, centre: null, abreast: null };

export class Camera {
  /**
   * @param {Mosaic} mosaic
   * @param {number} width
   * @param {number} height
   * @param {number[] | null} span
   * @param {number[] | null} centre
   */
  constructor(mosaic, width, height, span, centre) {
    this.mosaic = mosaic;
    this.width = width;
    this.height = height;
    const [roomX, roomY] = [width, height].map((side) => Math.max(1, side - 2 * MARGIN));
    this.room = [roomX, roomY];
    // Scales are in pixels a cell: that at which all fits, the largest, and the present one.
    this.fit = Math.min(roomX / mosaic.width, roomY / mosaic.height, LARGEST_CELL);
    const zoomable = Math.max(mosaic.width, mosaic.height) > LEAST_SPAN && this.fit < LARGEST_CELL;
    const [leastX, leastY] = [mosaic.width, mosaic.height].map((cells) => Math.min(cells, LEAST_SPAN));
    this.closest = Math.max(this.fit, zoomable ? Math.min(roomX / leastX, roomY / leastY) : 0);
    const wanted = span?.every((cells) => cells > 0) ? Math.min(roomX / span[0], roomY / span[1]) : 0;
    this.scale = clamp(wanted, this.fit, this.closest);
    this.zoomed = this.scale > this.fit;
    /** The side of a cell as it is drawn. */
    this.size = this.scale >= WHOLE_FROM ? Math.floor(this.scale + 0.02) : this.scale;
    const cells = Math.min(
      mosaic.tiles.length * mosaic.rows * mosaic.columns,
      (width * height) / this.size ** 2,
    );
    /** Whether cells are drawn one by one, and not as pixels. */
    this.detailed = this.size >= SHAPES_FROM && cells <= MOST_SHAPES;
    this.sizeX = Math.max(this.size, Math.min(THINNEST, (4 * THINNEST) / mosaic.width));
    this.sizeY = Math.max(this.size, Math.min(THINNEST, (4 * THINNEST) / mosaic.height));
    /** @type {Point} */
    this.centre = [
      keepInside(centre?.[0], mosaic.width, roomX / this.sizeX),
      keepInside(centre?.[1], mosaic.height, roomY / this.sizeY),
    ];
    this.left = Math.round(width / 2 - this.centre[0] * this.sizeX);
    this.top = Math.round(height / 2 - this.centre[1] * this.sizeY);
  }

  /**
   * The changes that look at a point of the mosaic.
   * @param {number[]} centre
   * @param {number} scale
   * @returns {Changes}
   */
  aim(centre, scale = this.scale) {
    if (scale < 1.02 * this.fit || this.closest === this.fit) return WHOLE;
    const { width, height, abreast } = this.mosaic;
    const lengths = [width, height];
    const span = this.room.map((room, side) => Math.min(lengths[side], room / Math.min(scale, this.closest)));
    const inside = centre.map((value, side) => keepInside(value, lengths[side], span[side]));
    const short = (/** @type {number} */ value) => Math.round(value * 1000) / 1000;
    return { span: span.map(short), centre: inside.map(short), abreast: abreast.length ? abreast : null };
  }

  /**
   * Whether a cell is well in sight, or would be if its slice were chosen.
   * @param {number} cell
   */
  shows(cell) {
    return !this.zoomed || this.sees(this.toScreen(this.mosaic.place(cell)), 2 - MARGIN - this.size / 2);
  }

  /**
   * @param {Point} point
   * @returns {Point}
   */
  toScreen([x, y]) {
    return [this.left + x * this.sizeX, this.top + y * this.sizeY];
  }

  /**
   * @param {Point} point
   * @returns {Point}
   */
  toMosaic([x, y]) {
    return [(x - this.left) / this.sizeX, (y - this.top) / this.sizeY];
  }

  /**
   * The middle of a cell on the screen, or null if its slice is not shown.
   * @param {number} cell
   */
  middle(cell) {
    const point = this.mosaic.middle(cell);
    return point && this.toScreen(point);
  }

  /** @param {Point} point */
  sees([x, y], spare = 0) {
    return x >= -spare && x <= this.width + spare && y >= -spare && y <= this.height + spare;
  }

  /**
   * A tile's rectangle on the screen: left, top, width and height.
   * @param {Tile} tile
   * @returns {[number, number, number, number]}
   */
  frame(tile) {
    const [left, top] = this.toScreen([tile.x, tile.y]).map(Math.round);
    return [left, top, this.mosaic.columns * this.sizeX, this.mosaic.rows * this.sizeY];
  }

  /** @param {(cell: number, x: number, y: number) => void} visit gets each cell in sight, and its middle */
  eachCell(visit) {
    const { rows, columns, rowStride, columnStride, tiles } = this.mosaic;
    const { size } = this;
    for (const tile of tiles) {
      const [left, top] = this.frame(tile);
      const endRow = Math.min(rows, (this.height - top) / size);
      const endColumn = Math.min(columns, (this.width - left) / size);
      for (let row = Math.max(0, Math.floor(-top / size)); row < endRow; row++) {
        for (let column = Math.max(0, Math.floor(-left / size)); column < endColumn; column++) {
          const cell = tile.base + row * rowStride + column * columnStride;
          visit(cell, left + (column + 0.5) * size, top + (row + 0.5) * size);
        }
      }
    }
  }
}

/**
 * The centre nearest to `wanted` from which a window of length `seen` shows nothing beyond the edges.
 * @param {number | undefined} wanted
 * @param {number} length
 * @param {number} seen
 */
function keepInside(wanted, length, seen) {
  return wanted === undefined || seen >= length ? length / 2 : clamp(wanted, seen / 2, length - seen / 2);
}

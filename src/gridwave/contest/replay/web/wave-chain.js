// The chain of tomatoes by which ripeness reaches one cell.

/** @import { Camera } from "./camera.js" */
/** @import { Grid } from "./mosaic.js" */
import { NUMBERS_FROM } from "./camera.js";
import { casedStroke, colour, ring, Surface } from "./paint.js";

const MOST_LINKS_DRAWN = 3000; // a longer chain is drawn from the cells in sight, not link by link

// The chain looks the same at every time, so it is drawn once for each camera, and then copied.
const sheet = new Surface();

export class Chain {
  /** @type {{ camera: Camera, theme: string } | null} */
  #drawn = null;

  /**
   * @param {WaveScene} scene
   * @param {Grid} grid
   * @param {number} end
   */
  constructor(scene, grid, end) {
    this.times = scene.times;
    /** Direction 2 * axis lowers the coordinate on that axis, and 2 * axis + 1 raises it. */
    this.parents = /** @type {Numbers} */ (scene.parents);
    /** One for each day, from the ripe tomato to the selected one. */
    this.cells = new Int32Array(scene.times[end] + 1);
    for (let cell = end, day = scene.times[end]; day >= 0; day--) {
      this.cells[day] = cell;
      const direction = this.parents[cell];
      if (day > 0) cell += (direction % 2 ? 1 : -1) * grid.strides[direction >> 1];
    }
    this.long = this.cells.length > MOST_LINKS_DRAWN;
  }

  /** @param {number} cell */
  holds(cell) {
    return this.cells[this.times[cell]] === cell;
  }

  /** Day 0, and the day on which each straight run ends. */
  turns() {
    const { cells, parents } = this;
    const days = [0];
    for (let day = 1; day < cells.length; day++) {
      if (day === cells.length - 1 || parents[cells[day]] !== parents[cells[day + 1]]) days.push(day);
    }
    return days;
  }

  /**
   * @param {Pen} pen
   * @param {Camera} camera
   */
  paint(pen, camera) {
    if (this.long && !camera.detailed) return; // its cells are tinted instead
    const theme = colour("surface");
    if (this.#drawn?.camera !== camera || this.#drawn.theme !== theme) {
      this.#drawn = { camera, theme };
      this.#paintLinks(sheet.clear(camera.width, camera.height), camera);
    }
    pen.drawImage(sheet.canvas, 0, 0, camera.width, camera.height);
  }

  /**
   * A link within a slice is straight, and a leap between slices is an arc. A link to a slice that is not
   * shown has no place to go, so a dashed ring marks its one end.
   * @param {Pen} pen
   * @param {Camera} camera
   */
  #paintLinks(pen, camera) {
    const { cells } = this;
    const { size, mosaic } = camera;
    const days = this.long ? [] : [...cells.keys()];
    if (this.long) camera.eachCell((cell) => this.holds(cell) && days.push(this.times[cell]));
    const width = Math.max(2, Math.min(4, size * 0.1));
    const inset = camera.detailed && size >= NUMBERS_FROM ? size * 0.44 : 0;
    const tile = (/** @type {number} */ day) => mosaic.locate(cells[day]).tile;
    const middle = (/** @type {number} */ day) => /** @type {Point} */ (camera.middle(cells[day]));
    const shown = days.filter(tile);

    pen.fillStyle = `${colour("surface")}40`; // a veil, from which the chain stands out
    pen.fillRect(0, 0, camera.width, camera.height);
    for (const leaps of [false, true]) {
      const collared = !leaps && inset > 0;
      pen.beginPath();
      for (const day of shown) {
        if (day === 0 || !tile(day - 1) || leaps === (tile(day - 1) === tile(day))) continue;
        link(pen, middle(day - 1), middle(day), leaps ? 0.22 : 0, inset);
      }
      pen.lineCap = collared ? "butt" : "round";
      casedStroke(pen, colour("ink"), collared ? inset * 0.8 : width, collared ? 0 : width);
    }
    pen.lineCap = "butt";
    for (const day of shown.filter((day) => camera.sees(middle(day), size))) {
      const leaves = [day - 1, day + 1].some((other) => other in cells && !tile(other));
      if (inset > 0) ring(pen, ...middle(day), inset, colour("ink"), width * 0.8, 0);
      if (!leaves) continue;
      pen.setLineDash([width * 1.5, width * 1.2]);
      ring(pen, ...middle(day), Math.max(6, size * 0.6), colour("ink"), width * 0.8);
      pen.setLineDash([]);
    }
  }
}

/**
 * @param {Pen} pen
 * @param {Point} from
 * @param {Point} to
 * @param {number} bend
 * @param {number} inset
 */
function link(pen, from, to, bend, inset) {
  const [dx, dy] = [to[0] - from[0], to[1] - from[1]];
  const side = dx < 0 ? -bend : bend; // arcs bow upwards
  const [x, y] = [from[0] + dx / 2 + dy * side, from[1] + dy / 2 - dx * side];
  /** @type {(end: Point) => Point} */
  const trim = ([endX, endY]) => {
    const share = Math.min(1, inset / Math.hypot(x - endX, y - endY));
    return [endX + (x - endX) * share, endY + (y - endY) * share];
  };
  pen.moveTo(...trim(from));
  if (bend) pen.quadraticCurveTo(x, y, ...trim(to));
  else pen.lineTo(...trim(to));
}

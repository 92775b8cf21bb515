// The chain of tomatoes by which ripeness reached one cell.

/** @import { Camera } from "./camera.js" */
/** @import { Axes } from "./wave-axes.js" */
import { NUMBERS_FROM, SHAPES_FROM } from "./camera.js";
import { button, hint, html } from "./dom.js";
import { counted, figure } from "./numbers.js";
import { casedStroke, colour, ring } from "./paint.js";

const MOST_LINKS_DRAWN = 3000; // a longer chain is drawn from the cells in sight, not link by link
const MOST_LEGS_LISTED = 16;
const MOST_BEADS = 40; // a chain of more cells would hide the board under its beads

export class Chain {
  /** @type {number[]} from the ripe tomato to the selected one */
  cells = [];

  /**
   * @param {WaveScene} scene
   * @param {Axes} axes
   * @param {number} end
   */
  constructor(scene, axes, end) {
    this.axes = axes;
    this.end = end;
    this.parents = /** @type {Numbers} */ (scene.parents);
    this.holds = new Uint8Array(scene.times.length);
    for (let cell = end, day = scene.times[end]; day >= 0; day--) {
      this.cells.push(cell);
      this.holds[cell] = 1;
      cell = this.#parent(cell);
    }
    this.cells.reverse();
    this.long = this.cells.length > MOST_LINKS_DRAWN;
  }

  /**
   * Direction 2 * axis lowers the coordinate on that axis, and 2 * axis + 1 raises it.
   * @param {number} cell
   */
  #parent(cell) {
    const direction = this.parents[cell];
    if (direction < 0) return cell;
    return cell + (direction % 2 ? 1 : -1) * this.axes.grid.strides[direction >> 1];
  }

  /**
   * Straight runs of the chain, each with the day on which it ends and a button that goes there.
   * @param {(cell: number, day: number) => void} visit
   */
  list(visit) {
    const { cells, parents, axes } = this;
    const ends = [0];
    for (let day = 1; day < cells.length; day++) {
      if (day === cells.length - 1 || parents[cells[day]] !== parents[cells[day + 1]]) ends.push(day);
    }
    const half = MOST_LEGS_LISTED / 2;
    /** @param {number} index */
    const item = (index) => {
      const day = ends[index];
      const axis = parents[cells[day]] >> 1;
      const along = (/** @type {number} */ when) => axes.grid.coordinates(cells[when])[axis];
      const text =
        day === 0 ? axes.name(cells[0]) : `${axes.names[axis]} ${along(ends[index - 1])} → ${along(day)}`;
      const label = [html("b", {}, `Day ${figure(day)}`), " ", html("span", {}, text)];
      return html(
        "li",
        {},
        button({}, () => visit(cells[day], day), ...label),
      );
    };
    const indices = [...ends.keys()];
    const hidden = indices.length - MOST_LEGS_LISTED;
    const items =
      hidden <= 0
        ? indices.map(item)
        : [
            ...indices.slice(0, half).map(item),
            html("li", {}, hint(counted(hidden, "more turn"))),
            ...indices.slice(-half).map(item),
          ];
    return html("ol", { id: "chain" }, ...items);
  }

  /**
   * A link within a slice is straight, and a leap between slices is an arc.
   * A link in a slice that is not shown is dotted, where it would lie in the slice that is.
   * @param {Pen} pen
   * @param {Camera} camera
   * @param {(middle: Point, radius: number, day: number) => void} bead draws one tomato of a short chain
   */
  paint(pen, camera, bead) {
    const width = Math.max(2, Math.min(4, camera.size * 0.1));
    const links = this.long ? [] : this.cells.slice(1);
    if (this.long && camera.size >= SHAPES_FROM)
      camera.eachCell((cell) => this.holds[cell] && links.push(cell));
    const beads = this.cells.length <= MOST_BEADS && camera.size >= 4;
    const inset = beads
      ? Math.max(8, camera.size * 0.44)
      : camera.size >= NUMBERS_FROM
        ? camera.size * 0.44
        : 0;

    /** @param {number} cell */
    const kind = (cell) => {
      const [here, there] = [cell, this.#parent(cell)].map((end) => camera.mosaic.locate(end).tile);
      return !here || !there ? "unseen" : here === there ? "straight" : "leap";
    };
    for (const each of ["unseen", "straight", "leap"]) {
      const collared = each === "straight" && inset > 0;
      pen.beginPath();
      for (const cell of links.filter((cell) => kind(cell) === each)) {
        const ends = /** @type {[Point, Point]} */ (
          [this.#parent(cell), cell].map((end) => shadow(camera, end))
        );
        link(pen, ...ends, each === "leap" ? 0.22 : 0, inset);
      }
      pen.setLineDash(each === "unseen" ? [0.1, width * 2.4] : []);
      pen.lineCap = collared ? "butt" : "round";
      casedStroke(pen, colour("ink"), collared ? inset * 0.8 : width, collared ? 0 : width);
    }
    if (this.long) return;
    this.cells.forEach((cell, day) => {
      const middle = camera.middle(cell);
      if (middle && beads) bead(middle, inset, day);
      if (middle && inset > 0) ring(pen, ...middle, inset, colour("ink"), width * 0.8, 0);
    });
  }
}

/**
 * Where a cell is on the screen, or else where it would be if the sliders were moved to it.
 * @param {Camera} camera
 * @param {number} cell
 * @returns {Point}
 */
function shadow(camera, cell) {
  const { grid, spread, tiles } = camera.mosaic;
  const { row, column } = camera.mosaic.locate(cell);
  const coordinates = grid.coordinates(cell);
  const base = spread.reduce((sum, axis) => sum + coordinates[axis] * grid.strides[axis], tiles[0].base);
  const tile = camera.mosaic.byBase.get(base) ?? tiles[0];
  return camera.toScreen([tile.x + column + 0.5, tile.y + row + 0.5]);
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
  if (dx === 0 && dy === 0) return;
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

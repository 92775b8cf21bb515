// The stack in three dimensions. It is always seen from above, so painting from the bottom layer up,
// and within a layer from the back to the front, hides what should be hidden.

/** @import { Address } from "./address.js" */
import { html, slider } from "./dom.js";
import { onGestures } from "./gestures.js";
import { letter } from "./maze-plates.js";
import { between, clamp, range } from "./numbers.js";
import { casedStroke, colour, disc, font, hue, inkOn, mix, polygon, Surface } from "./paint.js";
import { t } from "./words.js";

const SLAB = 0.16; // thicknesses, in cells
const BLOCK = 0.22;
const MARGIN = 34; // pixels, for the letters and the signs
const LETTER_PITCH = 22; // pixels, at the least
const SHEER = 0.14; // how opaque a plate is while it would hide the walker
const DIALS = {
  turn: { label: t("Turn"), low: -180, high: 180, usual: 32, suffix: "°" },
  tilt: { label: t("Tilt"), low: 10, high: 90, usual: 24, suffix: "°" },
  apart: { label: t("Apart"), low: 0, high: 100, usual: 75, suffix: "%" },
};

/** @typedef {keyof typeof DIALS} Dial */

export class Stack {
  #surface = new Surface({ id: "stack", role: "img", "aria-label": t("The stack in three dimensions") });
  #eye = { cos: 1, sin: 0, depth: 1, rise: 0, gap: 1, scale: 1 };

  /**
   * @param {StackScene} scene
   * @param {Address} address
   */
  constructor(scene, address) {
    this.scene = scene;
    this.address = address;
    this.element = html("div", { class: "stack" }, this.#surface.canvas);
    this.sliders = Object.entries(DIALS).map(([name, { label, low, high, suffix }]) => ({
      name: /** @type {Dial} */ (name),
      ...slider(label, low, high, (value) => address.set({ [name]: value }), suffix),
    }));
    this.controls = this.sliders.map(({ element }) => element);
    onGestures(this.#surface.canvas, () => {
      const [turn, tilt, apart] = [this.#dial("turn"), this.#dial("tilt"), this.#dial("apart")];
      return (dx, dy, stretch) =>
        address.set({
          turn: ((((Math.round(turn - dx / 2) + 180) % 360) + 360) % 360) - 180,
          tilt: clamp(Math.round(tilt + dy / 4), DIALS.tilt.low, DIALS.tilt.high),
          apart: clamp(Math.round(apart + 50 * Math.log2(stretch)), DIALS.apart.low, DIALS.apart.high),
        });
    });
  }

  /**
   * @param {number} time
   * @param {number} phase
   */
  draw(time, phase) {
    const pen = this.#surface.clear();
    for (const { name, show } of this.sliders) show(this.#dial(name));
    this.#aim();
    const { path, order } = this.scene;
    const walked = Math.max(0, time - 1 + phase);
    const walker = path.length ? this.#along(walked) : null;
    for (const layer of range(order.length).reverse()) {
      const sheer = walker && this.#hides(layer, walker);
      pen.globalAlpha = sheer ? SHEER : 1;
      this.#paintLayer(pen, layer);
      pen.globalAlpha = sheer ? 2 * SHEER : 1;
      this.#paintLetter(pen, layer);
      pen.globalAlpha = 1;
      this.#paintWalk(pen, layer, walked);
    }
    this.#paintGhost(pen, walked);
    if (walker) this.#paintWalker(pen, walker);
  }

  /**
   * Whether the line from the eye to a cell passes through a layer.
   * @param {number} layer
   * @param {number[]} cell
   */
  #hides(layer, [below, row, column]) {
    const { cos, sin, depth, rise, gap } = this.#eye;
    const nearer = ((below - layer) * gap * rise) / depth;
    const within = (/** @type {number} */ at) => at > -1 && at < this.scene.side;
    return layer <= below - 1 && within(row + nearer * cos) && within(column + nearer * sin);
  }

  /** @param {Dial} name */
  #dial(name) {
    return this.address.integer(name, DIALS[name].low, DIALS[name].high, DIALS[name].usual);
  }

  #aim() {
    const { side, order } = this.scene;
    const [turn, tilt] = [this.#dial("turn"), this.#dial("tilt")].map((degrees) => (degrees * Math.PI) / 180);
    const gap = between(SLAB + BLOCK, side * 0.85, this.#dial("apart") / 100);
    const diagonal = side * Math.SQRT2; // what a plate spans at its widest, so that turning never rescales
    const tall = diagonal * Math.sin(tilt) + (order.length - 1) * gap * Math.cos(tilt);
    const { width, height } = this.#surface;
    const scale = clamp(Math.min((width - 2 * MARGIN) / diagonal, (height - 2 * MARGIN) / tall), 1, 80);
    this.#eye = {
      cos: Math.cos(turn),
      sin: Math.sin(turn),
      depth: Math.sin(tilt),
      rise: Math.cos(tilt),
      gap,
      scale,
    };
  }

  /**
   * @param {number} layer
   * @param {number} row
   * @param {number} column
   * @param {number} lift height above the layer's floor
   * @returns {Point}
   */
  #project(layer, row, column, lift = 0) {
    const { cos, sin, depth, rise, gap, scale } = this.#eye;
    const { side, order } = this.scene;
    const [x, y, down] = [column - side / 2, row - side / 2, (layer - (order.length - 1) / 2) * gap - lift];
    return [
      this.#surface.width / 2 + (x * cos - y * sin) * scale,
      this.#surface.height / 2 + ((x * sin + y * cos) * depth + down * rise) * scale,
    ];
  }

  /**
   * Where the walk is after a number of moves that need not be whole.
   * @param {number} moves
   */
  #along(moves) {
    const [from, to] = [Math.floor(moves), Math.ceil(moves)].map((time) => this.scene.path[time]);
    return from.map((value, axis) => between(value, to[axis], moves % 1));
  }

  /** @param {number[]} cell */
  #middle([layer, row, column]) {
    return this.#project(layer, row + 0.5, column + 0.5, 0.12);
  }

  /**
   * A square box on a layer: the sides that face the eye, then its top.
   * @param {Pen} pen
   * @param {number[]} corner layer, row and column
   * @param {number} size
   * @param {Point} lifts of its bottom and its top
   * @param {[string, string]} fills of its sides and its top
   */
  #paintBox(pen, [layer, row, column], size, [bottom, top], [sides, lid]) {
    const corners = range(4).map((index) => [row + (index > 1 ? size : 0), column + (index % 3 ? size : 0)]);
    const [low, high] = [bottom, top].map((lift) =>
      corners.map(([y, x]) => this.#project(layer, y, x, lift)),
    );
    for (const index of range(4)) {
      const next = (index + 1) % 4;
      if (high[next][0] >= high[index][0]) continue;
      const shade = high[next][1] < high[index][1] ? 0.16 : 0.34;
      polygon(pen, [high[index], high[next], low[next], low[index]], mix(sides, "#000000", shade));
    }
    polygon(pen, high, lid);
  }

  /**
   * @param {Pen} pen
   * @param {number} layer
   */
  #paintLayer(pen, layer) {
    const { side, order, maze } = this.scene;
    const rim = colour(hue(order[layer]));
    this.#paintBox(pen, [layer, -0.08, -0.08], side + 0.16, [-SLAB, 0], [rim, rim]);
    this.#paintBox(pen, [layer, 0, 0], side, [0, 0], [colour("open"), colour("open")]);
    pen.beginPath();
    for (let index = 1; index < side; index++) {
      pen.moveTo(...this.#project(layer, index, 0));
      pen.lineTo(...this.#project(layer, index, side));
      pen.moveTo(...this.#project(layer, 0, index));
      pen.lineTo(...this.#project(layer, side, index));
    }
    pen.strokeStyle = colour("plate-line");
    pen.lineWidth = 1;
    pen.stroke();

    const { sin, cos } = this.#eye;
    const blocks = range(side * side)
      .filter((cell) => !maze[layer * side * side + cell])
      .map((cell) => [layer, Math.floor(cell / side) + 0.06, (cell % side) + 0.06])
      .sort((a, b) => (a[1] - b[1]) * cos + (a[2] - b[2]) * sin);
    for (const block of blocks)
      this.#paintBox(pen, block, 0.88, [0, BLOCK], [colour("block"), colour("block")]);
  }

  /**
   * Seen from above, the plates lie in one place. Their letters stay apart, in the order of the stack.
   * @param {Pen} pen
   * @param {number} layer
   */
  #paintLetter(pen, layer) {
    const { side, order } = this.scene;
    const rim = colour(hue(order[layer]));
    const { gap, rise, scale } = this.#eye;
    const { width, height } = this.#surface;
    const pitch = Math.max(gap * rise * scale, Math.min(LETTER_PITCH, height / order.length));
    const y = height / 2 + (layer - (order.length - 1) / 2) * pitch;
    const left = width / 2 - (side / Math.SQRT2) * scale - 14;
    disc(pen, left, y, 10, rim);
    pen.font = font(12, 700);
    pen.fillStyle = inkOn(rim);
    pen.fillText(letter(order[layer]), left, y + 0.5);
  }

  /**
   * The moves on a layer, and those between it and the layer above.
   * @param {Pen} pen
   * @param {number} layer
   * @param {number} walked
   */
  #paintWalk(pen, layer, walked) {
    const { path } = this.scene;
    const width = clamp(this.#eye.scale * 0.14, 2, 7);
    const moves = [...path.keys()].filter(
      (time) => time > 0 && Math.max(path[time - 1][0], path[time][0]) === layer,
    );
    /** @type {(from: number, to: number) => void} */
    const trace = (from, to) => {
      if (from >= to) return;
      pen.moveTo(...this.#middle(this.#along(from)));
      pen.lineTo(...this.#middle(this.#along(to)));
    };
    pen.beginPath();
    for (const time of moves) trace(Math.max(time - 1, walked), time);
    pen.setLineDash([0.1, width * 1.4]);
    casedStroke(pen, colour("ink"), width * 0.55);
    pen.setLineDash([]);
    pen.beginPath();
    for (const time of moves) trace(time - 1, Math.min(time, walked));
    casedStroke(pen, colour("walk"), width);

    if (path.length < 2) return;
    const [first, last] = [path[0], path[path.length - 1]];
    if (first[0] === layer) this.#paintSign(pen, t("in"), this.#middle(first), -1);
    if (last[0] === layer) this.#paintSign(pen, t("out"), this.#middle(last), 1);
  }

  /**
   * The walk so far, faintly and over everything, so that the eye can follow it under a plate.
   * @param {Pen} pen
   * @param {number} walked
   */
  #paintGhost(pen, walked) {
    pen.beginPath();
    for (const cell of this.scene.path.slice(0, Math.floor(walked) + 1)) pen.lineTo(...this.#middle(cell));
    pen.strokeStyle = `${colour("walk")}59`;
    pen.lineWidth = clamp(this.#eye.scale * 0.1, 1.5, 5);
    pen.stroke();
  }

  /**
   * @param {Pen} pen
   * @param {string} label
   * @param {Point} point
   * @param {number} side above (-1) or below (1)
   */
  #paintSign(pen, label, [x, y], side) {
    const middle = y + side * (this.#eye.scale * 0.45 + 12);
    pen.fillStyle = colour("ink");
    pen.beginPath();
    pen.roundRect(x - 15, middle - 8, 30, 16, 8);
    pen.rect(x - 0.75, y, 1.5, middle - y - side * 8);
    pen.fill();
    pen.font = font(11);
    pen.fillStyle = colour("surface");
    pen.fillText(label, x, middle);
  }

  /**
   * @param {Pen} pen
   * @param {number[]} cell
   */
  #paintWalker(pen, cell) {
    const [x, y] = this.#middle(cell);
    const radius = Math.max(5, this.#eye.scale * 0.34);
    disc(pen, x, y, radius + 2, colour("surface"));
    disc(pen, x, y, radius, colour("walk"));
    disc(pen, x - radius * 0.3, y - radius * 0.35, radius * 0.28, "#ffffff99");
  }
}

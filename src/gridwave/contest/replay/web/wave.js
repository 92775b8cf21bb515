// The view of tomatoes and of cheese.

/** @import { Address } from "./address.js" */
/** @import { Camera } from "./camera.js" */
import { Board } from "./board.js";
import { button, hint, html } from "./dom.js";
import { Grid } from "./mosaic.js";
import { range } from "./numbers.js";
import { colour, ring } from "./paint.js";
import { card } from "./panel.js";
import { Regions } from "./regions.js";
import { Axes } from "./wave-axes.js";
import { Cells } from "./wave-cells.js";
import { Chain } from "./wave-chain.js";
import { paintFrames, paintNames } from "./wave-frames.js";
import { SEAL, THEMES } from "./wave-looks.js";
import { ChainList, tellChain, tellRegion } from "./wave-story.js";
import { t } from "./words.js";

const MOST_RINGED = 60; // so few regions that never ripen would be lost on a large board
const SPECK = 40; // square pixels, below which a region needs that ring
const SURROUND = 12; // cells about a region in a close-up

/** @implements {View} */
export class WaveView {
  glides = false;
  #now = 0;
  /** @type {ChainList | null} */
  #list = null;
  /** @type {number | null | undefined} */
  #explained;
  #story = html("div", { id: "selection" });
  /** @type {Map<number, number>} how many holes of a cheese open in each hour */
  #openings = new Map();

  /**
   * @param {WaveScene} scene
   * @param {Address} address
   * @param {number[] | null} wrongCell
   */
  constructor(scene, address, wrongCell) {
    const { filled, times, parents } = scene;
    this.scene = scene;
    this.address = address;
    this.theme = THEMES[scene.kind];
    this.grid = new Grid(scene.shape);
    this.cells = new Cells(scene, this.theme);
    this.wrongCell = wrongCell && this.grid.cell(wrongCell);
    this.axes = new Axes(this.grid, scene.axes, address, wrongCell, (axis, to) => this.#slide(axis, to));
    this.board = new Board(address, {
      layOut: (aspect) => this.axes.layOut(aspect),
      describe: (cell) => [this.axes.name(cell), this.theme.describe(filled[cell], times[cell])],
      select: (cell) => address.set(cell === null ? { cell: null } : this.#selecting(cell)),
      focus: () => this.#focus,
    });
    /** What the wave is shut out of: tomatoes for ever, and holes for a time. */
    this.regions = new Regions(
      this.grid,
      parents ? (cell) => times[cell] < 0 && filled[cell] > 0 : (cell) => times[cell] > 0 && !filled[cell],
    );
    for (const hole of parents ? [] : range(this.regions.count)) {
      const hour = times[this.regions.cells(hole)[0]];
      this.#openings.set(hour, (this.#openings.get(hour) ?? 0) + 1);
    }

    this.moment = this.theme.moment;
    this.stage = this.board.element;
    const why = card(
      ["why", parents ? t("Why?") : this.theme.question],
      this.theme.question,
      this.#shortcut(),
      this.#story,
    );
    this.panel = this.axes.sliced ? [this.axes.element, why] : [why];
    const values = parents ? scene.changed : scene.remaining;
    this.chart = { title: this.theme.chart, values, marks: [...this.#openings.keys()] };
    const sealed = parents && this.regions.count && scene.changed[0] ? [SEAL] : [];
    this.legend = [...this.theme.looks.toReversed(), ...sealed]
      .filter(({ label, ofRegions }) => label && (!ofRegions || this.regions.count))
      .map(({ label, paint, fill }) => ({
        label,
        paint: (/** @type {Pen} */ pen) => paint(pen, 0, 0, 1, fill()),
      }));
  }

  /** @param {number} time */
  narrate(time) {
    return this.theme.narrate(this.scene, time, this.#openings.get(time) ?? 0);
  }

  /** @param {number} time */
  draw(time) {
    this.#now = time;
    this.#explain();
    this.axes.draw(); // first, since its card lies above the list and may move it
    this.#list?.draw(time);
    this.board.draw(
      (pen, camera) => this.#paint(pen, camera),
      this.wrongCell,
      (pen, camera) => paintNames(pen, camera, this.axes),
    );
  }

  /** @param {number[]} at */
  reveal(at) {
    return { at, ...this.board.centreOn(this.grid.cell(at)) };
  }

  /**
   * A reader who is at the chain's tomato of the day goes along with it.
   * @param {number} time
   */
  follow(time) {
    const cells = this.#list?.chain.cells;
    const on = (/** @type {number} */ day) => cells?.[Math.min(day, cells.length - 1)];
    const next = on(time);
    if (next === undefined || on(this.#now) !== this.#focus || !this.board.camera.shows(this.#focus))
      return {};
    return { at: this.grid.coordinates(next), ...this.board.keepInSight(next) };
  }

  get #focus() {
    return this.grid.cell(this.axes.at);
  }

  get #selected() {
    const coordinates = this.address.indices("cell", this.grid.shape);
    return coordinates && this.grid.cell(coordinates);
  }

  /** @param {number} cell */
  #selecting(cell) {
    const at = this.grid.coordinates(cell);
    return { cell: at, at, panel: "why" };
  }

  /**
   * Go to the same place in another slice.
   * @param {number} axis
   * @param {number} to
   */
  #slide(axis, to) {
    const { camera } = this.board;
    const from = camera.shows(this.#focus) ? this.#focus : camera.mosaic.nearest(...camera.centre);
    const at = this.grid.coordinates(from).with(axis, to);
    this.address.set(camera.mosaic.spread.includes(axis) ? this.reveal(at) : { at });
  }

  /** A button that selects what decides the answer, and the next such thing at each press. */
  #shortcut() {
    const { times, parents, changed } = this.scene;
    const last = changed.length - 1;
    const { count } = this.regions;
    if (!parents || (last === 0 && count === 0)) return "";
    const showLast = () => {
      const next = times.indexOf(last, (this.#selected ?? -1) + 1);
      const cell = next < 0 ? times.indexOf(last) : next;
      this.address.set({ t: last, ...this.#selecting(cell), ...this.board.centreOn(cell) });
    };
    const showRegion = () => {
      const selected = this.#selected;
      const cells = this.regions.cells(selected === null ? 0 : (this.regions.of(selected) + 1) % count);
      this.address.set({ t: last, ...this.#selecting(cells[0]), ...this.#closeUp(cells) });
    };
    if (count === 0) return button({ id: "decider" }, showLast, t("Trace the last to ripen"));
    return button({ id: "decider" }, showRegion, t("Find a region that never ripens"));
  }

  /**
   * The changes that show a region large enough for its seal to be seen.
   * @param {Int32Array} cells
   */
  #closeUp(cells) {
    const { camera } = this.board;
    if (!camera.zoomed && camera.detailed) return {};
    const { mosaic } = camera;
    let [top, bottom, left, right] = [Infinity, 0, Infinity, 0];
    for (const cell of cells) {
      const { row, column } = mosaic.locate(cell);
      [top, bottom] = [Math.min(top, row), Math.max(bottom, row)];
      [left, right] = [Math.min(left, column), Math.max(right, column)];
    }
    const [[x, y], { row, column }] = [mosaic.place(cells[0]), mosaic.locate(cells[0])];
    const scales = [right - left, bottom - top].map(
      (extent, side) => camera.room[side] / (extent + SURROUND),
    );
    return camera.aim([x - column + (left + right) / 2, y - row + (top + bottom) / 2], Math.min(...scales));
  }

  #explain() {
    const cell = this.#selected;
    if (cell === this.#explained) return;
    this.#explained = cell;
    const { parents, times, filled, changed } = this.scene;
    this.#list = null;
    this.cells.tint([], []);
    if (cell === null) {
      this.#story.replaceChildren(hint(this.theme.offer));
      return;
    }
    const what = html("b", {}, this.theme.describe(filled[cell], times[cell]));
    const heading = html("p", {}, what, " ", html("span", { class: "hint" }, this.axes.name(cell)));
    this.#story.replaceChildren(heading);
    const region = this.regions.of(cell);
    if (parents && region >= 0 && !changed[0]) {
      this.#story.append(
        html("p", { id: "region" }, t("No tomato is ripe at the start, so none ever ripens.")),
      );
    } else if (parents && region >= 0) {
      const border = this.regions.border(region);
      this.cells.tint([], border.cells);
      this.#story.append(...tellRegion(this.regions, region, border, this.axes.sliced));
    } else if (parents && times[cell] > 0) {
      const chain = new Chain(this.scene, this.grid, cell);
      if (chain.long) this.cells.tint(chain.cells, []);
      this.#list = new ChainList(chain, this.axes, (day) =>
        this.address.set({ t: day, ...this.reveal(this.grid.coordinates(chain.cells[day])) }),
      );
      this.#story.append(...tellChain(this.#list, heading, this.axes.sliced));
    }
  }

  /**
   * @param {Pen} pen
   * @param {Camera} camera
   */
  #paint(pen, camera) {
    const { size } = camera;
    /** @type {(cell: number | null | undefined, radius: number, name: string, width: number) => void} */
    const circle = (cell, radius, name, width) => {
      const middle = typeof cell === "number" && camera.middle(cell);
      if (middle) ring(pen, ...middle, radius, colour(name), width);
    };
    paintFrames(pen, camera, this.axes, colour(this.theme.ground));
    this.cells.paint(pen, camera, this.#now);
    const { count } = this.regions;
    for (const region of this.scene.parents && count <= MOST_RINGED ? range(count) : []) {
      const cells = this.regions.cells(region);
      if (cells.length * size ** 2 < SPECK) circle(cells[0], size / 2 + 7, "never", 2);
    }
    const chain = this.#list?.chain;
    chain?.paint(pen, camera);
    if (chain) this.cells.paintDays(pen, camera, chain, this.#now);
    circle(this.#selected, Math.max(12, size * 0.56), "ink", Math.max(2, size * 0.05));
    circle(chain?.cells[this.#now], Math.max(8, size * 0.5), "pin", Math.max(3.5, size * 0.09));
  }
}

// Choose what to see of a grid with more than two axes.

/** @import { Address } from "./address.js" */
/** @import { Grid } from "./mosaic.js" */
import { button, card, html, menu, slider } from "./dom.js";
import { Mosaic } from "./mosaic.js";
import { range } from "./numbers.js";

export class Axes {
  /** @type {{ key: string, mosaic: Mosaic } | null} */
  #laidOut = null;
  #note = html("p", { class: "hint" });

  /**
   * @param {Grid} grid
   * @param {string[]} names
   * @param {Address} address
   * @param {number[] | null} opening a cell in the slice to show first
   */
  constructor(grid, names, address, opening) {
    this.grid = grid;
    this.names = names;
    this.address = address;
    const { shape } = grid;
    this.opening = opening ?? shape.map(() => 0);
    const long = range(shape.length).filter((axis) => shape[axis] > 1);
    const short = range(shape.length).filter((axis) => shape[axis] === 1);
    /** The axes worth offering: the long ones, made up to two. */
    this.offered = [...short, ...long].slice(-Math.max(2, long.length)).sort((a, b) => a - b);

    /** @type {[number, string][]} */
    const options = this.offered.map((axis) => [axis, names[axis]]);
    this.menus = ["Down", "Across"].map((label, side) =>
      menu(label, options, (axis) => this.#choose(side, axis)),
    );
    this.sliders = this.offered.map((axis) =>
      slider(names[axis], 0, shape[axis] - 1, (value) => address.set({ at: this.at.with(axis, value) })),
    );
    this.modes = ["One slice", "Side by side"].map((label, all) =>
      button({}, () => address.set({ all, zoom: null, centre: null }), label),
    );
    this.modeRow = html("div", { class: "segments" }, ...this.modes);
    this.element = card(
      "Slice",
      this.modeRow,
      html(
        "div",
        { class: "pair" },
        ...this.menus.map((each) => html("label", {}, `${each.ariaLabel} `, each)),
      ),
      html("div", { class: "sliders" }, ...this.sliders.map(({ element }) => element)),
      this.#note,
    );
    this.element.hidden = shape.length === 2;
  }

  /** The axis that runs down, and the one that runs across. */
  get shown() {
    const pair = this.address.numbers("axes", 2);
    const valid = pair?.every((axis) => this.offered.includes(axis)) && pair[0] !== pair[1];
    return pair && valid ? pair : this.offered.slice(-2);
  }

  get at() {
    const { shape } = this.grid;
    return this.address.indices("at", shape) ?? this.address.indices("cell", shape) ?? this.opening;
  }

  get spread() {
    const [down, across] = this.shown;
    return this.address.integer("all", 0, 1, 1) ? this.grid.spreadable(down, across) : [];
  }

  /** @param {number} aspect */
  layOut(aspect) {
    const [down, across] = this.shown;
    const choice = { down, across, spread: this.spread, at: this.at, aspect: Math.ceil(aspect * 10) / 10 };
    const key = JSON.stringify(choice);
    if (this.#laidOut?.key !== key) this.#laidOut = { key, mosaic: new Mosaic(this.grid, choice) };
    return this.#laidOut.mosaic;
  }

  /**
   * A cell's coordinates in words.
   * @param {number} cell
   * @param {number[]} axes
   */
  name(cell, axes = this.offered) {
    const coordinates = this.grid.coordinates(cell);
    const [is, and] = this.names[0].length === 1 ? ["=", " "] : ["\u00a0", ", "];
    return axes.map((axis) => this.names[axis] + is + coordinates[axis]).join(and);
  }

  draw() {
    const { shown, at, spread } = this;
    this.menus.forEach((each, side) => {
      each.value = String(shown[side]);
    });
    this.offered.forEach((axis, index) => {
      this.sliders[index].element.hidden = shown.includes(axis);
      this.sliders[index].show(at[axis]);
    });
    this.modeRow.hidden = this.grid.spreadable(shown[0], shown[1]).length === 0;
    this.modes.forEach((mode, all) => {
      mode.ariaPressed = String(all === Math.sign(spread.length));
    });
    this.#note.hidden = spread.length < 2;
    const order = spread.map((axis) => this.names[axis]).join(", ");
    this.#note.textContent = `From the narrowest to the widest, a gap between slices is a step along ${order}.`;
  }

  /**
   * Choosing the axis that the other side shows swaps the two.
   * @param {number} side
   * @param {number} axis
   */
  #choose(side, axis) {
    const { shown } = this;
    const axes = shown[1 - side] === axis ? shown.toReversed() : shown.with(side, axis);
    this.address.set({ axes, zoom: null, centre: null });
  }
}

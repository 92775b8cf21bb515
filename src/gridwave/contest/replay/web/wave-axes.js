// Choose what to see of a grid with more than two axes.

/** @import { Address } from "./address.js" */
/** @import { Grid } from "./mosaic.js" */
import { WHOLE } from "./camera.js";
import { button, html, menu, slider } from "./dom.js";
import { Mosaic } from "./mosaic.js";
import { range } from "./numbers.js";
import { card } from "./panel.js";
import { axisName, placeName, t } from "./words.js";

export class Axes {
  /** @type {{ key: string, mosaic: Mosaic } | null} */
  #laidOut = null;
  #note = html("p", { class: "hint" });

  /**
   * @param {Grid} grid
   * @param {string[]} names
   * @param {Address} address
   * @param {number[] | null} opening a cell in the slice to show first
   * @param {(axis: number, to: number) => void} slide
   */
  constructor(grid, names, address, opening, slide) {
    this.grid = grid;
    this.names = names;
    this.address = address;
    const { shape } = grid;
    const long = range(shape.length).filter((axis) => shape[axis] > 1);
    const short = range(shape.length).filter((axis) => shape[axis] === 1);
    /** The axes worth offering: the long ones, made up to two. */
    this.offered = [...short, ...long].slice(-Math.max(2, long.length)).sort((a, b) => a - b);
    this.sliced = this.offered.length > 2;
    const plane = this.offered.slice(-2);
    this.opening = opening ?? shape.map((length, axis) => (plane.includes(axis) ? length >> 1 : 0));

    /** @type {[number, string][]} */
    const options = this.offered.map((axis) => [axis, axisName(names[axis])]);
    this.menus = [t("Down"), t("Across")].map((label, side) =>
      menu(label, options, (axis) => this.#choose(side, axis)),
    );
    this.sliders = this.offered.map((axis) =>
      slider(axisName(names[axis]), 0, shape[axis] - 1, (to) => slide(axis, to)),
    );
    this.modes = [t("One slice"), t("Side by side")].map((label, all) =>
      button({}, () => address.set({ all, ...WHOLE }), label),
    );
    this.modeRow = html("div", { class: "segments" }, ...this.modes);
    this.element = card(
      ["slice", t("Slice")],
      t("Slice"),
      html("div", { class: "sliders" }, ...this.sliders.map(({ element }) => element)),
      this.modeRow,
      html(
        "div",
        { class: "pair" },
        ...this.menus.map((each) => html("label", {}, `${each.ariaLabel} `, each)),
      ),
      this.#note,
    );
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
    const { spread } = this;
    const counts = spread.map((axis) => this.grid.shape[axis] + 1);
    const abreast = this.address.indices("abreast", counts)?.map((count) => Math.max(1, count));
    const at = this.at.map((value, axis) => ([down, across, ...spread].includes(axis) ? 0 : value));
    const choice = { down, across, spread, at, abreast, aspect: Math.ceil(aspect * 10) / 10 };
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
    return placeName(
      axes.map((axis) => this.names[axis]),
      axes.map((axis) => coordinates[axis]),
    );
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
    const order = spread.map((axis) => axisName(this.names[axis])).join(", ");
    this.#note.textContent = t(
      "From the narrowest to the widest, a gap between slices is a step along {order}.",
      { order },
    );
  }

  /**
   * Choosing the axis that the other side shows swaps the two.
   * @param {number} side
   * @param {number} axis
   */
  #choose(side, axis) {
    const { shown } = this;
    const axes = shown[1 - side] === axis ? shown.toReversed() : shown.with(side, axis);
    this.address.set({ axes, ...WHOLE });
  }
}

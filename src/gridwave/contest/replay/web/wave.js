// The view of tomatoes and of cheese.

/** @import { Address } from "./address.js" */
/** @import { Camera } from "./camera.js" */
import { Board } from "./board.js";
import { NUMBERS_FROM, SHAPES_FROM } from "./camera.js";
import { button, card, hint, html } from "./dom.js";
import { Grid } from "./mosaic.js";
import { counted } from "./numbers.js";
import { colour, disc, font, inkOn, ring } from "./paint.js";
import { paintPixels, pixel } from "./pixels.js";
import { Axes } from "./wave-axes.js";
import { Chain } from "./wave-chain.js";
import { paintFrames } from "./wave-frames.js";
import { THEMES } from "./wave-looks.js";

const MOST_RINGED = 60; // so few tomatoes that never ripen would be lost on a large board

/** @implements {View} */
export class WaveView {
  glides = false;
  #now = 0;
  /** @type {Chain | null} */
  #chain = null;
  /** @type {number | null | undefined} */
  #explained;
  #story = html("div", { id: "selection" });
  /** @type {number[]} the tomatoes that never ripen */
  #stranded = [];
  // Cells with the same time and filling look alike. That is their state, and a small cell's colour is looked
  // up by it, with no branch to mispredict. One more state is that of a long chain's cells in `#tinted`.
  #states;
  #inks;
  /** @type {Int32Array | null} */
  #tinted = null;

  /**
   * @param {WaveScene} scene
   * @param {Address} address
   * @param {number[] | null} wrongCell
   */
  constructor(scene, address, wrongCell) {
    this.scene = scene;
    this.address = address;
    this.theme = THEMES[scene.kind];
    this.grid = new Grid(scene.shape);
    this.wrongCell = wrongCell && this.grid.cell(wrongCell);
    this.axes = new Axes(this.grid, scene.axes, address, wrongCell);
    this.board = new Board(address, {
      layOut: (aspect) => this.axes.layOut(aspect),
      describe: (cell) => [this.axes.name(cell), this.#describe(cell, this.#now)],
      select: (cell) => this.#select(cell),
      selected: () => this.#selected,
    });
    const { filled, times } = scene;
    this.#states = new Int32Array(times.length);
    this.#inks = new Uint32Array(2 * (scene.changed.length + 1) + 1);
    for (let cell = 0; cell < times.length; cell++) {
      this.#states[cell] = 2 * (times[cell] + 1) + filled[cell];
      if (filled[cell] && times[cell] < 0) this.#stranded.push(cell);
    }

    this.unit = this.theme.unit;
    this.stage = this.board.element;
    this.panel = [
      this.axes.element,
      card(scene.parents ? "Why that day?" : "One cell", this.#shortcut(), this.#story),
    ];
    this.chart = {
      title: this.theme.chart,
      values: scene.parents ? scene.changed : scene.remaining,
      marks: [],
    };
    this.legend = this.theme.looks
      .filter(({ label }) => label)
      .reverse()
      .map(({ label, paint, fill }) => ({
        label,
        paint: (/** @type {Pen} */ pen) => paint(pen, 0, 0, 1, fill()),
      }));
  }

  /** @param {number} time */
  narrate(time) {
    return this.theme.narrate(this.scene, time);
  }

  /** @param {number} time */
  draw(time) {
    this.#now = time;
    this.#explain();
    this.axes.draw();
    this.board.draw((pen, camera) => this.#paint(pen, camera), this.wrongCell);
  }

  /** @param {number[]} at */
  reveal(at) {
    this.address.set({ at });
    this.board.reveal(this.grid.cell(at));
  }

  get #selected() {
    const coordinates = this.address.indices("cell", this.grid.shape);
    return coordinates && this.grid.cell(coordinates);
  }

  /** @param {number | null} cell */
  #select(cell) {
    const at = cell === null ? null : this.grid.coordinates(cell);
    this.address.set(at ? { cell: at, at } : { cell: null });
  }

  /**
   * @param {number} cell
   * @param {number} now
   */
  #describe(cell, now) {
    return this.theme.describe(this.scene.filled[cell], this.scene.times[cell], now);
  }

  /** A button that selects a cell which decides the answer, and another such cell at each press. */
  #shortcut() {
    const { times, parents, changed } = this.scene;
    const last = changed.length - 1;
    const stranded = this.#stranded;
    if (!parents || (last === 0 && stranded.length === 0)) return "";
    const show = () => {
      const after = this.#selected ?? -1;
      const next = stranded.find((cell) => cell > after) ?? stranded[0] ?? times.indexOf(last, after + 1);
      const cell = next < 0 ? times.indexOf(last) : next;
      this.address.set({ t: last, cell: this.grid.coordinates(cell) });
      this.reveal(this.grid.coordinates(cell));
    };
    return button(
      { id: "decider" },
      show,
      stranded.length ? "Find one that never ripens" : "Trace the last to ripen",
    );
  }

  #explain() {
    const cell = this.#selected;
    if (cell === this.#explained) return;
    this.#explained = cell;
    const { parents, times, filled } = this.scene;
    this.#chain = cell !== null && parents && times[cell] > 0 ? new Chain(this.scene, this.axes, cell) : null;
    this.#tinted = null;
    if (this.#chain?.long) {
      this.#tinted = this.#states.slice();
      for (const link of this.#chain.cells) this.#tinted[link] = this.#inks.length - 1;
    }
    if (cell === null) {
      const offer = parents ? "a tomato to see what ripens it" : "a cell to see when it changes";
      this.#story.replaceChildren(hint(`Select ${offer}.`));
      return;
    }
    this.#story.replaceChildren(
      html("p", {}, html("b", {}, this.#describe(cell, -1))),
      hint(this.axes.name(cell)),
    );
    if (filled[cell] && times[cell] < 0) {
      this.#story.append(html("p", {}, "No chain of tomatoes joins it to a ripe one."));
    } else if (this.#chain) {
      const list = this.#chain.list((link, day) => {
        this.address.set({ t: day });
        this.reveal(this.grid.coordinates(link));
      });
      this.#story.append(
        html("p", {}, `The nearest ripe tomato is ${counted(times[cell], "step")} away:`),
        list,
      );
      if (this.axes.offered.length > 2)
        this.#story.append(hint("Arcs leap between slices. Dots lie in slices that are not shown."));
    }
  }

  /**
   * @param {Pen} pen
   * @param {Camera} camera
   */
  #paint(pen, camera) {
    const { size } = camera;
    paintFrames(pen, camera, this.axes, colour(this.theme.ground));
    if (size < SHAPES_FROM) this.#paintSmall(pen, camera);
    else this.#paintLarge(pen, camera);
    if (this.#chain) {
      pen.fillStyle = `${colour("surface")}40`; // a veil, from which the chain stands out
      pen.fillRect(0, 0, camera.width, camera.height);
    }
    this.#chain?.paint(pen, camera, (middle, radius, day) => this.#paintBead(pen, middle, radius, day));
    const selected = this.#selected === null ? null : camera.middle(this.#selected);
    if (selected) ring(pen, ...selected, Math.max(12, size * 0.56), colour("ink"), Math.max(2, size * 0.05));
  }

  /**
   * A tomato of the chain, which shows its day even before it ripens.
   * @param {Pen} pen
   * @param {Point} middle
   * @param {number} radius
   * @param {number} day
   */
  #paintBead(pen, [x, y], radius, day) {
    const fill = this.theme.looks[this.theme.look(1, day, this.#now)].fill();
    disc(pen, x, y, radius, fill);
    pen.font = font(Math.min(22, radius * 1.15), 700);
    pen.fillStyle = inkOn(fill);
    pen.fillText(String(day), x, y + 0.5);
  }

  /**
   * @param {Pen} pen
   * @param {Camera} camera
   */
  #paintSmall(pen, camera) {
    const { looks, look } = this.theme;
    const now = this.#now;
    const pixels = looks.map(({ fill }) => pixel(fill()));
    const inks = this.#inks;
    for (let state = 0; state < inks.length - 1; state++)
      inks[state] = pixels[look(state & 1, (state >> 1) - 1, now)];
    inks[inks.length - 1] = pixel(colour("ink"));
    paintPixels(pen, camera, this.#tinted ?? this.#states, inks);
    for (const cell of this.#stranded.length <= MOST_RINGED ? this.#stranded : []) {
      const middle = camera.middle(cell);
      if (middle) ring(pen, ...middle, camera.size / 2 + 5, colour("never"), 2);
    }
  }

  /**
   * @param {Pen} pen
   * @param {Camera} camera
   */
  #paintLarge(pen, camera) {
    const { filled, times, changed } = this.scene;
    const { looks, look } = this.theme;
    const { size } = camera;
    const fills = looks.map(({ fill }) => fill());
    const inks = fills.map(inkOn);
    const letter = size * Math.min(0.48, 1.15 / String(changed.length - 1).length);
    const numbers = size >= NUMBERS_FROM && letter >= 7;
    pen.font = font(Math.min(22, letter));
    camera.eachCell((cell, x, y) => {
      const index = look(filled[cell], times[cell], this.#now);
      looks[index].paint(pen, x, y, size, fills[index]);
      if (!numbers || !looks[index].numbered) return;
      pen.fillStyle = filled[cell] && !this.scene.parents ? colour("muted") : inks[index];
      pen.fillText(String(times[cell]), x, y + size * 0.02);
    });
  }
}

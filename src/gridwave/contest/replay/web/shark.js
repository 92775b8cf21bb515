// The view of the sharks.

/** @import { Address } from "./address.js" */
import { Board } from "./board.js";
import { button, card, hint, html, menu } from "./dom.js";
import { Grid, Mosaic } from "./mosaic.js";
import { counted, figure, range } from "./numbers.js";
import { colour, hue } from "./paint.js";
import { SharkHistory } from "./shark-history.js";
import { paintClash, paintShark, Sea, scentColour } from "./shark-paint.js";
import { passedOver, tellMove, tellSecond } from "./shark-story.js";

/**
 * @param {() => string} fill
 * @returns {Key["paint"]}
 */
function swatch(fill) {
  return (pen) => {
    pen.fillStyle = fill();
    pen.fillRect(-0.46, -0.46, 0.92, 0.92);
  };
}

/** @type {Key[]} */
const LEGEND = [
  { label: "shark, facing right", paint: (pen) => paintShark(pen, [0, 0], 1, Math.PI / 2, colour(hue(0))) },
  { label: "scent, with its seconds left", paint: swatch(() => scentColour(0, 1)) },
  { label: "fading", paint: swatch(() => scentColour(0, 0.2)) },
  { label: "clean", paint: swatch(() => colour("water")) },
  { label: "a shark leaves", paint: (pen) => paintClash(pen, 0, 0, 0.8) },
];

/** @implements {View} */
export class SharkView {
  unit = "Second";
  glides = true;
  legend = LEGEND;
  #now = 0;
  #story = html("div", { id: "selection" });

  /**
   * @param {SwarmScene} scene
   * @param {Address} address
   * @param {number[] | null} wrongCell
   */
  constructor(scene, address, wrongCell) {
    this.scene = scene;
    this.address = address;
    this.history = new SharkHistory(scene);
    this.grid = new Grid([scene.side, scene.side]);
    this.wrongCell = wrongCell && this.grid.cell(wrongCell);
    const mosaic = new Mosaic(this.grid, { down: 0, across: 1, spread: [], at: [0, 0], aspect: 1 });
    this.board = new Board(address, {
      layOut: () => mosaic,
      describe: (cell) => this.#describe(cell),
      select: (cell) => address.set({ shark: cell === null ? null : this.#numberAt(cell) }),
      selected: () => (this.#selected === null ? null : this.history.cell(this.#selected, this.#now)),
    });
    this.picker = menu(
      "Shark",
      range(scene.count + 1).map((number) => [number, number ? `Shark ${number}` : "No shark"]),
      (number) => {
        address.set({ shark: number || null });
        if (number) this.board.reveal(this.history.cell(number - 1, this.#now));
      },
    );
    const marks = [...new Set(scene.departures.map(([time]) => time))];
    this.chart = { title: "Sharks on the board", values: scene.alive, marks };
    this.stage = this.board.element;
    this.panel = [card("Why that move?", this.picker, this.#story), this.#departures(marks)];
  }

  /** @param {number} time */
  narrate(time) {
    return tellSecond(this.history, time);
  }

  /**
   * @param {number} time
   * @param {number} phase
   */
  draw(time, phase) {
    const { history } = this;
    const shark = this.#selected;
    this.#now = time;
    history.seek(time);
    this.picker.value = String((shark ?? -1) + 1);
    const offer = hint("Select a shark to see how it chooses its next move.");
    this.#story.replaceChildren(...(shark === null ? [offer] : tellMove(history, shark, time)));
    this.board.draw((pen, camera) => {
      const sea = new Sea(pen, camera, history, time);
      sea.paintScents(shark);
      sea.paintSharks(phase);
      if (shark === null || phase < 1 || !history.present(shark, time)) return;
      sea.paintChoice(shark, passedOver(history.choice(shark, time)));
    }, this.wrongCell);
  }

  /** @param {number[]} at */
  reveal(at) {
    this.board.reveal(this.grid.cell(at));
  }

  /** The selected shark's index, which is one less than its number. */
  get #selected() {
    const number = this.address.integer("shark", 0, this.scene.count, 0);
    return number ? number - 1 : null;
  }

  /**
   * The number of the shark whose scent is in a cell. A shark's own cell always has its scent.
   * @param {number} cell
   */
  #numberAt(cell) {
    return this.history.left(cell) ? this.history.owners[cell] + 1 : null;
  }

  /**
   * @param {number} cell
   * @returns {[string, string]}
   */
  #describe(cell) {
    const { history } = this;
    const [row, column] = this.grid.coordinates(cell);
    const where = `row\u00a0${row}, column\u00a0${column}`;
    const [shark, left] = [history.owners[cell], history.left(cell)];
    if (!left) return [where, "Clean"];
    const here = history.present(shark, this.#now) && history.cell(shark, this.#now) === cell;
    const facing = this.scene.directions[history.facing(shark, this.#now)].name;
    return [
      where,
      here ? `Shark ${shark + 1}, facing ${facing}` : `Shark ${shark + 1}’s scent, ${figure(left)} s left`,
    ];
  }

  /** @param {number[]} marks */
  #departures(marks) {
    if (marks.length === 0) return card("Departures", hint("No shark ever leaves."));
    /** @param {number | undefined} time */
    const go = (time) => time !== undefined && this.address.set({ t: time });
    const earlier = button({}, () => go(marks.findLast((time) => time < this.#now)), "← Previous");
    const later = button({}, () => go(marks.find((time) => time > this.#now)), "Next →");
    const summary = `${counted(this.scene.departures.length, "shark leaves", "sharks leave")}, marked ▲ on the timeline.`;
    return card("Departures", html("p", {}, summary), html("div", { class: "pair" }, earlier, later));
  }
}

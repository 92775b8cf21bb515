// The view of the sharks.

/** @import { Address } from "./address.js" */
import { Board } from "./board.js";
import { button, hint, html, menu } from "./dom.js";
import { Grid, Mosaic } from "./mosaic.js";
import { range } from "./numbers.js";
import { colour, hue } from "./paint.js";
import { card } from "./panel.js";
import { SharkHistory } from "./shark-history.js";
import { paintLoser, paintShark, Sea, scentColour } from "./shark-paint.js";
import { passedOver, tellClash, tellMove, tellScent, tellSecond, WAYS } from "./shark-story.js";
import { placeName, t, tn } from "./words.js";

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
  { label: t("shark"), paint: (pen) => paintShark(pen, [0, 0], 1, Math.PI / 2, colour(hue(0))) },
  { label: t("scent, seconds left"), paint: swatch(() => scentColour(0, 1)) },
  { label: t("fading"), paint: swatch(() => scentColour(0, 0.2)) },
  { label: t("clean"), paint: swatch(() => colour("water")) },
  { label: t("driven out"), paint: (pen) => paintLoser(pen, [-0.1, 0], 0.9, Math.PI / 2) },
];

/** @implements {View} */
export class SharkView {
  moment = t("Second {time}");
  glides = true;
  legend = LEGEND;
  #now = 0;
  #story = html("div", { id: "selection" });
  #clashes = html("ul", { id: "clashes" });
  #told = "";
  #earlier = button({}, () => this.#visit(this.#departure(-1)), t("← Previous"));
  #later = button({}, () => this.#visit(this.#departure(1)), t("Next →"));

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
      select: (cell) => this.#select(cell === null ? null : this.#sharkAt(cell)),
      focus: () => this.#focus,
    });
    this.picker = menu(
      t("Shark"),
      range(scene.count + 1).map((shark) => [shark, shark ? t("Shark {shark}", { shark }) : t("No shark")]),
      (number) => this.#select(number ? number - 1 : null, true),
    );
    this.chart = {
      title: t("Sharks on the board"),
      values: scene.alive,
      marks: [...this.history.clashes.keys()],
    };
    this.stage = this.board.element;
    // The card whose height changes comes last, so that no button moves from under the pointer.
    this.panel = [
      this.#departures(),
      card(["why", t("Why?")], t("Why that move?"), this.picker, this.#story),
    ];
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
    this.#tell();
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
    return this.board.centreOn(this.grid.cell(at));
  }

  /**
   * A reader who has the selected shark in sight goes along with it.
   * @param {number} time
   */
  follow(time) {
    const shark = this.#selected;
    if (shark === null || !this.board.camera.shows(this.history.cell(shark, this.#now))) return {};
    return this.board.keepInSight(this.history.cell(shark, time));
  }

  /** The selected shark's cell while it is in sight, or else that of a clash. */
  get #focus() {
    const sharks = [this.#selected ?? [], this.history.losers(this.#now)].flat();
    const cells = sharks.map((shark) => this.history.cell(shark, this.#now));
    return cells.find((cell) => this.board.camera.shows(cell)) ?? this.wrongCell;
  }

  /** @param {number | null} shark */
  #select(shark, centred = false) {
    if (shark === null) this.address.set({ shark: null });
    else
      this.address.set({
        shark: shark + 1,
        panel: "why",
        ...(centred && this.board.centreOn(this.history.cell(shark, this.#now))),
      });
  }

  /** The selected shark's index, which is one less than its number. */
  get #selected() {
    const number = this.address.integer("shark", 0, this.scene.count, 0);
    return number ? number - 1 : null;
  }

  /**
   * The shark whose scent is in a cell. A shark's own cell always has its scent, but the cell in which
   * one is drawn as driven out has none if scent lasts one second.
   * @param {number} cell
   */
  #sharkAt(cell) {
    const { history } = this;
    if (history.left(cell)) return history.owners[cell];
    return history.losers(this.#now).find((shark) => history.cell(shark, this.#now - 1) === cell) ?? null;
  }

  /**
   * @param {number} cell
   * @returns {[string, string]}
   */
  #describe(cell) {
    const { history } = this;
    const where = placeName(["row", "column"], this.grid.coordinates(cell));
    const shark = this.#sharkAt(cell);
    if (shark === null) return [where, t("Clean")];
    const fate = history.fates.get(shark);
    if (fate && !history.left(cell)) return [where, tellClash(fate.winner, [shark])];
    const here = history.present(shark, this.#now) && history.cell(shark, this.#now) === cell;
    const way = WAYS[this.scene.directions[history.facing(shark, this.#now)].name];
    return [
      where,
      here ? t("Shark {shark}, facing {way}", { shark: shark + 1, way }) : tellScent(history, cell),
    ];
  }

  #tell() {
    const { history } = this;
    const [shark, time] = [this.#selected, this.#now];
    if (this.#told === `${shark} ${time}`) return;
    const sameSecond = this.#told.endsWith(` ${time}`);
    this.#told = `${shark} ${time}`;
    this.picker.value = String((shark ?? -1) + 1);
    const offer = hint(t("Select a shark to see how it chooses its next move."));
    this.#story.replaceChildren(...(shark === null ? [offer] : tellMove(history, shark, time)));
    if (sameSecond) return;
    this.#earlier.ariaDisabled = String(this.#departure(-1) === undefined);
    this.#later.ariaDisabled = String(this.#departure(1) === undefined);
    const lines = [...(history.clashes.get(time) ?? [])].map(([winner, losers]) => {
      const show = () =>
        this.address.set({ t: time, shark: winner + 1, ...this.board.centreOn(history.cell(winner, time)) });
      return html("li", {}, button({}, show, tellClash(winner, losers)));
    });
    const { length } = this.scene.departures;
    const summary = tn(
      "None in this second. In all {count} shark leaves, at ▲ on the chart.",
      "None in this second. In all {count} sharks leave, at each ▲ on the chart.",
      length,
    );
    this.#clashes.replaceChildren(...(lines.length ? lines : [html("li", {}, hint(summary))]));
  }

  /**
   * The nearest second before (-1) or after (1) this one in which a shark leaves.
   * @param {number} direction
   */
  #departure(direction) {
    const { marks } = this.chart;
    return direction < 0
      ? marks.findLast((time) => time < this.#now)
      : marks.find((time) => time > this.#now);
  }

  /** @param {number | undefined} time */
  #visit(time) {
    const [loser] = time === undefined ? [] : this.history.losers(time);
    this.address.set(
      time === undefined
        ? { t: this.#now }
        : { t: time, ...this.board.centreOn(this.history.cell(loser, time)) },
    );
  }

  #departures() {
    const parts = this.chart.marks.length
      ? [html("div", { class: "pair" }, this.#earlier, this.#later), this.#clashes]
      : [hint(t("No shark ever leaves."))];
    return card(["departures", t("Departures")], t("Departures"), ...parts);
  }
}

// The view of any printed boards: one run, or the right one beside a program's.

/** @import { Address } from "./address.js" */
import { Board } from "./board.js";
import { BoardsHistory } from "./boards-history.js";
import { Palette, paintBoard, paintOutline } from "./boards-paint.js";
import { partName, RUNS, tellCell, tellChanges, tellStep, tellValues } from "./boards-story.js";
import { MARGIN, WHOLE } from "./camera.js";
import { button, hint, html } from "./dom.js";
import { Grid, Mosaic } from "./mosaic.js";
import { range } from "./numbers.js";
import { colour, disc, ring } from "./paint.js";
import { card } from "./panel.js";
import { placeName, t } from "./words.js";

const LEAST_CELL = 12; // pixels, and the next two are pixels for each character of a cell
const [LEAST_PER_LETTER, AMPLE_PER_LETTER] = [5, 9];

/** @type {Key} */
const CHANGED = { label: t("changed in this step"), paint: (pen) => disc(pen, 0, 0, 0.17, colour("ink")) };
/** @type {Key} */
const DIFFERS = { label: t("differs"), paint: (pen) => paintOutline(pen, 0, 0, 1, colour("wrong")) };

/** @implements {View} */
export class BoardsView {
  moment = t("Step {time}");
  glides = false;
  #now = 0;
  #story = html("div", { id: "selection" });
  #told = "";
  /** @type {Map<number, { mosaic: Mosaic, palette: Palette }>} by part, once it has been shown */
  #prepared = new Map();

  /**
   * @param {BoardsScene} scene
   * @param {Address} address
   * @param {Mismatch | null} mismatch
   */
  constructor(scene, address, mismatch) {
    const history = new BoardsHistory(scene);
    const { grids, times } = history;
    const compares = scene.runs > 1;
    this.history = history;
    this.address = address;
    this.numbers = scene.numbers;
    this.parting = mismatch?.step ?? null;
    const wrongPart = scene.parts.findIndex(({ name }) => name === mismatch?.part);
    /** The first wrong cell, if it is in a part that is drawn. */
    this.flag =
      mismatch?.cell && grids.includes(wrongPart) ? { part: wrongPart, place: mismatch.cell } : null;

    this.runs = range(scene.runs).map((run) => this.#run(run, compares || mismatch ? RUNS[run] : ""));
    this.tabs = grids.map((part) =>
      button({}, () => address.set({ part, cell: null, ...WHOLE }), partName(history, part)),
    );
    this.pair = html("div", { class: "runs" }, ...this.runs.map(({ element }) => element));
    const tabs = grids.length > 1 ? html("div", { id: "parts", class: "segments" }, ...this.tabs) : "";
    this.stage = html("div", { class: "printed" }, this.runs[0].board.zooms, tabs, this.pair);

    const count = (/** @type {number} */ time) =>
      compares
        ? scene.parts.reduce((sum, _, part) => sum + history.wrong(part, time), 0)
        : grids.reduce((sum, part) => sum + history.changed(part, time), 0);
    const counted = compares ? t("Cells that differ") : t("Cells changed");
    this.chart = {
      title:
        (compares ? scene.parts : grids).length > 1 ? t("{counted}, in all parts", { counted }) : counted,
      values: times.map(count),
      marks: [],
    };
    this.legend = compares ? [CHANGED, DIFFERS] : [CHANGED];
    this.panel = [card(["why", t("One cell")], t("One cell"), this.#story)];
    if (scene.input) {
      const answer = [hint(t("Answer")), html("pre", { id: "expected" }, scene.answer)];
      this.panel.push(
        card(["input", t("Input")], t("Input"), html("pre", { id: "input" }, scene.input), ...answer),
      );
    }
  }

  /** @param {number} time */
  narrate(time) {
    return tellStep(this.history, this.#part, time, this.parting);
  }

  /** @param {number} time */
  draw(time) {
    const { history, flag } = this;
    const part = this.#part;
    const { mosaic, palette } = this.#looks;
    this.#now = time;
    this.#tell();
    this.tabs.forEach((tab, index) => {
      tab.ariaPressed = String(history.grids[index] === part);
      tab.classList.toggle("wrong", history.wrong(history.grids[index], time) > 0);
    });
    this.runs.forEach(({ values, absent }, run) => {
      values.replaceChildren(...tellValues(history, run, time));
      absent.hidden = history.board(part, run, time) >= 0;
    });
    this.#arrange(mosaic);
    this.#makeRoomForValues();

    const dense = (/** @type {number} */ board) => history.dense(part, board);
    const words = this.runs.map((_, run) => dense(history.board(part, run, time)));
    const flagged = flag?.part === part && this.numbers[time] === this.parting;
    const selected = this.#selected;
    this.runs.forEach(({ board }, run) => {
      const before = history.board(part, run, time - 1);
      const rival = history.wrong(part, time) ? words[1 - run] : null;
      board.draw(
        (pen, camera) => {
          paintBoard(pen, camera, palette, words[run], before < 0 ? null : dense(before), rival);
          const middle = selected && camera.middle(mosaic.grid.cell(selected));
          if (middle) ring(pen, ...middle, Math.max(10, camera.size * 0.7), colour("ink"), 2);
        },
        flagged ? mosaic.grid.cell(flag.place) : null,
      );
    });
    // The names and the values close in on a board that leaves room above and below it.
    this.pair.style.setProperty("--slack", `${Math.max(0, this.runs[0].board.camera.top - MARGIN)}px`);
  }

  /**
   * Only the first wrong cell is ever asked for. Cells that are too small to read are zoomed in on.
   * @param {number[]} place
   */
  reveal(place) {
    if (!this.flag) return {};
    const { part } = this.flag;
    if (part !== this.#part) return { part, cell: null, ...WHOLE };
    const { history } = this;
    const { camera } = this.runs[0].board;
    const word = history.word(history.board(part, 0, this.numbers.indexOf(this.parting ?? 0)), place);
    const letters = history.scene.words[word]?.length ?? 1;
    const isLegible = camera.detailed && camera.size >= Math.max(LEAST_CELL, LEAST_PER_LETTER * letters);
    const scale = isLegible ? camera.scale : Math.max(2 * LEAST_CELL, AMPLE_PER_LETTER * letters);
    return camera.aim(camera.mosaic.place(camera.mosaic.grid.cell(place)), scale);
  }

  /** The part that is drawn. */
  get #part() {
    const { grids, scene } = this.history;
    const wanted = this.address.integer("part", 0, scene.parts.length - 1, this.flag?.part ?? grids[0]);
    return grids.includes(wanted) ? wanted : grids[0];
  }

  get #looks() {
    const { history } = this;
    const part = this.#part;
    const { words, parts } = history.scene;
    const looks = this.#prepared.get(part) ?? {
      mosaic: new Mosaic(new Grid(parts[part].shape), {
        down: 0,
        across: 1,
        spread: [],
        at: [0, 0],
        aspect: 1,
      }),
      palette: new Palette(words, history.vocabulary(part)),
    };
    this.#prepared.set(part, looks);
    return looks;
  }

  get #selected() {
    return this.address.indices("cell", this.history.scene.parts[this.#part].shape);
  }

  /** The cell that the story is about: the selected one, or else the first wrong one. */
  get #focus() {
    return this.#selected ?? (this.flag?.part === this.#part ? this.flag.place : null);
  }

  /**
   * @param {number} run
   * @param {string} name
   */
  #run(run, name) {
    const { address, history } = this;
    const place = (/** @type {number} */ cell) => this.#looks.mosaic.grid.coordinates(cell);
    const board = new Board(
      address,
      {
        layOut: () => this.#looks.mosaic,
        describe: (cell) => [
          placeName(["row", "column"], place(cell)),
          tellCell(history, this.#part, place(cell), this.#now),
        ],
        select: (cell) => address.set(cell === null ? { cell: null } : { cell: place(cell), panel: "why" }),
        focus: () => this.#focus && this.#looks.mosaic.grid.cell(this.#focus),
      },
      run === 0,
    );
    const values = html("ul", { class: "values" });
    const absent = html("p", { class: "absent" }, t("not printed"));
    board.element.append(absent);
    const parts = [name && html("h3", {}, name), board.element, history.values.length ? values : ""];
    return { board, values, absent, element: html("div", { class: "run" }, ...parts) };
  }

  /**
   * Put two boards abreast, unless one above the other gives clearly larger cells.
   * @param {Mosaic} mosaic
   */
  #arrange({ rows, columns }) {
    const { clientWidth, clientHeight } = this.pair;
    const [{ element, board }] = this.runs;
    const captions = element.clientHeight - board.element.clientHeight;
    /** @type {(width: number, height: number) => number} */
    const cell = (width, height) =>
      Math.min((width - 2 * MARGIN) / columns, (height - 2 * MARGIN - captions) / rows);
    const stacked = cell(clientWidth, clientHeight / 2) > 1.1 * cell(clientWidth / 2, clientHeight);
    this.pair.classList.toggle("stacked-runs", stacked);
  }

  /** The lists of values grow together and never shrink, so that the boards have one size and hold still. */
  #makeRoomForValues() {
    const lists = this.runs.map(({ values }) => values);
    const tallest = Math.max(...lists.map((list) => list.scrollHeight));
    if (tallest > lists[0].clientHeight) this.pair.style.setProperty("--values", `${tallest + 1}px`);
  }

  #tell() {
    const [part, place, time] = [this.#part, this.#focus, this.#now];
    if (this.#told === `${part} ${place} ${time}`) return;
    this.#told = `${part} ${place} ${time}`;
    if (!place) {
      this.#story.replaceChildren(hint(t("Select a cell to see when it changes.")));
      return;
    }
    const hadFocus = this.#story.contains(document.activeElement);
    const changes = tellChanges(this.history, part, place, time, (t) => this.address.set({ t }));
    this.#story.replaceChildren(
      html("p", {}, html("b", {}, placeName(["row", "column"], place))),
      ...changes,
    );
    const current = this.#story.querySelector("[aria-current]");
    if (hadFocus && current instanceof HTMLElement) current.focus();
  }
}

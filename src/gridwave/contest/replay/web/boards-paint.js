// Draw a printed board. Nothing is known of its problem, so a cell's colour comes from its word alone.

/** @import { Camera } from "./camera.js" */
import { NO_CELL } from "./boards-history.js";
import { clamp } from "./numbers.js";
import { casedStroke, colour, disc, font, hue, inkOn, mix } from "./paint.js";
import { paintPixels, pixel } from "./pixels.js";

const SHADES = 32;
const DIMMED = 0.6; // how far the cells that are right fade, beside wrong ones
const LEAST_LETTER = 6.5; // pixels
const FORMER_FROM = 44; // a cell of so many pixels has room for what it held before

/** @type {Map<string, string>} the faces of a puzzle cube */
const CUBE = new Map(
  Object.entries({ w: "#e4e6ea", y: "#ffd500", r: "#d2232a", o: "#ff8a1f", g: "#1fa055", b: "#1f5fd0" }),
);

/** @param {string} word */
function numberIn(word) {
  return /^-?\d+(\.\d+)?$/.test(word) ? Number(word) : Number.NaN;
}

/** @param {string} word */
function isEmpty(word) {
  return word === "." || numberIn(word) === 0;
}

/** @param {string} word */
function isWall(word) {
  return word === "#" || numberIn(word) < 0;
}

/** The colours of one part, which stay the same from step to step and from run to run. */
export class Palette {
  #theme = "";
  /** @type {string[]} */
  #fills = [];
  #inks = new Uint32Array();

  /**
   * @param {string[]} words all of the scene's
   * @param {string[]} used those of this part
   */
  constructor(words, used) {
    this.words = words;
    const plain = used.filter((word) => !isEmpty(word) && !isWall(word));
    this.most = plain.reduce((most, word) => Math.max(most, numberIn(word) || 0), 0);
    const names = plain.filter((word) => Number.isNaN(numberIn(word))).sort();
    this.ranks = new Map(names.map((word, rank) => [word, rank]));
    this.isCube = names.length > 2 && plain.every((word) => CUBE.has(word));
  }

  /** @param {string} word */
  #fill(word) {
    if (isEmpty(word)) return colour(this.isCube ? "surface" : "tray");
    if (isWall(word)) return colour("wall");
    const number = numberIn(word);
    if (Number.isNaN(number)) {
      return (this.isCube && CUBE.get(word)) || colour(hue(1 + (this.ranks.get(word) ?? this.ranks.size)));
    }
    // The power keeps small numbers apart beside a large one.
    const share = Math.min(1, number / Math.max(2, this.most)) ** 0.7;
    return mix(colour("few"), colour("many"), Math.round(share * SHADES) / SHADES);
  }

  /** Colours by state, which is 0 for no cell, then each word's, and then each word's when it is dimmed. */
  get colours() {
    const surface = colour("surface");
    if (this.#theme !== surface) {
      const full = this.words.map((word) => this.#fill(word));
      this.#theme = surface;
      this.#fills = [surface, ...full, ...full.map((fill) => mix(fill, surface, DIMMED))];
      this.#inks = Uint32Array.from(this.#fills, pixel);
    }
    return { fills: this.#fills, inks: this.#inks };
  }
}

/**
 * @param {Pen} pen
 * @param {number} x
 * @param {number} y
 * @param {number} size
 * @param {string} stroke
 */
export function paintOutline(pen, x, y, size, stroke) {
  const width = Math.min(2.5, size * 0.1);
  pen.beginPath();
  pen.rect(x - size / 2 + width, y - size / 2 + width, size - 2 * width, size - 2 * width);
  casedStroke(pen, stroke, width, width * 0.6);
}

/**
 * @param {Pen} pen
 * @param {Camera} camera
 * @param {Palette} palette
 * @param {Int32Array} now the board's words
 * @param {Int32Array | null} before those of the step before
 * @param {Int32Array | null} rival those of the other run, if any differ
 */
export function paintBoard(pen, camera, palette, now, before, rival) {
  const { size, detailed, mosaic } = camera;
  const { words } = palette;
  const { fills, inks } = palette.colours;
  const states = now.map(
    (word, cell) => word + 1 + (word !== NO_CELL && rival?.[cell] === word ? words.length : 0),
  );
  if (!detailed) {
    const wrong = inks.length;
    for (let cell = 0; rival && cell < now.length; cell++)
      if (rival[cell] !== now[cell]) states[cell] = wrong;
    const marked = new Uint32Array(wrong + 1);
    marked.set(inks);
    marked[wrong] = pixel(colour("wrong"));
    paintPixels(pen, camera, states, marked);
    return;
  }
  paintPixels(pen, camera, states, inks);
  const gap = size >= 24 ? 2 : 1;
  pen.fillStyle = colour("surface");
  for (let line = 0; line <= Math.max(mosaic.rows, mosaic.columns); line++) {
    if (line <= mosaic.columns) pen.fillRect(camera.left + line * size - (gap >> 1), 0, gap, camera.height);
    if (line <= mosaic.rows) pen.fillRect(0, camera.top + line * size - (gap >> 1), camera.width, gap);
  }

  const roomy = size >= FORMER_FROM;
  const largest = clamp(size * (roomy ? 0.38 : 0.46), 9, 22);
  let letter = 0;
  /** @type {(text: string, most: number, x: number, y: number) => void} */
  const write = (text, most, x, y) => {
    const fitting = Math.min(most, (1.35 * size) / text.length);
    if (fitting < LEAST_LETTER) return;
    if (fitting !== letter) pen.font = font(fitting, 500);
    letter = fitting;
    pen.fillText(text, x, y, size - 3);
  };
  const inkOf = new Map();
  camera.eachCell((cell, x, y) => {
    const [word, fill] = [now[cell], fills[states[cell]]];
    if (rival && rival[cell] !== word) paintOutline(pen, x, y, size, colour("wrong"));
    if (word === NO_CELL) return;
    if (!inkOf.has(fill)) inkOf.set(fill, inkOn(fill));
    const quiet = isEmpty(words[word]) || rival?.[cell] === word;
    pen.fillStyle = quiet ? mix(inkOf.get(fill), fill, 0.35) : inkOf.get(fill);
    if (words[word] !== ".") write(words[word], largest, x, y + (roomy ? size * 0.09 : 0.5));
    if (!before || before[cell] === word) return;
    if (!roomy || before[cell] === NO_CELL || words[before[cell]].length > 5) {
      disc(pen, x - size * 0.29, y - size * 0.29, Math.min(3, size * 0.075), String(pen.fillStyle));
      return;
    }
    pen.textAlign = "left";
    write(`${words[before[cell]]}→`, Math.min(12, size * 0.2), x - size / 2 + 6, y - size * 0.25);
    pen.textAlign = "center";
  });
}

// Draw the cells of a wave: small ones as pixels, and large ones as shapes with their times.

/** @import { Camera } from "./camera.js" */
/** @import { Chain } from "./wave-chain.js" */
/** @import { Theme } from "./wave-looks.js" */
import { NUMBERS_FROM } from "./camera.js";
import { colour, disc, font, inkOn, mix } from "./paint.js";
import { paintPixels, pixel, stamp } from "./pixels.js";
import { SEAL } from "./wave-looks.js";

// Cells of one kind and one time look alike. That pair is their state, by which a pixel's colour is looked up.
const [EMPTY, FILLED, CHAINED, SEALING] = [0, 1, 2, 3];

export class Cells {
  #plain;
  #states;
  #inks;
  #times; // states of each kind: "never", and each time

  /**
   * @param {WaveScene} scene
   * @param {Theme} theme
   */
  constructor(scene, theme) {
    this.scene = scene;
    this.theme = theme;
    const { filled, times, changed } = scene;
    this.#times = changed.length + 1;
    this.#inks = new Uint32Array(SEALING * this.#times + 1);
    this.#plain = this.#states = new Int32Array(times.length);
    for (let cell = 0; cell < times.length; cell++)
      this.#plain[cell] = this.#state(filled[cell], times[cell]);
  }

  /**
   * @param {number} kind
   * @param {number} when
   */
  #state(kind, when) {
    return kind * this.#times + when + 1;
  }

  /**
   * Set apart the cells of a chain that is too long to draw as a line, and those that seal a region off.
   * @param {ArrayLike<number>} chain
   * @param {number[]} seal
   */
  tint(chain, seal) {
    this.#states = chain.length || seal.length ? this.#plain.slice() : this.#plain;
    for (let day = 0; day < chain.length; day++) this.#states[chain[day]] = this.#state(CHAINED, day);
    for (const cell of seal) this.#states[cell] = this.#state(SEALING, -1);
  }

  /**
   * @param {Pen} pen
   * @param {Camera} camera
   * @param {number} now
   */
  paint(pen, camera, now) {
    if (camera.detailed) this.#paintShapes(pen, camera, now);
    else paintPixels(pen, camera, this.#states, this.#mixInks(now));
  }

  /**
   * A chain's tomatoes show their days even before they ripen, where a cell has room for a number.
   * @param {Pen} pen
   * @param {Camera} camera
   * @param {Chain} chain
   * @param {number} now
   */
  paintDays(pen, camera, chain, now) {
    const { times } = this.scene;
    const letter = this.#letter(camera.size);
    if (!letter || !camera.detailed) return;
    pen.font = font(letter, 700);
    camera.eachCell((cell, x, y) => {
      if (!chain.holds(cell)) return;
      const fill = this.theme.looks[this.theme.look(FILLED, times[cell], now)].fill();
      disc(pen, x, y, camera.size * 0.4, fill);
      pen.fillStyle = inkOn(fill);
      pen.fillText(String(times[cell]), x, y + 0.5);
    });
  }

  /**
   * The size of the numbers in a cell, or 0 if they would be too small to read.
   * @param {number} size
   */
  #letter(size) {
    const letter = size * Math.min(0.48, 1.15 / String(this.scene.changed.length - 1).length);
    return size >= NUMBERS_FROM && letter >= 7 ? Math.min(22, letter) : 0;
  }

  /** @param {number} now */
  #mixInks(now) {
    const { looks, look } = this.theme;
    const inks = this.#inks;
    const pixels = looks.map(({ fill }) => pixel(fill()));
    /**
     * Each look has one unbroken run of times, so halving finds the runs among a million days in a few steps.
     * @type {(kind: number, first: number, last: number) => void}
     */
    const fill = (kind, first, last) => {
      const index = look(kind, first, now);
      if (index === look(kind, last, now)) {
        inks.fill(pixels[index], this.#state(kind, first), this.#state(kind, last + 1));
        return;
      }
      const middle = (first + last) >> 1;
      fill(kind, first, middle);
      fill(kind, middle + 1, last);
    };
    for (const kind of [EMPTY, FILLED]) fill(kind, -1, this.#times - 2);
    const ahead = this.#state(CHAINED, now + 1);
    inks.fill(pixel(colour("ink")), this.#state(CHAINED, 0), ahead);
    inks.fill(pixel(mix(colour("ink"), colour("unripe"), 0.6)), ahead);
    inks[this.#state(SEALING, -1)] = pixel(SEAL.fill());
    return inks;
  }

  /**
   * @param {Pen} pen
   * @param {Camera} camera
   * @param {number} now
   */
  #paintShapes(pen, camera, now) {
    const { filled, times } = this.scene;
    const { size } = camera;
    const looks = [...this.theme.looks, SEAL].map(({ fill, paint, numbered }, index) => ({
      put: stamp(pen, `cell ${index}`, size, (own) => paint(own, 0, 0, size, fill())),
      ink: numbered && inkOn(fill()),
    }));
    const sealing = this.#state(SEALING, -1);
    const letter = this.#letter(size);
    /** @type {[string, number, number][][]} */
    const numbers = looks.map(() => []);
    camera.eachCell((cell, x, y) => {
      const index =
        this.#states[cell] === sealing ? looks.length - 1 : this.theme.look(filled[cell], times[cell], now);
      looks[index].put(x, y);
      if (looks[index].ink && letter) numbers[index].push([String(times[cell]), x, y]);
    });
    pen.font = font(letter);
    looks.forEach(({ ink }, index) => {
      if (ink) pen.fillStyle = ink;
      for (const [text, x, y] of numbers[index]) pen.fillText(text, x, y + size * 0.02);
    });
  }
}

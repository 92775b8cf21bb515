// How tomatoes and cheese look, and what the page says of them.
// Each cell comes with the time at which it changes (-1 for never), and is drawn by how that compares with now.

import { counted, figure, range } from "./numbers.js";
import { colour, cross, disc, mix, star } from "./paint.js";

/**
 * @typedef {object} Look
 * @property {string} label its line in the legend, if it has one
 * @property {() => string} fill its colour, which is all that a small cell shows
 * @property {(pen: Pen, x: number, y: number, size: number, fill: string) => void} paint
 * @property {boolean} [numbered] whether a large cell shows its time
 *
 * @typedef {object} Theme
 * @property {string} unit
 * @property {string} chart
 * @property {string} ground the colour under the cells
 * @property {Look[]} looks
 * @property {(filled: number, when: number, now: number) => number} look an index into `looks`
 * @property {(filled: number, when: number, now: number) => string} describe
 * @property {(scene: WaveScene, now: number) => string} narrate
 */

const SHADES = 12;

/** @type {Look["paint"]} */
function tomato(pen, x, y, size, fill) {
  disc(pen, x, y, size * 0.44, fill);
}

/** @type {Look["paint"]} */
function leafyTomato(pen, x, y, size, fill) {
  tomato(pen, x, y, size, fill);
  star(pen, [x, y], 5, [size * 0.28, size * 0.1], colour("leaf"));
}

/** @type {Look["paint"]} */
function crossedTomato(pen, x, y, size, fill) {
  tomato(pen, x, y, size, fill);
  cross(pen, x, y, size * 0.15);
  pen.strokeStyle = colour("surface");
  pen.lineWidth = size * 0.1;
  pen.stroke();
}

/** @type {Look["paint"]} */
function square(pen, x, y, size, fill) {
  pen.fillStyle = fill;
  pen.beginPath();
  pen.roundRect(x - size * 0.47, y - size * 0.47, size * 0.94, size * 0.94, size * 0.12);
  pen.fill();
}

/** @param {number} shade */
function ripe(shade) {
  return {
    label: shade === SHADES / 2 ? "ripe" : "",
    fill: () => mix(colour("ripe-long"), colour("ripe"), shade / (SHADES - 1)),
    paint: tomato,
    numbered: true,
  };
}

/** @type {Theme} */
const TOMATO = {
  unit: "Day",
  chart: "Ripen on this day",
  ground: "tray",
  looks: [
    { label: "empty", fill: () => colour("tray"), paint: square },
    { label: "never ripens", fill: () => colour("never"), paint: crossedTomato },
    {
      label: "unripe",
      fill: () => colour("unripe"),
      paint: (pen, x, y, size, fill) => tomato(pen, x, y, size * 0.8, fill),
    },
    { label: "ripe at the start", fill: () => colour("ripe-long"), paint: leafyTomato },
    { label: "ripens today", fill: () => colour("today"), paint: tomato, numbered: true },
    ...range(SHADES).map(ripe),
  ],
  look(filled, when, now) {
    if (when < 0) return filled ? 1 : 0;
    if (when > now) return 2;
    if (when === 0) return 3;
    return when === now ? 4 : 5 + Math.floor((when * SHADES) / now);
  },
  describe(filled, when, now) {
    if (when < 0) return filled ? "Never ripens" : "Empty";
    if (when === 0) return "Ripe at the start";
    return `${when < now ? "Ripened" : "Ripens"} on day ${figure(when)}`;
  },
  narrate({ changed, remaining }, now) {
    /** @param {number} count */
    const tomatoes = (count) => counted(count, "tomato", "tomatoes");
    const [fresh, left] = [changed[now], remaining[now]];
    const news =
      now === 0
        ? `${tomatoes(fresh)} ${fresh === 1 ? "is" : "are"} ripe at the start`
        : `${tomatoes(fresh)} ${fresh === 1 ? "ripens" : "ripen"} on day ${figure(now)}`;
    if (left === 0) return `${news}. None is left unripe.`;
    if (now === changed.length - 1)
      return `${news}. The wave can go no further: ${tomatoes(left)} will never ripen.`;
    return `${news}, which leaves ${figure(left)} unripe.`;
  },
};

/** @type {Theme} */
const CHEESE = {
  unit: "Hour",
  chart: "Cheese left",
  ground: "surface",
  looks: [
    { label: "air", fill: () => colour("air"), paint: square },
    { label: "air where cheese was", fill: () => colour("melted"), paint: square, numbered: true },
    { label: "hole", fill: () => colour("hole"), paint: square },
    { label: "melts next", fill: () => colour("melting"), paint: square },
    { label: "cheese", fill: () => colour("cheese"), paint: square },
  ],
  look(filled, when, now) {
    if (when <= now) return filled ? 1 : 0;
    if (!filled) return 2;
    return when === now + 1 ? 3 : 4;
  },
  describe(filled, when, now) {
    if (filled) return `${when <= now ? "Melted" : "Melts"} in hour ${figure(when)}`;
    if (when === 0) return "Air";
    return when <= now ? `Air since hour ${figure(when)}` : `A hole until hour ${figure(when)}`;
  },
  narrate({ changed, remaining }, now) {
    const left = counted(remaining[now], "cell");
    if (remaining[0] === 0) return "There is no cheese to melt.";
    if (remaining[now] === 0)
      return `Hour ${figure(now)} melts the last ${counted(changed[now], "cell")} of cheese.`;
    const when = now === 0 ? "At the start" : `After hour ${figure(now)}`;
    return `${when}, the cheese has ${left}. Air touches ${figure(changed[now + 1])}, which will melt next.`;
  },
};

export const THEMES = { tomato: TOMATO, cheese: CHEESE };

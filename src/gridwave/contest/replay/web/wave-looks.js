// How tomatoes and cheese look, and what the page says of them.
// Each cell comes with the time at which it changes (-1 for never), and is drawn by how that compares with now.

import { range } from "./numbers.js";
import { colour, cross, disc, mix, star } from "./paint.js";
import { t, tn } from "./words.js";

/**
 * @typedef {object} Look
 * @property {string} label its line in the legend, if it has one
 * @property {() => string} fill its colour, which is all that a small cell shows
 * @property {(pen: Pen, x: number, y: number, size: number, fill: string) => void} paint
 * @property {boolean} [numbered] whether a large cell shows its time
 * @property {boolean} [ofRegions] whether it is met only where the wave is shut out of some region
 *
 * @typedef {object} Theme
 * @property {string} moment
 * @property {string} question the title of what is said of a selected cell
 * @property {string} offer what is said while there is none
 * @property {string} chart
 * @property {string} ground the colour under the cells
 * @property {Look[]} looks
 * @property {(filled: number, when: number, now: number) => number} look an index into `looks`
 * @property {(filled: number, when: number) => string} describe
 * @property {(scene: WaveScene, now: number, holesOpened: number) => string} narrate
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
    label: shade === SHADES / 2 ? t("ripe") : "",
    fill: () => mix(colour("ripe-long"), colour("ripe"), shade / (SHADES - 1)),
    paint: tomato,
    numbered: true,
  };
}

/** @type {Look} an empty cell that touches the selected region */
export const SEAL = { label: t("seals off a region"), fill: () => colour("seal"), paint: square };

/** @type {Theme} */
const TOMATO = {
  moment: t("Day {time}"),
  question: t("Why that day?"),
  offer: t("Select a tomato to see what ripens it."),
  chart: t("Ripen on this day"),
  ground: "tray",
  looks: [
    { label: t("empty"), fill: () => colour("tray"), paint: square },
    { label: t("never ripens"), fill: () => colour("never"), paint: crossedTomato, ofRegions: true },
    {
      label: t("unripe"),
      fill: () => colour("unripe"),
      paint: (pen, x, y, size, fill) => tomato(pen, x, y, size * 0.8, fill),
    },
    { label: t("ripe at the start"), fill: () => colour("ripe-long"), paint: leafyTomato },
    { label: t("ripens today"), fill: () => colour("today"), paint: tomato, numbered: true },
    ...range(SHADES).map(ripe),
  ],
  look(filled, when, now) {
    if (when < 0) return filled ? 1 : 0;
    if (when > now) return 2;
    if (when === 0) return 3;
    return when === now ? 4 : 5 + Math.floor((when * SHADES) / now);
  },
  describe(filled, when) {
    if (when < 0) return filled ? t("Never ripens") : t("Empty");
    return when === 0 ? t("Ripe at the start") : t("Ripens on day {time}", { time: when });
  },
  narrate({ changed, remaining }, time) {
    const [fresh, left] = [changed[time], remaining[time]];
    if (left && !changed[0]) return t("No tomato is ripe at the start, so none ever ripens.");
    const news =
      time === 0
        ? tn("{count} tomato is ripe at the start.", "{count} tomatoes are ripe at the start.", fresh)
        : tn("{count} tomato ripens on day {time}.", "{count} tomatoes ripen on day {time}.", fresh, {
            time,
          });
    if (left === 0) return `${news} ${t("None is left unripe.")}`;
    if (time < changed.length - 1)
      return `${news} ${tn("{count} is still unripe.", "{count} are still unripe.", left)}`;
    return `${news} ${tn("The wave goes no further, so {count} never ripens.", "The wave goes no further, so {count} never ripen.", left)}`;
  },
};

/** @type {Theme} */
const CHEESE = {
  moment: t("Hour {time}"),
  question: t("One cell"),
  offer: t("Select a cell to see when it changes."),
  chart: t("Cheese left"),
  ground: "surface",
  looks: [
    { label: t("air"), fill: () => colour("air"), paint: square },
    { label: t("melted, now air"), fill: () => colour("melted"), paint: square, numbered: true },
    { label: t("hole opens"), fill: () => colour("opened"), paint: square, ofRegions: true },
    { label: t("hole"), fill: () => colour("hole"), paint: square, ofRegions: true },
    { label: t("melts next"), fill: () => colour("melting"), paint: square },
    { label: t("cheese"), fill: () => colour("cheese"), paint: square },
  ],
  look(filled, when, now) {
    if (filled) return when <= now ? 1 : when === now + 1 ? 4 : 5;
    return when > now ? 3 : when === now && now > 0 ? 2 : 0;
  },
  describe(filled, time) {
    if (filled) return t("Melts in hour {time}", { time });
    return time === 0 ? t("Air") : t("A hole that opens in hour {time}", { time });
  },
  narrate({ changed, remaining }, time, holes) {
    if (remaining[0] === 0) return t("There is no cheese to melt.");
    const [melted, left] = [changed[time], remaining[time]];
    const news = left
      ? tn("Hour {time} melts {count} cell.", "Hour {time} melts {count} cells.", melted, { time })
      : tn("Hour {time} melts the last {count} cell.", "Hour {time} melts the last {count} cells.", melted, {
          time,
        });
    const rest = tn(
      "The cheese has {count} cell, and air touches {next}.",
      "The cheese has {count} cells, and air touches {next}.",
      left,
      { next: changed[time + 1] },
    );
    const opening = tn("{count} hole opens to the air.", "{count} holes open to the air.", holes);
    return [time && news, holes && opening, left && rest].filter(Boolean).join(" ");
  },
};

export const THEMES = { tomato: TOMATO, cheese: CHEESE };

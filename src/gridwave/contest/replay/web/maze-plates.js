// A diagram of the plates as they were given, each joined to its place and turn in the stack.

import { html, svg } from "./dom.js";
import { range } from "./numbers.js";
import { hue } from "./paint.js";
import { t } from "./words.js";

// Lengths in the diagram's own units.
const PLATE = 100;
const PITCH = 118;
const TOP = 34;
const GIVEN = 30;
const STACKED = 210;
const WIDTH = 396;
const ABREAST = 3; // plates in a row, when there is no stack to show beside them
const SLOT = 136;

const MOST_UNSCROLLED = 6; // more plates than this would be too small to read at once

/** @param {number} plate */
export function letter(plate) {
  return String.fromCharCode(65 + plate);
}

/**
 * A plate, with a tab on the corner that was its top left in the input.
 * @param {Numbers} cells
 * @param {number} side
 * @param {number} plate
 * @param {number} turns quarter turns, anticlockwise
 */
function drawPlate(cells, side, plate, turns) {
  const size = PLATE / side;
  const blocks = range(side * side)
    .filter((cell) => !cells[cell])
    .map((cell) => {
      const [x, y] = [(cell % side) * size, Math.floor(cell / side) * size];
      return svg("rect", { class: "block", x, y, width: size, height: size });
    });
  const lines = range(side).map((index) => `M0 ${index * size}H${PLATE}M${index * size} 0V${PLATE}`);
  const middle = PLATE / 2;
  return svg(
    "g",
    { class: `plate ${hue(plate)}` },
    svg("rect", { class: "open", width: PLATE, height: PLATE }),
    ...blocks,
    svg("path", { class: "lines", d: lines.join("") }),
    svg("rect", { class: "rim", x: -1.5, y: -1.5, width: PLATE + 3, height: PLATE + 3, rx: 3 }),
    svg("circle", {
      class: "tab",
      cx: -1,
      cy: -1,
      r: 6,
      transform: `rotate(${-90 * turns} ${middle} ${middle})`,
    }),
  );
}

/**
 * @param {number} x
 * @param {number} row
 * @param {string} kind
 * @param {Node[]} children
 */
function placed(x, row, kind, ...children) {
  return svg("g", { class: kind, transform: `translate(${x} ${TOP + row * PITCH})` }, ...children);
}

export class Plates {
  /** @type {SVGElement[]} one for each cell of the walk */
  #stops = [];
  #followed = ""; // the layer that a tall diagram was last scrolled to, and the room that it had

  /** @param {StackScene} scene */
  constructor(scene) {
    this.scene = scene;
    const { side, order, path } = scene;
    const abreast = path.length ? 1 : Math.min(ABREAST, order.length);
    const rows = Math.ceil(order.length / abreast);
    const viewBox = `0 0 ${path.length ? WIDTH : abreast * SLOT + 10} ${TOP + rows * PITCH - 8}`;
    const heading = (/** @type {number} */ x, /** @type {string} */ text) =>
      svg("text", { class: "heading", x: x + PLATE / 2, y: 14 }, text);
    const diagram = svg(
      "svg",
      { id: "plates", viewBox, role: "group", "aria-label": t("Plates") },
      heading(GIVEN + ((abreast - 1) * SLOT) / 2, t("Input")),
    );

    if (path.length)
      diagram.append(heading(STACKED, t("Best stack")), ...order.flatMap((_, layer) => this.#layer(layer)));
    for (const plate of range(order.length)) {
      const drawn = drawPlate(scene.plates.subarray(plate * side * side), side, plate, 0);
      const name = svg("text", { class: "name", x: -18, y: PLATE / 2 }, letter(plate));
      diagram.append(
        placed(
          GIVEN + (plate % abreast) * SLOT,
          Math.floor(plate / abreast),
          scene.blamed.includes(plate) ? "given blamed" : "given",
          drawn,
          name,
        ),
      );
    }
    this.element = html("div", { class: rows > MOST_UNSCROLLED ? "plates tall" : "plates" }, diagram);
  }

  /** @param {number} time */
  draw(time) {
    this.#stops.forEach((stop, index) => {
      stop.setAttribute("class", index < time ? "stop walked" : index === time ? "stop here" : "stop");
    });
    const { path, order } = this.scene;
    const layer = path[time]?.[0] ?? 0;
    const { scrollHeight, clientHeight } = this.element;
    if (`${layer} ${clientHeight}` === this.#followed) return;
    this.#followed = `${layer} ${clientHeight}`;
    this.element.scrollTop = ((layer + 0.5) / order.length) * scrollHeight - clientHeight / 2;
  }

  /** @param {number} layer */
  #layer(layer) {
    const { side, order, turns, maze, path } = this.scene;
    const plate = order[layer];
    const [from, to] = [plate, layer].map((row) => TOP + row * PITCH + PLATE / 2);
    const [left, right] = [GIVEN + PLATE + 3, STACKED - 3];
    const bend = (left + right) / 2;
    const wire = svg("path", {
      class: `wire ${hue(plate)}`,
      d: `M${left} ${from}C${bend} ${from} ${bend} ${to} ${right} ${to}`,
    });
    const group = placed(
      STACKED,
      layer,
      "stacked",
      drawPlate(maze.subarray(layer * side * side), side, plate, turns[layer]),
      svg("text", { class: "name", x: PLATE + 20, y: PLATE / 2 - 11 }, letter(plate)),
      svg(
        "text",
        { class: "turn", x: PLATE + 13, y: PLATE / 2 + 11 },
        [t("no turn"), "↺ 90°", "↺ 180°", "↻ 90°"][turns[layer]],
      ),
    );
    const size = PLATE / side;
    path.forEach(([at, row, column], time) => {
      if (at !== layer) return;
      const number = svg("text", { "font-size": size * (time < 100 ? 0.56 : 0.42) }, String(time));
      const transform = `translate(${(column + 0.5) * size} ${(row + 0.5) * size})`;
      this.#stops[time] = svg("g", { transform }, svg("circle", { r: size * 0.46 }), number);
      group.append(this.#stops[time]);
    });
    return [wire, group];
  }
}

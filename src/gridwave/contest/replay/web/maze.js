// The view of the maze: the plates and what was done with them, beside the stack in three dimensions.

/** @import { Address } from "./address.js" */
import { card, hint, html } from "./dom.js";
import { letter, Plates } from "./maze-plates.js";
import { Stack } from "./maze-stack.js";
import { counted } from "./numbers.js";
import { colour, disc } from "./paint.js";

/**
 * @param {StackScene} scene
 * @param {number} time
 */
function narrate({ path, order, reason }, time) {
  if (path.length === 0) return reason;
  const [layer, row, column] = path[time];
  const plate = `plate ${letter(order[layer])}`;
  if (path.length === 1) return "The entrance is also the exit.";
  if (time === 0) return `The walk starts in a corner of the top layer, ${plate}.`;
  const [fromLayer, fromRow, fromColumn] = path[time - 1];
  const way =
    layer === fromLayer
      ? `crosses ${plate} from row ${fromRow}, column ${fromColumn} to row ${row}, column ${column}`
      : `${layer > fromLayer ? "drops" : "climbs back"} to ${plate}`;
  const arrived = time === path.length - 1;
  return arrived
    ? `Move ${time} reaches the opposite corner. No stack has a shorter way.`
    : `Move ${time} ${way}.`;
}

/**
 * @param {string} name
 * @returns {Key["paint"]}
 */
function tile(name) {
  return (pen) => {
    pen.fillStyle = colour("line");
    pen.fillRect(-0.46, -0.46, 0.92, 0.92);
    pen.fillStyle = colour(name);
    pen.fillRect(-0.4, -0.4, 0.8, 0.8);
  };
}

/**
 * @param {string} name
 * @param {number[]} dashes
 * @returns {Key["paint"]}
 */
function line(name, dashes) {
  return (pen) => {
    pen.strokeStyle = colour(name);
    pen.lineWidth = 0.22;
    pen.setLineDash(dashes);
    pen.stroke(new Path2D("M-0.36 0H0.38"));
  };
}

/**
 * @param {StackScene} scene
 * @param {Address} address
 * @returns {View}
 */
export function mazeView(scene, address) {
  const { path, order } = scene;
  const plates = new Plates(scene);
  const stack = new Stack(scene, address);
  const climbs = [...path.keys()].filter((time) => time > 0 && path[time][0] < path[time - 1][0]);
  const least = order.length - 1 + 2 * (scene.side - 1);
  const detour = path.length - 1 - least;
  const verdict =
    detour === 0
      ? "This walk wastes none."
      : `Blocked cells force ${counted(detour, "more move")}, however the plates are stacked.`;
  const why = card(
    "Why this many?",
    html("p", {}, `Opposite corners are ${counted(least, "move")} apart. ${verdict}`),
  );
  if (climbs.length)
    why.append(html("p", {}, `It climbs back a layer in move ${climbs.join(" and move ")}.`));
  const walk = [
    { label: "walked", paint: line("walk", []) },
    { label: "still to walk", paint: line("ink", [0.01, 0.35]) },
    { label: "walker", paint: (/** @type {Pen} */ pen) => disc(pen, 0, 0, 0.38, colour("walk")) },
  ];
  const controls = card("View", ...stack.controls, hint("You can also drag the stack."));
  return {
    unit: "Move",
    glides: true,
    stage: html("div", { class: "workshop" }, plates.element, stack.element),
    panel: path.length ? [controls, why] : [controls],
    legend: [
      { label: "open", paint: tile("open") },
      { label: "blocked", paint: tile("block") },
      ...(path.length ? walk : []),
    ],
    chart: { title: "Layers down", values: path.length ? path.map(([layer]) => layer) : [0], marks: [] },
    narrate: (time) => narrate(scene, time),
    draw(time, phase) {
      plates.draw(time);
      stack.draw(time, phase);
    },
  };
}

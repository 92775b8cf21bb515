// The view of the maze: the plates and what was done with them, beside the stack in three dimensions.

/** @import { Address } from "./address.js" */
import { hint, html } from "./dom.js";
import { letter, Plates } from "./maze-plates.js";
import { Stack } from "./maze-stack.js";
import { colour, disc } from "./paint.js";
import { card } from "./panel.js";
import { listed, placeName, t, tn } from "./words.js";

/**
 * @param {StackScene} scene
 * @param {number} time
 */
function narrate({ path, order, reason }, time) {
  if (path.length === 0) return reason;
  const [layer, row, column] = path[time];
  const fields = { time, plate: letter(order[layer]), place: placeName(["row", "column"], [row, column]) };
  if (path.length === 1) return t("The entrance is also the exit.");
  if (time === 0) return t("The walk starts in a corner of the top layer, plate {plate}.", fields);
  if (time === path.length - 1)
    return t("Move {time} reaches the opposite corner. No stack has a shorter way.", fields);
  const [from] = path[time - 1];
  if (layer > from) return t("Move {time} drops to plate {plate}, at {place}.", fields);
  if (layer < from) return t("Move {time} climbs back to plate {plate}, at {place}.", fields);
  return t("Move {time} crosses plate {plate} to {place}.", fields);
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
      ? t("This walk wastes none.")
      : tn(
          "Blocked cells force {count} more move, however the plates are stacked.",
          "Blocked cells force {count} more moves, however the plates are stacked.",
          detour,
        );
  const apart = tn(
    "Opposite corners are {count} move apart.",
    "Opposite corners are {count} moves apart.",
    least,
  );
  const why = card(["why", t("Why?")], t("Why this many?"), html("p", {}, `${apart} ${verdict}`));
  const climbing = tn(
    "It climbs back a layer in move {moves}.",
    "It climbs back a layer in moves {moves}.",
    climbs.length,
    { moves: listed(climbs) },
  );
  if (climbs.length) why.append(html("p", {}, climbing));
  const walk = [
    { label: t("walked"), paint: line("walk", []) },
    { label: t("still to walk"), paint: line("ink", [0.01, 0.35]) },
    { label: t("walker"), paint: (/** @type {Pen} */ pen) => disc(pen, 0, 0, 0.38, colour("walk")) },
  ];
  const controls = card(
    ["stack", t("Stack")],
    t("The stack"),
    ...stack.controls,
    hint(t("You can also drag the stack.")),
  );
  const key = path.length
    ? t(
        "A line joins each plate of the input to its place in the best stack. The dot on its rim marks its top left corner in the input.",
      )
    : t("The plates are as in the input, and are stacked in its order, unturned.");
  const diagram = card(["plates", t("Plates")], t("The plates"), html("p", {}, key));
  if (scene.blamed.length) diagram.append(html("p", {}, t("A dashed rim marks each that is to blame.")));
  return {
    moment: t("Move {time}"),
    glides: true,
    stage: html("div", { class: "workshop" }, plates.element, stack.element),
    panel: path.length ? [controls, diagram, why] : [diagram, controls],
    legend: [
      { label: t("open"), paint: tile("open") },
      { label: t("blocked"), paint: tile("block") },
      ...(path.length ? walk : []),
    ],
    chart: { title: t("Layers down"), values: path.length ? path.map(([layer]) => layer) : [0], marks: [] },
    narrate: (time) => narrate(scene, time),
    draw(time, phase) {
      plates.draw(time);
      stack.draw(time, phase);
    },
  };
}

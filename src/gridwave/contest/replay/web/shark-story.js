// Put a shark's next move into words.

/** @import { SharkHistory } from "./shark-history.js" */
import { hint, html } from "./dom.js";
import { counted, figure } from "./numbers.js";
import { hue } from "./paint.js";

// The engine's `Sight`.
const WALL = 0;
const OTHER = 1;
const OWN = 2;

const ARROWS = /** @type {Record<string, string>} */ ({ up: "↑", down: "↓", left: "←", right: "→" });

/** @param {number} shark */
export function badge(shark) {
  return html("span", { class: `badge ${hue(shark)}` }, String(shark + 1));
}

/**
 * How many directions, from the most preferred, need a reason for not being taken.
 * A shark that takes no clean cell has passed over all the others.
 * @param {ReturnType<SharkHistory["choice"]>} choice
 */
export function passedOver({ options, taken }) {
  return taken < 0 || options[taken].sight === OWN ? options.length : taken;
}

/**
 * @param {SharkHistory} history
 * @param {ReturnType<SharkHistory["choice"]>} choice
 * @param {number} rank
 */
function reason(history, { options, taken }, rank) {
  const { sight, cell } = options[rank];
  if (sight === WALL) return "the edge of the board";
  if (sight === OTHER)
    return `shark ${history.owners[cell] + 1}’s scent, ${figure(history.left(cell))} s left`;
  if (sight !== OWN) return rank === taken ? "the first clean cell" : "clean, but less preferred";
  if (rank === taken) return "its own scent, as no cell is clean";
  return options[taken]?.sight === OWN
    ? "its own scent, but less preferred"
    : "its own scent; a clean cell comes first";
}

/**
 * @param {SharkHistory} history
 * @param {number} shark
 * @param {number} time
 */
function outcome(history, shark, time) {
  const fate = history.fates.get(shark);
  if (fate?.time === time + 1)
    return `There it meets shark ${fate.winner + 1}, whose number is smaller, and leaves.`;
  const losers = history.scene.departures.filter(([when, , winner]) => when === time + 1 && winner === shark);
  if (losers.length === 0) return "";
  return `There it drives out shark ${losers.map(([, loser]) => loser + 1).join(" and shark ")}.`;
}

/**
 * @param {SharkHistory} history
 * @param {number} shark
 * @param {number} time
 */
export function tellMove(history, shark, time) {
  const { directions } = history.scene;
  const fate = history.fates.get(shark);
  if (fate && fate.time <= time) {
    return [
      html("p", {}, badge(shark), ` left in second ${figure(fate.time)}, when it met `, badge(fate.winner)),
    ];
  }
  if (time === history.last) return [html("p", {}, badge(shark), " is still here at the end.")];
  const choice = history.choice(shark, time);
  const rows = choice.options.map(({ direction }, rank) => {
    const { name } = directions[direction];
    const state = rank === choice.taken ? "taken" : rank < passedOver(choice) ? "passed" : "unneeded";
    const way = html("b", {}, `${ARROWS[name]} ${name}`);
    return html("li", { class: state }, way, " ", html("span", {}, reason(history, choice, rank)));
  });
  const way = choice.options[choice.taken];
  const move = way ? `So it goes ${directions[way.direction].name}.` : "It has nowhere to go, so it stays.";
  return [
    html("p", {}, badge(shark), ` faces ${directions[history.facing(shark, time)].name}, so it prefers:`),
    html("ol", { id: "options" }, ...rows),
    html("p", { id: "move" }, `${move} ${outcome(history, shark, time)}`.trim()),
    hint(fate ? `It leaves in second ${figure(fate.time)}.` : "It stays to the end."),
  ];
}

/**
 * @param {SharkHistory} history
 * @param {number} time
 */
export function tellSecond(history, time) {
  const { alive, departures, life } = history.scene;
  const sharks = counted(alive[time], "shark");
  const leaving = departures.filter(([when]) => when === time);
  if (time === 0 && alive[0] > 1)
    return `${sharks} scent their cells. A scent lasts ${counted(life, "second")}.`;
  const news =
    leaving.length > 2
      ? `${leaving.length} sharks are driven out. `
      : leaving.map(([, loser, winner]) => `Shark ${winner + 1} drives out shark ${loser + 1}. `).join("");
  if (alive[time] === 1) return `${news}Shark 1 is alone.`;
  if (time === history.last) return `${news}Time is up, and ${sharks} remain.`;
  return news ? `${news}That leaves ${sharks}.` : `There are ${sharks}, and no two meet.`;
}

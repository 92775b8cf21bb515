// Put a shark's next move into words.

/** @import { SharkHistory } from "./shark-history.js" */
import { html } from "./dom.js";
import { figure } from "./numbers.js";
import { hue } from "./paint.js";
import { listed, t, tn, weave } from "./words.js";

// The engine's `Sight`.
const WALL = 0;
const OTHER = 1;
const OWN = 2;

const MOST_NAMED = 8; // in the narration. The list of departures names all.

/** @type {Record<string, string>} */
const ARROWS = { up: "↑", down: "↓", left: "←", right: "→" };
/** @type {Record<string, string>} */
export const WAYS = { up: t("up"), down: t("down"), left: t("left"), right: t("right") };

/** @param {number[]} sharks */
function numbered(sharks) {
  return listed(sharks.map((shark) => shark + 1));
}

/** @param {number} shark */
function badge(shark) {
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
  if (sight === WALL) return t("the edge of the board");
  if (sight === OTHER) return tellScent(history, cell);
  if (sight !== OWN) return rank === taken ? t("the first clean cell") : t("clean, but less preferred");
  if (rank === taken) return t("its own scent, as no cell is clean");
  return options[taken]?.sight === OWN
    ? t("its own scent, but less preferred")
    : t("its own scent; clean comes first");
}

/**
 * @param {SharkHistory} history
 * @param {number} cell
 */
export function tellScent(history, cell) {
  return t("Shark {shark}’s scent, {left} s left", {
    shark: history.owners[cell] + 1,
    left: history.leftExactly(cell),
  });
}

/**
 * @param {number} winner
 * @param {number[]} losers
 */
export function tellClash(winner, losers) {
  return tn(
    "Shark {winner} drives out shark {losers}.",
    "Shark {winner} drives out sharks {losers}.",
    losers.length,
    { winner: winner + 1, losers: numbered(losers) },
  );
}

/**
 * @param {SharkHistory} history
 * @param {number} shark
 * @param {number} time
 */
function outcome(history, shark, time) {
  const fate = history.fates.get(shark);
  if (fate?.time === time + 1) {
    return t("There it meets shark {winner}, whose number is smaller, and leaves.", {
      winner: fate.winner + 1,
    });
  }
  const losers = history.clashes.get(time + 1)?.get(shark);
  if (!losers) return "";
  return tn("There it drives out shark {losers}.", "There it drives out sharks {losers}.", losers.length, {
    losers: numbered(losers),
  });
}

/**
 * @param {SharkHistory} history
 * @param {number} shark
 * @param {number} time
 */
export function tellMove(history, shark, time) {
  const { directions } = history.scene;
  const fate = history.fates.get(shark);
  const say = (/** @type {string} */ text) =>
    html("p", {}, ...weave(text, { shark: badge(shark), winner: badge(fate?.winner ?? 0) }));
  if (fate && fate.time <= time)
    return [say(t("{shark} leaves in second {time}, when it meets {winner}.", { time: fate.time }))];
  if (time === history.last) return [say(t("{shark} is still here at the end."))];
  const choice = history.choice(shark, time);
  const rows = choice.options.map(({ direction }, rank) => {
    const { name } = directions[direction];
    const state = rank === choice.taken ? "taken" : rank < passedOver(choice) ? "passed" : "unneeded";
    const way = html("b", {}, `${ARROWS[name]} ${WAYS[name]}`);
    return html("li", { class: state }, way, " ", html("span", {}, reason(history, choice, rank)));
  });
  const way = choice.options[choice.taken];
  const move = way
    ? t("So it goes {way} next.", { way: WAYS[directions[way.direction].name] })
    : t("It has nowhere to go, so it stays.");
  const later = fate ? t("It leaves in second {time}.", { time: fate.time }) : t("It stays to the end.");
  const ending = fate?.time === time + 1 ? "" : html("span", { class: "hint" }, later);
  return [
    say(
      t("{shark} faces {way}, so it prefers:", { way: WAYS[directions[history.facing(shark, time)].name] }),
    ),
    html("ol", { id: "options" }, ...rows),
    html(
      "p",
      {},
      html("span", { id: "move" }, `${move} ${outcome(history, shark, time)}`.trim()),
      " ",
      ending,
    ),
  ];
}

/**
 * @param {SharkHistory} history
 * @param {number} time
 */
function tellDepartures(history, time) {
  const clashes = [...(history.clashes.get(time) ?? [])];
  const losers = history.losers(time);
  if (clashes.length === 1 || losers.length <= 2)
    return clashes.map((clash) => tellClash(...clash)).join(" ");
  if (losers.length <= MOST_NAMED) return t("Sharks {losers} are driven out.", { losers: numbered(losers) });
  const first = losers.slice(0, MOST_NAMED - 1).map((shark) => shark + 1);
  return t("Sharks {losers} and {more} more are driven out.", {
    losers: first.join(", "),
    more: losers.length - first.length,
  });
}

/**
 * @param {SharkHistory} history
 * @param {number} time
 */
export function tellSecond(history, time) {
  const count = history.scene.alive[time];
  if (time === 0 && count > 1) {
    return tn(
      "{sharks} sharks scent their cells. A scent lasts {life} second.",
      "{sharks} sharks scent their cells. A scent lasts {life} seconds.",
      history.life,
      { sharks: count, life: figure(BigInt(history.scene.life)) },
    );
  }
  const news = tellDepartures(history, time);
  const going = news
    ? t("That leaves {count} sharks.", { count })
    : t("There are {count} sharks, and no two meet.", { count });
  const ended = count === 1 ? t("Shark 1 is alone.") : t("Time is up, and {count} sharks remain.", { count });
  return `${news} ${time === history.last ? ended : going}`.trim();
}

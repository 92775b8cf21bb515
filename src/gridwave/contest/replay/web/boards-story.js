// What the page says of printed boards.

/** @import { BoardsHistory } from "./boards-history.js" */
import { NO_CELL } from "./boards-history.js";
import { button, hint, html } from "./dom.js";
import { t, tn } from "./words.js";

const MOST_CHANGES = 3; // of a cell that are listed on each side of the present

/** The names of the right run and of a program's. */
export const RUNS = [t("Expected"), t("Your program")];

/**
 * @param {BoardsHistory} history
 * @param {number} part
 */
export function partName({ scene }, part) {
  return scene.parts[part].name || t("board");
}

/**
 * @param {BoardsHistory} history
 * @param {number} word
 */
function spelt({ scene }, word) {
  return word === NO_CELL ? t("no cell") : scene.words[word];
}

/**
 * @param {BoardsHistory} history
 * @param {number} run
 * @param {number} time
 */
function prints(history, run, time) {
  return history.scene.parts.some((_, part) => history.board(part, run, time) >= 0);
}

/**
 * @param {BoardsHistory} history
 * @param {number} shown the part that is drawn
 * @param {number} time
 * @param {number | null} parting the number of the first wrong step
 */
export function tellStep(history, shown, time, parting) {
  const { numbers, parts, runs } = history.scene;
  const step = numbers[time];
  if (runs === 1) {
    if (time === 0) return t("This is the first board.");
    if (history.board(shown, 0, time) < 0) return t("This part is not printed in step {step}.", { step });
    const count = history.changed(shown, time);
    if (count === 0) return t("Step {step} changes no cell here.", { step });
    return tn("Step {step} changes {count} cell.", "Step {step} changes {count} cells.", count, { step });
  }
  if (!prints(history, 0, time))
    return t("The right run has no step {step}, but your program prints one.", { step });
  if (!prints(history, 1, time)) return t("Your program prints no step {step}.", { step });
  const wrong = [...parts.keys()].filter((part) => history.wrong(part, time));
  if (wrong.length === 0) return t("Step {step} is right.", { step });
  const count = history.wrong(shown, time);
  const others = wrong
    .filter((part) => part !== shown)
    .map((part) => partName(history, part))
    .join(", ");
  return [
    step === parting ? t("Step {step} is the first wrong one.", { step }) : "",
    count ? tn("{count} cell differs.", "{count} cells differ.", count) : "",
    others &&
      (count ? t("Also wrong: {parts}.", { parts: others }) : t("Wrong: {parts}.", { parts: others })),
  ]
    .filter(Boolean)
    .join(" ");
}

/**
 * What a cell holds, in each run that prints its part.
 * @param {BoardsHistory} history
 * @param {number} part
 * @param {number[]} place
 * @param {number} time
 */
export function tellCell(history, part, place, time) {
  const [expected, found] = [0, 1].map((run) => {
    const board = history.board(part, run, time);
    return board < 0 ? null : spelt(history, history.word(board, place));
  });
  if (expected === null || found === null || expected === found) return expected ?? found ?? t("no cell");
  return t("expected {expected}, found {found}", { expected, found });
}

/**
 * The steps near the present one in which a cell changes, each as a button that goes there.
 * @param {BoardsHistory} history
 * @param {number} part
 * @param {number[]} place
 * @param {number} now
 * @param {(time: number) => void} visit
 */
export function tellChanges(history, part, place, now, visit) {
  const at = (/** @type {number} */ time) => tellCell(history, part, place, time);
  /** @param {number} direction */
  const changes = (direction) => {
    const found = [];
    for (
      let time = now + direction;
      time in history.times && found.length < MOST_CHANGES;
      time += direction
    ) {
      if (time === 0 || at(time) !== at(time - 1)) found.push(time);
    }
    return found;
  };
  const lines = [...changes(-1).reverse(), now, ...changes(1)].map((time) => {
    const label = [html("b", {}, t("Step {time}", { time: history.scene.numbers[time] })), " ", at(time)];
    return html(
      "li",
      {},
      button(time === now ? { "aria-current": "step" } : {}, () => visit(time), ...label),
    );
  });
  return [html("ol", { id: "chain" }, ...lines), hint(t("These are the nearest steps in which it changes."))];
}

/**
 * The named parts of one line, as a run prints them.
 * @param {BoardsHistory} history
 * @param {number} run
 * @param {number} time
 */
export function tellValues(history, run, time) {
  return history.values.flatMap((part) => {
    const board = history.board(part, run, time);
    if (board < 0) return [];
    const words = Array.from(history.row(board, 0).subarray(0, 100), (word) => spelt(history, word)).join(
      " ",
    );
    const name = html("span", {}, `${partName(history, part)} `);
    return html("li", { class: history.wrong(part, time) ? "wrong" : "" }, name, html("b", {}, words));
  });
}

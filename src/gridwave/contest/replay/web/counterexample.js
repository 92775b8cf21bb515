// What the judge says of the program that this puzzle breaks.

/** @import { Player } from "./player.js" */
import { button, hint, html } from "./dom.js";
import { card } from "./panel.js";
import { t } from "./words.js";

/**
 * A button that goes to where the program and the right run part, if that is known.
 * @param {Mismatch} mismatch
 * @param {Player} player
 */
function parting({ step, cell, last_printed }, player) {
  const { view, address, opening, last } = player;
  const go = () => address.set({ t: opening, ...(cell && view.reveal?.(cell)) });
  const at = (/** @type {number} */ time) => ({ moment: t(view.moment, { time }).toLowerCase() });
  if (step !== null) return [button({}, go, t("First wrong step: {moment}", at(step)))];
  if (last_printed === null) return [];
  if (last_printed > last) return [button({}, go, t("The run should end here: {moment}", at(last)))];
  return [button({}, go, t("Its last board: {moment}", at(last_printed)))];
}

/**
 * @param {Mismatch} mismatch
 * @param {Player} player
 */
export function counterexampleCard(mismatch, player) {
  const { program, output, note, notes, errors, cell, cell_note } = mismatch;
  const part = card(["wrong", t("Fault")], t("What went wrong"), ...parting(mismatch, player));
  part.classList.add("wrong");
  if (cell) part.append(html("p", { id: "cell-note" }, t("The marked cell: {place}", { place: cell_note })));
  if (note) part.append(html("p", { id: "note" }, note));
  if (errors) part.append(hint(t("Its error:")), html("pre", { id: "errors" }, errors));
  if (output) part.append(hint(t("It prints:")), html("pre", { id: "output" }, output));
  part.append(
    ...notes.map((text) => html("p", { class: "note" }, text)),
    html("p", { id: "program" }, program),
  );
  return part;
}

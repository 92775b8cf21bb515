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
  const { view, address, opening } = player;
  const last = player.numberAt(player.last);
  const go = () => address.set({ t: opening, ...(cell && view.reveal?.(cell)) });
  const at = (/** @type {number} */ time) => ({ moment: t(view.moment, { time }).toLowerCase() });
  const reached = step ?? last_printed;
  if (reached === null) return [];
  if (reached > last) return [button({}, go, t("The run should end here: {moment}", at(last)))];
  if (step !== null) return [button({}, go, t("First wrong step: {moment}", at(step)))];
  return [button({}, go, t("Its last board: {moment}", at(reached)))];
}

/**
 * @param {Mismatch} mismatch
 * @param {Player} player
 */
export function counterexampleCard(mismatch, player) {
  const { program, output, note, notes, errors, cause, step, cell, cell_note, model } = mismatch;
  const part = card(["wrong", t("Fault")], t("What went wrong"), ...parting(mismatch, player));
  part.classList.add("wrong");
  if (cause) part.append(html("p", { id: "cause" }, cause));
  if (step !== null && step > player.numberAt(player.last)) {
    part.append(
      html("p", { id: "overrun" }, t("The program goes on, and its step {step} differs.", { step })),
    );
  }
  if (cell) part.append(html("p", { id: "cell-note" }, t("Marked: {place}", { place: cell_note })));
  if (note) part.append(html("p", { id: "note" }, note));
  if (errors) part.append(hint(t("Its error:")), html("pre", { id: "errors" }, errors));
  if (output) part.append(hint(t("It prints:")), html("pre", { id: "output" }, output));
  part.append(
    ...notes.map((text) => html("p", { class: "note" }, text)),
    model && html("pre", { id: "model" }, model),
    html("p", { id: "program" }, program),
  );
  return part;
}

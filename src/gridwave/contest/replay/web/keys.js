// Who gets a key. A control that was reached with Tab keeps the keys that work it.
// One that was clicked does not: its user means the player or the board.

/** @type {Element | null} */
let clicked = null;
addEventListener("pointerdown", ({ target }) => {
  const control = target instanceof Element ? target.closest("button, select, summary, input") : null;
  clicked = control ?? (target instanceof Element ? target.closest("label") : null);
});
addEventListener("keydown", ({ key }) => {
  if (key === "Tab") clicked = null;
});

/** @param {KeyboardEvent} event */
function isForControl({ key, target }) {
  if (!(target instanceof Element)) return false;
  if (key === "Enter" && target.matches("select")) return true; // its list may be open
  if (clicked?.contains(target)) return false;
  if (key === " " || key === "Enter") return target.matches("button, select, summary");
  return /^(Arrow|Home|End)/.test(key) && target.matches("select, input:not(#scrubber)");
}

/** @param {Record<string, (() => void) | undefined>} acts by the key's name, with "Shift+" before an arrow's */
export function onKeys(acts) {
  addEventListener("keydown", (event) => {
    const { key, target } = event;
    const act = acts[event.shiftKey && key.startsWith("Arrow") ? `Shift+${key}` : key];
    if (!act || event.altKey || event.ctrlKey || event.metaKey || isForControl(event)) return;
    event.preventDefault();
    // Firefox works a menu that has the focus, whatever is prevented.
    if (target instanceof HTMLElement && clicked?.contains(target)) target.blur();
    act();
  });
}

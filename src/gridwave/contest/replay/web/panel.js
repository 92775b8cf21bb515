// The side panel. A small screen has room for one part of it at a time, and shows tabs.

/** @import { Address } from "./address.js" */
import { button, byId, html } from "./dom.js";

const CLOSED = "none";

/**
 * A titled part of the panel.
 * @param {[string, string]} tab its name in the address, and its label
 * @param {string} title
 * @param {(Node | string)[]} children
 */
export function card([name, label], title, ...children) {
  const attributes = { class: "card", "data-tab": name, "data-label": label };
  return html("section", attributes, html("h2", {}, title), ...children);
}

/**
 * Fill the panel, and give the function that shows the part that the address names.
 * @param {HTMLElement[]} cards
 * @param {Address} address
 * @param {boolean} startsClosed on an upright phone, where that leaves more room to the board
 */
export function showPanel(cards, address, startsClosed) {
  const labels = new Map(cards.map(({ dataset }) => [dataset.tab ?? "", dataset.label ?? ""]));
  const names = [...labels.keys()];
  const first = startsClosed && innerHeight > innerWidth ? CLOSED : names[0];
  const open = () => [...names, CLOSED].find((name) => name === address.word("panel")) ?? first;
  // Pressing the open tab closes it, and leaves its room to the board.
  const tabs = [...labels].map(([name, label]) =>
    button({}, () => address.set({ panel: name === open() ? CLOSED : name }), label),
  );
  // Firefox would make a stop for Tab of whatever scrolls, though its controls are stops already.
  const deck = html("div", { id: "cards", tabindex: -1 }, ...cards);
  byId("panel").append(html("div", { id: "tabs", class: "segments" }, ...tabs), deck);
  return () => {
    const name = open();
    if (document.body.dataset.panel === name) return;
    document.body.dataset.panel = name;
    for (const [index, tab] of tabs.entries()) tab.ariaPressed = String(names[index] === name);
    for (const each of cards) each.classList.toggle("open", each.dataset.tab === name);
  };
}

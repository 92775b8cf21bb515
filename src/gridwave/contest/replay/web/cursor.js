// The outline and the tooltip of the cell that is pointed at.

/** @import { Camera } from "./camera.js" */
import { html } from "./dom.js";
import { clamp } from "./numbers.js";

const LINGER_MS = 2500; // a finger never leaves, so what it points at goes by itself

/**
 * @param {HTMLElement} element
 * @param {number} x
 * @param {number} y
 */
function place(element, x, y) {
  element.style.translate = `${x}px ${y}px`;
}

export class Cursor {
  /** @type {number | null} */
  cell = null;
  outline = html("div", { class: "cursor", hidden: "" });
  tip = html("div", { class: "tip", role: "status", hidden: "" });
  #timer = 0;

  /**
   * @param {() => Camera} camera
   * @param {(cell: number) => [string, string]} describe where a cell is, and what it holds
   */
  constructor(camera, describe) {
    this.camera = camera;
    this.describe = describe;
  }

  /** @param {number | null} cell */
  point(cell, briefly = false) {
    clearTimeout(this.#timer);
    if (briefly) this.#timer = setTimeout(() => this.point(null), LINGER_MS);
    this.cell = cell;
    this.draw();
  }

  draw() {
    const { outline, tip } = this;
    const camera = this.camera();
    const middle = this.cell === null ? null : camera.middle(this.cell);
    if (!middle) this.cell = null;
    outline.hidden = tip.hidden = !middle || !camera.sees(middle);
    if (this.cell === null || !middle) return;
    const [x, y] = middle;
    const side = Math.max(camera.size, 8);
    place(outline, x - side / 2, y - side / 2);
    outline.style.width = outline.style.height = `${side}px`;
    const [where, what] = this.describe(this.cell);
    if (tip.textContent !== `${what} ${where}`) {
      tip.replaceChildren(html("b", {}, what), " ", html("span", {}, where));
    }
    const { offsetWidth, offsetHeight } = tip;
    const above = y - side / 2 - offsetHeight - 6;
    place(
      tip,
      clamp(x - offsetWidth / 2, 0, camera.width - offsetWidth),
      above > 0 ? above : y + side / 2 + 6,
    );
  }
}

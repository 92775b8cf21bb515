// A flat board that can be zoomed, panned and pointed at, with a pointer or with keys.

/** @import { Address } from "./address.js" */
/** @import { Mosaic } from "./mosaic.js" */
import { Camera } from "./camera.js";
import { html, iconButton } from "./dom.js";
import { onDrag } from "./drag.js";
import { clamp, range } from "./numbers.js";
import { casedStroke, colour, font, Surface } from "./paint.js";

/** @type {Record<string, Point | undefined>} */
const ARROWS = { ArrowLeft: [-1, 0], ArrowRight: [1, 0], ArrowUp: [0, -1], ArrowDown: [0, 1] };

export const BOARD_KEYS = [
  ["Shift + arrows", "point at a cell"],
  ["Enter", "select it"],
  ["Esc", "select nothing"],
  ["+ −", "zoom"],
];

/**
 * @typedef {object} Subject what a board shows
 * @property {(aspect: number) => Mosaic} layOut
 * @property {(cell: number) => [string, string]} describe where a cell is, and what it holds
 * @property {(cell: number | null) => void} select
 * @property {() => number | null} selected
 */

export class Board {
  surface = new Surface({ id: "board", tabindex: 0, role: "application", "aria-label": "Board" });
  /** @type {number | null} the cell pointed at */
  #cursor = null;
  #outline = html("div", { id: "cursor", hidden: "" });
  #tip = html("div", { id: "tip", role: "status", hidden: "" });
  #zoomIn = iconButton("Zoom in", "M12 6v12M6 12h12", () => this.#zoom(1));
  #zoomOut = iconButton("Zoom out", "M6 12h12", () => this.#zoom(-1));
  #zooms = html("div", { class: "zooms" }, this.#zoomOut, this.#zoomIn);

  /**
   * @param {Address} address
   * @param {Subject} subject
   */
  constructor(address, subject) {
    this.address = address;
    this.subject = subject;
    const { canvas } = this.surface;
    this.element = html("div", { class: "board" }, this.#zooms, canvas, this.#outline, this.#tip);
    canvas.addEventListener("pointermove", (event) => this.#point(this.#cellUnder(event)));
    canvas.addEventListener("pointerleave", (event) => event.pointerType === "mouse" && this.#point(null));
    canvas.addEventListener("wheel", (event) => this.#wheel(event), { passive: false });
    onDrag(
      canvas,
      () => this.#beginPan(),
      (event) => {
        this.#cursor = this.#cellUnder(event);
        subject.select(this.#cursor);
      },
    );
    document.addEventListener("keydown", (event) => this.#press(event));
  }

  get camera() {
    const { clientWidth, clientHeight } = this.surface.canvas;
    const mosaic = this.subject.layOut(Math.max(1, clientWidth) / Math.max(1, clientHeight));
    const zoom = this.address.integer("zoom", 0, Infinity, 0);
    return new Camera(mosaic, clientWidth, clientHeight, zoom, this.address.numbers("centre", 2));
  }

  /**
   * @param {(pen: Pen, camera: Camera) => void} paint
   * @param {number | null} wrongCell
   */
  draw(paint, wrongCell) {
    const pen = this.surface.clear();
    const { camera } = this;
    this.#zooms.hidden = camera.mostZoom === 0;
    this.#zoomIn.ariaDisabled = String(camera.zoom === camera.mostZoom);
    this.#zoomOut.ariaDisabled = String(camera.zoom === 0);
    this.element.classList.toggle("zoomed", camera.zoom > 0);
    // On a phone the board is no taller than its picture.
    const { tiles, width, height } = camera.mosaic;
    this.element.style.setProperty("--shape", String(tiles.length > 1 ? 0.9 : clamp(width / height, 0.8, 2)));
    if (tiles.length === 1) paintRulers(pen, camera);
    paint(pen, camera);
    const wrong = wrongCell === null ? null : camera.middle(wrongCell);
    if (wrong) paintWrongCell(pen, ...wrong, Math.max(16, camera.size));
    this.#point(this.#cursor);
  }

  /**
   * Pan to a cell if it is out of sight.
   * @param {number} cell
   */
  reveal(cell) {
    const { camera } = this;
    const point = camera.mosaic.middle(cell);
    if (point && camera.zoom > 0 && !camera.sees(camera.toScreen(point), -camera.size)) this.#aim(point);
  }

  /**
   * @param {number[]} centre
   * @param {number} zoom
   */
  #aim(centre, zoom = this.camera.zoom) {
    const rounded = centre.map((value) => Math.round(value * 100) / 100);
    this.address.set(zoom > 0 ? { zoom, centre: rounded } : { zoom: null, centre: null });
  }

  /**
   * @param {number} change
   * @param {number | null} cell what to keep in the middle
   */
  #zoom(change, cell = this.#cursor ?? this.subject.selected()) {
    const { mosaic, centre, zoom, mostZoom } = this.camera;
    this.#aim((cell !== null && mosaic.middle(cell)) || centre, clamp(zoom + change, 0, mostZoom));
  }

  #wheeledAt = 0;

  /**
   * A pinch on a touchpad arrives as a burst of wheel events with Ctrl held.
   * @param {WheelEvent} event
   */
  #wheel(event) {
    if (!event.ctrlKey || this.camera.mostZoom === 0) return;
    event.preventDefault();
    if (event.timeStamp - this.#wheeledAt < 250) return;
    this.#wheeledAt = event.timeStamp;
    this.#zoom(-Math.sign(event.deltaY), this.#cellUnder(event));
  }

  #beginPan() {
    const { centre, sizeX, sizeY, zoom } = this.camera;
    /** @type {(dx: number, dy: number) => void} */
    return (dx, dy) => zoom > 0 && this.#aim([centre[0] - dx / sizeX, centre[1] - dy / sizeY]);
  }

  /** @param {MouseEvent} event */
  #cellUnder(event) {
    const { camera } = this;
    const { left, top } = this.surface.canvas.getBoundingClientRect();
    return camera.mosaic.cellAt(...camera.toMosaic([event.clientX - left, event.clientY - top]));
  }

  /** @param {number | null} cell */
  #point(cell) {
    const { camera } = this;
    const middle = cell === null ? null : camera.middle(cell);
    this.#cursor = middle ? cell : null;
    this.#outline.hidden = this.#tip.hidden = !middle || !camera.sees(middle);
    if (cell === null || !middle) return;
    const [x, y] = middle;
    const side = Math.max(camera.size, 8);
    place(this.#outline, x - side / 2, y - side / 2);
    this.#outline.style.width = this.#outline.style.height = `${side}px`;
    const [where, what] = this.subject.describe(cell);
    if (this.#tip.textContent !== `${what} ${where}`) {
      this.#tip.replaceChildren(html("b", {}, what), " ", html("span", {}, where));
    }
    const { offsetWidth, offsetHeight } = this.#tip;
    const above = y - side / 2 - offsetHeight - 6;
    place(
      this.#tip,
      clamp(x - offsetWidth / 2, 0, camera.width - offsetWidth),
      above > 0 ? above : y + side / 2 + 6,
    );
  }

  /** @param {Point} direction */
  #moveCursor(direction) {
    const { mosaic, centre } = this.camera;
    const selected = this.subject.selected();
    const first = selected !== null && mosaic.middle(selected) ? selected : mosaic.cellAt(...centre);
    const cell =
      this.#cursor === null ? (first ?? mosaic.tiles[0].base) : mosaic.beside(this.#cursor, direction);
    this.surface.canvas.focus();
    this.reveal(cell);
    this.#point(cell);
  }

  /** @param {KeyboardEvent} event */
  #press(event) {
    const { key, target } = event;
    if (event.altKey || event.ctrlKey || event.metaKey) return;
    if (target instanceof Element && target.matches("select, input[type=number]")) return;
    const direction = ARROWS[key];
    if (direction && event.shiftKey) this.#moveCursor(direction);
    else if (key === "Enter" && (target === this.surface.canvas || target === document.body)) {
      this.subject.select(this.#cursor);
    } else if (key === "Escape") {
      this.#cursor = null;
      this.subject.select(null);
    } else if (key === "+" || key === "=" || key === "-") this.#zoom(key === "-" ? -1 : 1);
    else return;
    event.preventDefault();
  }
}

/**
 * @param {HTMLElement} element
 * @param {number} x
 * @param {number} y
 */
function place(element, x, y) {
  element.style.translate = `${x}px ${y}px`;
}

/**
 * Number the rows and columns of a single slice, at round intervals.
 * @param {Pen} pen
 * @param {Camera} camera
 */
function paintRulers(pen, camera) {
  const { rows, columns } = camera.mosaic;
  const intervals = range(21).map((index) => [1, 2, 5][index % 3] * 10 ** Math.floor(index / 3));
  /** @type {(count: number, size: number) => number[]} */
  const ticks = (count, size) => {
    const every = intervals.find((each) => each * size >= 10 + 8 * String(count).length) ?? count;
    return range(Math.ceil(count / every)).map((index) => index * every);
  };
  if (camera.zoom > 0) return;
  pen.font = font(10, 500);
  pen.fillStyle = colour("muted");
  for (const column of ticks(columns, camera.sizeX)) {
    pen.fillText(String(column), camera.left + (column + 0.5) * camera.sizeX, camera.top - 10);
  }
  pen.textAlign = "right";
  for (const row of ticks(rows, camera.sizeY)) {
    pen.fillText(String(row), camera.left - 5, camera.top + (row + 0.5) * camera.sizeY);
  }
  pen.textAlign = "center";
}

/**
 * Four corners around the cell where a program first goes wrong.
 * @param {Pen} pen
 * @param {number} x
 * @param {number} y
 * @param {number} size
 */
export function paintWrongCell(pen, x, y, size) {
  pen.beginPath();
  for (const dx of [-size / 2, size / 2]) {
    for (const dy of [-size / 2, size / 2]) {
      pen.moveTo(x + dx, y + dy * 0.4);
      pen.lineTo(x + dx, y + dy);
      pen.lineTo(x + dx * 0.4, y + dy);
    }
  }
  casedStroke(pen, colour("wrong"), Math.min(5, size * 0.12));
}

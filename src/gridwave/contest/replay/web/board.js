// A flat board that can be zoomed, panned and pointed at, with a pointer, fingers or keys.

/** @import { Address } from "./address.js" */
/** @import { Mosaic } from "./mosaic.js" */
import { Camera, MARGIN } from "./camera.js";
import { Cursor } from "./cursor.js";
import { html, iconButton } from "./dom.js";
import { onGestures } from "./gestures.js";
import { onKeys } from "./keys.js";
import { clamp } from "./numbers.js";
import { casedStroke, colour, Surface } from "./paint.js";
import { paintRulers } from "./rulers.js";
import { t } from "./words.js";

export const BOARD_KEYS = [
  [t("Shift + arrows"), t("point at a cell")],
  ["Enter", t("select it")],
  ["Esc", t("select nothing")],
  ["+ −", t("zoom")],
];

/**
 * @typedef {object} Subject what a board shows
 * @property {(aspect: number) => Mosaic} layOut
 * @property {(cell: number) => [string, string]} describe where a cell is, and what it holds
 * @property {(cell: number | null) => void} select
 * @property {() => number | null} focus the cell that the story is at
 */

export class Board {
  surface = new Surface({ tabindex: 0, role: "application", "aria-label": t("Board") });
  #zoomIn = iconButton(t("Zoom in"), "M12 6v12M6 12h12", () => this.#zoom(2));
  #zoomOut = iconButton(t("Zoom out"), "M6 12h12", () => this.#zoom(0.5));
  zooms = html("div", { class: "zooms" }, this.#zoomOut, this.#zoomIn);
  #cursor;
  /** @type {{ key: string, camera: Camera } | null} */
  #aimed = null;

  /**
   * @param {Address} address
   * @param {Subject} subject
   * @param {boolean} leads a second board shares the first one's view, and leaves it the keys and the buttons
   */
  constructor(address, subject, leads = true) {
    this.leads = leads;
    this.address = address;
    this.subject = subject;
    const { canvas } = this.surface;
    const cursor = new Cursor(() => this.camera, subject.describe);
    this.#cursor = cursor;
    this.element = html(
      "div",
      { class: "board" },
      leads ? this.zooms : "",
      canvas,
      cursor.outline,
      cursor.tip,
    );
    canvas.addEventListener("pointermove", (event) => {
      if (event.pointerType !== "touch") cursor.point(event.buttons ? null : this.#cellUnder(event));
    });
    canvas.addEventListener("pointerleave", (event) => event.pointerType !== "touch" && cursor.point(null));
    canvas.addEventListener("blur", () => cursor.point(null));
    addEventListener("pointerdown", () => cursor.point(null));
    canvas.addEventListener("wheel", (event) => this.#wheel(event), { passive: false });
    onGestures(
      canvas,
      (at) => this.#grab(at),
      (event) => {
        cursor.point(this.#cellUnder(event), event.pointerType === "touch");
        subject.select(cursor.cell);
      },
    );
    if (!leads) return;
    [canvas.id, cursor.outline.id, cursor.tip.id] = ["board", "cursor", "tip"];
    onKeys({
      "Shift+ArrowLeft": () => this.#moveCursor([-1, 0]),
      "Shift+ArrowRight": () => this.#moveCursor([1, 0]),
      "Shift+ArrowUp": () => this.#moveCursor([0, -1]),
      "Shift+ArrowDown": () => this.#moveCursor([0, 1]),
      Enter: () => cursor.cell !== null && subject.select(cursor.cell),
      Escape: () => {
        cursor.point(null);
        subject.select(null);
      },
      "+": () => this.#zoom(2),
      "=": () => this.#zoom(2),
      "-": () => this.#zoom(0.5),
    });
  }

  /** The same object for as long as the picture lies the same, so that what is drawn for it can be kept. */
  get camera() {
    const { clientWidth, clientHeight } = this.surface.canvas;
    const mosaic = this.subject.layOut(Math.max(1, clientWidth) / Math.max(1, clientHeight));
    const [span, centre] = ["span", "centre"].map((key) => this.address.numbers(key, 2));
    const key = String([clientWidth, clientHeight, span, centre]);
    if (this.#aimed?.key !== key || this.#aimed.camera.mosaic !== mosaic) {
      this.#aimed = { key, camera: new Camera(mosaic, clientWidth, clientHeight, span, centre) };
    }
    return this.#aimed.camera;
  }

  /**
   * @param {(pen: Pen, camera: Camera) => void} paint
   * @param {number | null} wrongCell
   * @param {(pen: Pen, camera: Camera) => void} label paints over the rulers
   */
  draw(paint, wrongCell, label = () => {}) {
    const pen = this.surface.clear();
    const { camera } = this;
    paint(pen, camera);
    const wrong = wrongCell === null ? null : camera.middle(wrongCell);
    if (wrong) paintWrongCell(pen, ...wrong, Math.max(16, camera.size));
    if (camera.zoomed || camera.mosaic.tiles.length === 1) paintRulers(pen, camera);
    label(pen, camera);
    this.#cursor.draw();
    if (this.leads) this.address.report(camera.zoomed ? camera.aim(camera.centre) : {});
    this.zooms.hidden = camera.closest === camera.fit;
    this.#zoomIn.ariaDisabled = String(camera.scale >= 0.99 * camera.closest);
    this.#zoomOut.ariaDisabled = String(!camera.zoomed);
    this.element.classList.toggle("zoomed", camera.zoomed);
  }

  /**
   * The changes that put a cell in the middle.
   * @param {number} cell
   */
  centreOn(cell) {
    const { camera } = this;
    return camera.aim(camera.mosaic.place(cell));
  }

  /**
   * The same, but only once the cell would be out of sight.
   * @param {number} cell
   */
  keepInSight(cell) {
    return this.camera.shows(cell) ? {} : this.centreOn(cell);
  }

  /** @param {number} factor */
  #zoom(factor) {
    const { camera } = this;
    const cell = this.#cursor.cell ?? this.subject.focus();
    const centre = cell !== null && camera.shows(cell) ? camera.mosaic.place(cell) : camera.centre;
    this.address.set(camera.aim(centre, camera.scale * factor));
  }

  /**
   * Hold the cell at a place on the screen, which then stays under the pointer or between the fingers.
   * @param {Point} at
   * @returns {(dx: number, dy: number, stretch: number) => void}
   */
  #grab([x, y]) {
    const { camera } = this;
    const held = camera.toMosaic([x, y]);
    return (dx, dy, stretch) => {
      if (!camera.zoomed && stretch === 1) return;
      const scale = clamp(camera.scale * stretch, camera.fit, camera.closest);
      const size = (camera.size * scale) / camera.scale;
      const offset = [x + dx - camera.width / 2, y + dy - camera.height / 2];
      this.address.set(camera.aim([held[0] - offset[0] / size, held[1] - offset[1] / size], scale));
    };
  }

  /**
   * A pinch on a touchpad arrives as a burst of small wheel events with Ctrl held. A notch doubles.
   * @param {WheelEvent} event
   */
  #wheel(event) {
    if (!event.ctrlKey || this.zooms.hidden) return;
    event.preventDefault();
    this.#grab(this.#placeOf(event))(0, 0, 2 ** clamp(-event.deltaY / 50, -1, 1));
  }

  /**
   * @param {MouseEvent} event
   * @returns {Point}
   */
  #placeOf(event) {
    const { left, top } = this.surface.canvas.getBoundingClientRect();
    return [event.clientX - left, event.clientY - top];
  }

  /** @param {MouseEvent} event */
  #cellUnder(event) {
    const { camera } = this;
    const place = this.#placeOf(event);
    const onRuler = camera.zoomed && Math.min(...place) < MARGIN;
    return onRuler ? null : camera.mosaic.cellAt(...camera.toMosaic(place));
  }

  /** @param {Point} direction */
  #moveCursor(direction) {
    const { camera } = this;
    const { mosaic, centre } = camera;
    const [from, focus] = [this.#cursor.cell, this.subject.focus()];
    const first = focus !== null && camera.shows(focus) ? focus : mosaic.nearest(...centre);
    const cell = from === null ? first : mosaic.beside(from, direction);
    this.surface.canvas.focus();
    this.address.set(this.keepInSight(cell));
    this.#cursor.point(cell);
  }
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

// Canvases, and the colours of theme.css for drawing on them.

import { html } from "./dom.js";
import { between, range } from "./numbers.js";

export const DARK = matchMedia("(prefers-color-scheme: dark)");
export const HUES = 8;

/** @type {Map<string, string>} */
const known = new Map();
DARK.addEventListener("change", () => known.clear());

/** @param {string} name a custom property of theme.css, without its dashes */
export function colour(name) {
  const value = known.get(name) ?? getComputedStyle(document.body).getPropertyValue(`--${name}`).trim();
  known.set(name, value);
  return value;
}

/**
 * The name of the colour that tells one plate or shark from its neighbours.
 * @param {number} index
 */
export function hue(index) {
  return `hue-${index % HUES}`;
}

/** @param {string} hex */
export function channels(hex) {
  return [1, 3, 5].map((start) => Number.parseInt(hex.slice(start, start + 2), 16));
}

/**
 * @param {string} from
 * @param {string} to
 * @param {number} share
 */
export function mix(from, to, share) {
  const target = channels(to);
  const mixed = channels(from).map((value, index) => Math.round(between(value, target[index], share)));
  return `#${mixed.map((value) => value.toString(16).padStart(2, "0")).join("")}`;
}

/**
 * Black or white, whichever reads better on `background`.
 * @param {string} background
 */
export function inkOn(background) {
  const [red, green, blue] = channels(background).map((value) => (value / 255) ** 2.2);
  return 0.2126 * red + 0.7152 * green + 0.0722 * blue > 0.235 ? "#14161a" : "#ffffff";
}

/**
 * @param {number} size
 * @param {number} weight
 */
export function font(size, weight = 600) {
  return `${weight} ${Math.round(size)}px ${colour("font")}`;
}

/**
 * @param {Pen} pen
 * @param {number} x
 * @param {number} y
 * @param {number} radius
 * @param {string} fill
 */
export function disc(pen, x, y, radius, fill) {
  pen.fillStyle = fill;
  pen.beginPath();
  pen.arc(x, y, radius, 0, 2 * Math.PI);
  pen.fill();
}

/**
 * @param {Pen} pen
 * @param {Point[]} points
 * @param {string} fill
 */
export function polygon(pen, points, fill) {
  pen.fillStyle = fill;
  pen.beginPath();
  for (const point of points) pen.lineTo(...point);
  pen.fill();
}

/**
 * @param {Pen} pen
 * @param {Point} middle
 * @param {number} points
 * @param {Point} radii of its points and of the notches between them
 * @param {string} fill
 */
export function star(pen, [x, y], points, radii, fill) {
  /** @type {(index: number) => Point} */
  const corner = (index) => {
    const [radius, angle] = [radii[index % 2], (index * Math.PI) / points];
    return [x + radius * Math.sin(angle), y - radius * Math.cos(angle)];
  };
  polygon(pen, range(2 * points).map(corner), fill);
}

/**
 * Stroke the current path over a wider line of the page's colour, so that it shows on anything.
 * @param {Pen} pen
 * @param {string} stroke
 * @param {number} width
 * @param {number} casing how much wider that line is
 */
export function casedStroke(pen, stroke, width, casing = width * 0.9) {
  pen.strokeStyle = colour("surface");
  pen.lineWidth = width + casing;
  pen.stroke();
  pen.strokeStyle = stroke;
  pen.lineWidth = width;
  pen.stroke();
}

/**
 * @param {Pen} pen
 * @param {number} x
 * @param {number} y
 * @param {number} radius
 * @param {string} stroke
 * @param {number} width
 */
export function ring(pen, x, y, radius, stroke, width, casing = width * 0.9) {
  pen.beginPath();
  pen.arc(x, y, radius, 0, 2 * Math.PI);
  casedStroke(pen, stroke, width, casing);
}

/**
 * Begin a path of two crossed lines.
 * @param {Pen} pen
 * @param {number} x
 * @param {number} y
 * @param {number} reach
 */
export function cross(pen, x, y, reach) {
  pen.beginPath();
  for (const slant of [reach, -reach]) {
    pen.moveTo(x - reach, y - slant);
    pen.lineTo(x + reach, y + slant);
  }
}

/** A canvas that is as sharp as the screen, and is drawn on in CSS pixels. */
export class Surface {
  width = 0;
  height = 0;

  /** @param {Record<string, string | number>} attributes */
  constructor(attributes = { "aria-hidden": "true" }) {
    this.canvas = html("canvas", attributes);
    this.pen = /** @type {Pen} */ (this.canvas.getContext("2d"));
  }

  /** Take a size, by default the one that the layout gives, and start a blank picture. */
  clear(width = this.canvas.clientWidth, height = this.canvas.clientHeight) {
    const { canvas, pen } = this;
    this.width = Math.max(1, width);
    this.height = Math.max(1, height);
    const [across, down] = [this.width, this.height].map((side) => Math.round(side * devicePixelRatio));
    // Setting a size, even the same one, allocates the picture anew.
    if (canvas.width !== across || canvas.height !== down)
      Object.assign(canvas, { width: across, height: down });
    pen.resetTransform();
    pen.clearRect(0, 0, across, down);
    pen.setLineDash([]);
    pen.scale(devicePixelRatio, devicePixelRatio);
    Object.assign(pen, { textAlign: "center", textBaseline: "middle", lineCap: "round", lineJoin: "round" });
    return pen;
  }
}

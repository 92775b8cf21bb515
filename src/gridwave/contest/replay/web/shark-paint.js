// Draw sharks and their scents.

/** @import { Camera } from "./camera.js" */
/** @import { SharkHistory } from "./shark-history.js" */
import { NUMBERS_FROM } from "./camera.js";
import { between, range } from "./numbers.js";
import { casedStroke, colour, cross, disc, font, hue, inkOn, mix, ring, star } from "./paint.js";

// A shark seen from above with its nose up, in a square of side 1.
const SHARK = new Path2D(
  "M0-.52C.12-.44.2-.29.21-.14C.3-.07.38.04.42.16L.2.06C.17.18.1.29.04.35L.18.52L0 .44" +
    "L-.18.52L-.04.35C-.1.29-.17.18-.2.06L-.42.16C-.38.04-.3-.07-.21-.14C-.2-.29-.12-.44 0-.52Z",
);
const PIN = new Path2D("M0-.6L.3-.27A.41.41 0 1 1-.3-.27Z"); // a shark whose number needs all its room
const DART = new Path2D("M0-.58L.48.46L0 .26L-.48.46Z"); // a shark too small for a number

const SHADES = 8;

/**
 * @param {Pen} pen
 * @param {Point} middle
 * @param {number} size
 * @param {number} angle
 * @param {string} fill
 */
export function paintShark(pen, [x, y], size, angle, fill, outline = SHARK) {
  pen.save();
  pen.translate(x, y);
  pen.rotate(angle);
  pen.scale(size, size);
  pen.strokeStyle = colour("shark-edge");
  pen.lineWidth = outline === DART ? 0.14 : 0.06;
  pen.stroke(outline);
  pen.fillStyle = fill;
  pen.fill(outline);
  pen.restore();
}

/**
 * @param {number} shark
 * @param {number} freshness from 0 to 1
 */
export function scentColour(shark, freshness) {
  return mix(colour("water"), colour(hue(shark)), between(0.12, 0.42, freshness));
}

/**
 * @param {Pen} pen
 * @param {number} x
 * @param {number} y
 * @param {number} size
 */
export function paintClash(pen, x, y, size) {
  star(pen, [x, y], 10, [size * 0.62, size * 0.42], colour("departure"));
  disc(pen, x, y, size * 0.38, colour("water"));
}

export class Sea {
  /**
   * One picture of the board.
   * @param {Pen} pen
   * @param {Camera} camera
   * @param {SharkHistory} history
   * @param {number} time
   */
  constructor(pen, camera, history, time) {
    this.pen = pen;
    this.camera = camera;
    this.history = history;
    this.time = time;
    this.sharks = range(history.scene.count).filter((shark) => history.present(shark, time));
  }

  /** @param {number} cell */
  #middle(cell) {
    return /** @type {Point} */ (this.camera.middle(cell));
  }

  /** @param {number} direction */
  #angle(direction) {
    const { row, column } = this.history.scene.directions[direction];
    return Math.atan2(column, -row);
  }

  /** @param {number | null} selected whose scents stand out */
  paintScents(selected) {
    const { pen, camera, history } = this;
    const { size } = camera;
    const { life } = history.scene;
    const gap = size >= NUMBERS_FROM ? 2 : size >= 6 ? 1 : 0;
    const occupied = new Set(this.sharks.map((shark) => history.cell(shark, this.time)));
    /** @type {Map<string, string>} */
    const fills = new Map();
    /** @type {[number, number, number][]} */
    const labelled = [];
    camera.eachCell((cell, x, y) => {
      const [left, owner] = [history.left(cell), history.owners[cell]];
      const faint = selected !== null && owner !== selected && size < NUMBERS_FROM;
      const shade = faint ? 0 : Math.ceil((left / life) * SHADES);
      const key = left ? `${hue(owner)} ${shade}` : "";
      if (!fills.has(key)) fills.set(key, left ? scentColour(owner, shade / SHADES) : colour("water"));
      pen.fillStyle = fills.get(key) ?? "";
      pen.fillRect(x - size / 2 + gap, y - size / 2 + gap, size - gap, size - gap);
      if (left && size >= NUMBERS_FROM && !occupied.has(cell))
        labelled.push([cell, x + gap / 2, y + gap / 2]);
    });
    pen.fillStyle = mix(colour("ink"), colour("water"), 0.22);
    pen.font = font(Math.min(18, size * Math.min(0.42, 1.35 / String(life).length)), 400);
    for (const [cell, x, y] of labelled)
      pen.fillText(String(history.left(cell)), x, y + (size >= 40 ? size * 0.06 : 0));
    if (size < 40) return;
    pen.font = font(Math.min(12, size * 0.22), 500);
    pen.textAlign = "left";
    for (const [cell, x, y] of labelled)
      pen.fillText(`#${history.owners[cell] + 1}`, x - size * 0.42, y - size * 0.32);
    pen.textAlign = "center";
  }

  /**
   * The larger numbers first, so that the winner of a cell lies on top while the losers swim into it.
   * @param {number} phase
   */
  paintSharks(phase) {
    const { pen, camera, history, time } = this;
    const { size } = camera;
    const leaving = history.scene.departures.filter(([when]) => when === time).map(([, loser]) => loser);
    for (const loser of leaving) {
      paintClash(pen, ...this.#middle(history.cell(loser, time)), Math.max(14, size * 0.9) * phase);
    }
    const swimming = phase < 1 ? [...this.sharks, ...leaving] : this.sharks;
    const digits = String(history.scene.count).length;
    const finned = size * [0.36, 0.3, 0.25, 0.2][digits - 1];
    const outline = size < NUMBERS_FROM ? DART : finned < 11 ? PIN : SHARK;
    const forward = outline === SHARK ? size * 0.08 : 0; // the widest part of the body is ahead of its middle
    pen.font = font(outline === SHARK ? finned : size * [0.56, 0.48, 0.38, 0.3][digits - 1], 700);
    for (const shark of swimming.toSorted((a, b) => b - a)) {
      const before = Math.max(0, time - 1);
      const [from, to] = [before, time].map((when) => this.#middle(history.cell(shark, when)));
      /** @type {Point} */
      const at = [between(from[0], to[0], phase), between(from[1], to[1], phase)];
      if (!camera.sees(at, size)) continue;
      const fill = colour(hue(shark));
      const angle = this.#angle(history.facing(shark, time));
      paintShark(pen, at, size * 0.96, angle, fill, outline);
      if (outline === DART) continue;
      pen.fillStyle = inkOn(fill);
      pen.fillText(
        String(shark + 1),
        at[0] + Math.sin(angle) * forward,
        at[1] - Math.cos(angle) * forward + 0.5,
      );
    }
  }

  /**
   * Mark a shark, cross out the directions that it passes over, and point the way that it takes.
   * @param {number} shark
   * @param {number} passed how many directions it passes over
   */
  paintChoice(shark, passed) {
    const { pen, history, time } = this;
    const size = Math.max(16, this.camera.size);
    const [x, y] = this.#middle(history.cell(shark, time));
    const { options, taken } = history.choice(shark, time);
    ring(pen, x, y, size * 0.56, colour("ink"), Math.max(1.5, size * 0.035));
    if (time === history.last) return;
    options.forEach(({ direction }, rank) => {
      if (rank !== taken && rank >= passed) return;
      const { row, column } = history.scene.directions[direction];
      const [atX, atY] = [x + column * size * 0.58, y + row * size * 0.58];
      if (rank === taken) {
        const reach = size * 0.15;
        pen.beginPath();
        pen.moveTo(atX + row * reach, atY + column * reach);
        pen.lineTo(atX + column * reach * 1.5, atY + row * reach * 1.5);
        pen.lineTo(atX - row * reach, atY - column * reach);
        pen.closePath();
        casedStroke(pen, colour("ink"), size * 0.05);
        pen.fillStyle = colour("ink");
        pen.fill();
        return;
      }
      disc(pen, atX, atY, size * 0.14, colour("surface"));
      cross(pen, atX, atY, size * 0.065);
      casedStroke(pen, colour("ink"), Math.max(1.2, size * 0.04));
    });
  }
}

// Draw sharks and their scents.

/** @import { Camera } from "./camera.js" */
/** @import { SharkHistory } from "./shark-history.js" */
import { NUMBERS_FROM } from "./camera.js";
import { between, range } from "./numbers.js";
import { casedStroke, colour, cross, disc, font, HUES, hue, inkOn, mix, ring } from "./paint.js";
import { paintPixels, pixel, stamp } from "./pixels.js";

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
export function paintShark(pen, [x, y], size, angle, fill, outline = SHARK, edge = colour("shark-edge")) {
  pen.save();
  pen.translate(x, y);
  pen.rotate(angle);
  pen.scale(size, size);
  pen.strokeStyle = edge;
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
 * A shark that leaves: hollow, and crossed out at its nose, where it meets the winner.
 * @param {Pen} pen
 * @param {Point} middle
 * @param {number} size
 * @param {number} angle
 */
export function paintLoser(pen, [x, y], size, angle, outline = SHARK) {
  paintShark(pen, [x, y], size * 0.9, angle, colour("surface"), outline, colour("muted"));
  const reach = Math.max(size * 0.11, Math.min(3, size * 0.2));
  cross(
    pen,
    x + Math.sin(angle) * (size * 0.5 - reach / 2),
    y - Math.cos(angle) * (size * 0.5 - reach / 2),
    reach,
  );
  casedStroke(pen, colour("loser"), reach * 0.7);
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
    const { life, owners } = history;
    const inks = new Uint32Array(HUES * (SHADES + 1) + 1).map((_, state) =>
      pixel(
        state ? scentColour((state - 1) % HUES, Math.floor((state - 1) / HUES) / SHADES) : colour("water"),
      ),
    );
    const states = owners.map((owner, cell) => {
      const faint = selected !== null && owner !== selected && size < NUMBERS_FROM;
      const shade = faint ? 0 : Math.ceil((history.left(cell) / life) * SHADES);
      return history.left(cell) ? 1 + (owner % HUES) + HUES * shade : 0;
    });
    paintPixels(pen, camera, states, inks);
    const gap = size >= NUMBERS_FROM ? 2 : size >= 8 ? 1 : 0;
    pen.fillStyle = colour("surface");
    for (const line of range(history.scene.side + 1)) {
      pen.fillRect(camera.left + line * size - (gap >> 1), 0, gap, camera.height);
      pen.fillRect(0, camera.top + line * size - (gap >> 1), camera.width, gap);
    }
    if (size < NUMBERS_FROM) return;

    const occupied = new Set([
      ...this.sharks.map((shark) => history.cell(shark, this.time)),
      ...history.losers(this.time).map((shark) => history.cell(shark, this.time - 1)),
    ]);
    /** @type {[number, number, number][]} */
    const labelled = [];
    camera.eachCell((cell, x, y) => history.left(cell) && !occupied.has(cell) && labelled.push([cell, x, y]));
    const letter = Math.min(18, size * Math.min(0.42, 1.5 / history.scene.life.length));
    pen.fillStyle = mix(colour("ink"), colour("water"), 0.22);
    pen.font = font(letter, 400);
    for (const [cell, x, y] of letter >= 7 && Number.isSafeInteger(life) ? labelled : []) {
      pen.fillText(String(history.left(cell)), x, y + (size >= 40 ? size * 0.06 : 0));
    }
    if (size < 40) return;
    pen.font = font(Math.min(12, size * 0.22), 500);
    pen.textAlign = "left";
    for (const [cell, x, y] of labelled)
      pen.fillText(`#${history.owners[cell] + 1}`, x - size * 0.42, y - size * 0.32);
    pen.textAlign = "center";
  }

  /**
   * A shark that leaves is shown for that second in the cell that it comes from, so the winner stays plain.
   * @param {number} phase
   */
  paintSharks(phase) {
    const { pen, camera, history, time } = this;
    const { size } = camera;
    const digits = String(history.scene.count).length;
    const finned = size * [0.36, 0.3, 0.25, 0.2][digits - 1];
    const outline = size < NUMBERS_FROM ? DART : finned < 11 ? PIN : SHARK;
    const forward = outline === SHARK ? size * 0.08 : 0; // the widest part of the body is ahead of its middle
    pen.font = font(outline === SHARK ? finned : size * [0.56, 0.48, 0.38, 0.3][digits - 1], 700);
    const bodies = range(HUES * 4).map((index) => {
      const [angle, fill] = [this.#angle(index % 4), colour(hue(index >> 2))];
      const put = stamp(pen, `shark ${index}`, size * 1.3, (own) =>
        paintShark(own, [0, 0], size * 0.96, angle, fill, outline),
      );
      return { put, angle, ink: inkOn(fill) };
    });
    /** @type {(shark: number, at: Point, angle: number, ink: string) => void} */
    const label = (shark, [x, y], angle, ink) => {
      if (outline === DART) return;
      pen.fillStyle = ink;
      pen.fillText(String(shark + 1), x + Math.sin(angle) * forward, y - Math.cos(angle) * forward + 0.5);
    };
    for (const shark of history.losers(time)) {
      const [at, angle] = [
        this.#middle(history.cell(shark, time - 1)),
        this.#angle(history.facing(shark, time)),
      ];
      paintLoser(pen, at, size, angle, outline);
      label(shark, at, angle, colour("muted"));
    }
    for (const shark of this.sharks) {
      const [from, to] = [Math.max(0, time - 1), time].map((when) => this.#middle(history.cell(shark, when)));
      /** @type {Point} */
      const at = [between(from[0], to[0], phase), between(from[1], to[1], phase)];
      if (!camera.sees(at, size)) continue;
      const { put, angle, ink } = bodies[(shark % HUES) * 4 + history.facing(shark, time)];
      put(...at);
      label(shark, at, angle, ink);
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

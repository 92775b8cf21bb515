// The numbers of rows and columns, which stay at the board's edge while the cells move under them.

/** @import { Camera } from "./camera.js" */
import { MARGIN } from "./camera.js";
import { range } from "./numbers.js";
import { colour, font } from "./paint.js";

const INTERVALS = range(21).map((index) => [1, 2, 5][index % 3] * 10 ** Math.floor(index / 3));

/**
 * Round indices along one side, each with its place on the screen.
 * @param {number[]} starts where the slices begin, in pixels
 * @param {number} count cells in a slice
 * @param {number} size pixels a cell
 * @param {number} end of the screen
 * @param {number} room pixels that a number needs
 */
function ticks(starts, count, size, end, room) {
  const every = INTERVALS.find((each) => each * size >= room) ?? count;
  return [...new Set(starts)].flatMap((start) => {
    const first = Math.max(0, Math.ceil(((MARGIN - start) / size - 0.5) / every));
    const past = Math.ceil(Math.min(count, (end - start) / size - 0.5) / every);
    return range(Math.max(0, past - first)).map((tick) => {
      const index = (first + tick) * every;
      return { label: String(index), at: start + (index + 0.5) * size };
    });
  });
}

/**
 * @param {Pen} pen
 * @param {Camera} camera
 */
export function paintRulers(pen, camera) {
  const { rows, columns, tiles } = camera.mosaic;
  const frames = tiles.map((tile) => camera.frame(tile));
  const [lefts, tops] = [0, 1].map((side) => frames.map((frame) => frame[side]));
  const gutter = Math.max(MARGIN, 7 + 6 * String(rows - 1).length);
  const [left, top] = [Math.max(gutter, camera.left), Math.max(MARGIN, camera.top)];
  if (camera.zoomed) {
    pen.fillStyle = colour("surface");
    pen.fillRect(0, 0, camera.width, MARGIN - 2);
    pen.fillRect(0, 0, gutter - 2, camera.height);
  }
  pen.font = font(10, 500);
  pen.fillStyle = colour("muted");
  const room = 9 + 7 * String(columns - 1).length;
  for (const { label, at } of ticks(lefts, columns, camera.sizeX, camera.width, room)) {
    pen.fillText(label, at, top - 7);
  }
  pen.textAlign = "right";
  for (const { label, at } of ticks(tops, rows, camera.sizeY, camera.height, 16)) {
    pen.fillText(label, left - 5, at);
  }
  pen.textAlign = "center";
}

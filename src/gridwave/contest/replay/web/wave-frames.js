// What lies under and around the slices of a wave.

/** @import { Camera } from "./camera.js" */
/** @import { Axes } from "./wave-axes.js" */
import { MARGIN } from "./camera.js";
import { colour, font } from "./paint.js";
import { axisName, t } from "./words.js";

const LEAST_GAP = 9; // pixels between slices that hold a name

/**
 * How far a slice's ground reaches beyond its cells.
 * @param {Camera} camera
 */
function padding({ size, mosaic, detailed }) {
  return detailed ? Math.min(3, Math.floor(mosaic.gap * size * 0.15)) : 0;
}

/**
 * The ground of each slice, and a frame around the one that the sliders choose.
 * @param {Pen} pen
 * @param {Camera} camera
 * @param {Axes} axes
 * @param {string} ground
 */
export function paintFrames(pen, camera, axes, ground) {
  const { mosaic } = camera;
  const pad = padding(camera);
  pen.fillStyle = ground;
  for (const tile of mosaic.tiles) {
    const [x, y, width, height] = camera.frame(tile);
    pen.fillRect(x - pad, y - pad, width + 2 * pad, height + 2 * pad);
  }
  const chosen = mosaic.locate(mosaic.grid.cell(axes.at)).tile;
  if (!chosen || mosaic.tiles.length === 1) return;
  const [x, y, width, height] = camera.frame(chosen);
  pen.strokeStyle = colour("ink");
  pen.lineWidth = 1.5;
  pen.strokeRect(x - pad - 1, y - pad - 1, width + 2 * pad + 2, height + 2 * pad + 2);
}

/**
 * Name the slices, and the axes within them where those are letters. No name covers a cell.
 * @param {Pen} pen
 * @param {Camera} camera
 * @param {Axes} axes
 */
export function paintNames(pen, camera, axes) {
  const [left, top] = [camera.left, camera.top].map((edge) => Math.max(MARGIN, edge));
  const [down, across] = axes.shown.map((axis) => axes.names[axis]);
  pen.fillStyle = colour("muted");
  pen.font = font(10);
  if (down.length === 1) {
    pen.fillText(`${across}→`, left - 13, top - 17);
    pen.fillText(`${down}↓`, left - 15, top - 6);
  }
  if (camera.mosaic.tiles.length === 1) return;
  if (camera.zoomed) nameZoomed(pen, camera, axes, top - 18);
  else nameWhole(pen, camera, axes);
}

/**
 * A name lies in the gap above its slice, or above the ruler once that gap is out of sight.
 * If the slices are too small for that, only the one in the middle of the board is named.
 * @param {Pen} pen
 * @param {Camera} camera
 * @param {Axes} axes
 * @param {number} band the height of the names above the ruler
 */
function nameZoomed(pen, camera, axes, band) {
  const { mosaic, size } = camera;
  const gap = mosaic.gap * size;
  const full = (/** @type {number} */ cell) => axes.name(cell, mosaic.spread.toReversed());
  const short = (/** @type {number} */ cell) => full(cell).replaceAll("=", "");
  const tight = (/** @type {number} */ cell) => short(cell).replaceAll(" ", "");
  const widthOf = (/** @type {string} */ text) => pen.measureText(text).width;
  const last = mosaic.tiles[mosaic.tiles.length - 1].base;
  pen.font = font(gap < 13 ? 9 : 10, 500);
  const name = [full, short, tight].find((form) => widthOf(form(last)) <= mosaic.columns * size + gap / 2);
  const labels = (name ? mosaic.tiles : []).flatMap((tile) => {
    const [x, y, width, height] = camera.frame(tile);
    const [left, right] = [Math.max(x, MARGIN), Math.min(x + width, camera.width)];
    const text = name?.(tile.base) ?? "";
    if (y > camera.height || y + height < MARGIN + 12) return [];
    if (right - left < Math.min(widthOf(text), width - 1)) return [];
    const inGap = tile.y > 0 && y > MARGIN + 12;
    return { text, inGap, x: (left + right) / 2, y: inGap ? y - Math.min(gap / 2, 12) : band };
  });
  if (labels.length && (gap >= LEAST_GAP || !labels.some(({ inGap }) => inGap))) {
    for (const { text, x, y } of labels) pen.fillText(text, x, y);
    return;
  }
  const text = t("in the middle: {slice}", { slice: full(mosaic.nearest(...camera.centre)) });
  pen.fillText(text, camera.width / 2, band, camera.width - 2 * MARGIN);
}

/**
 * Name each slice where there is room. Otherwise, name in the margin the axis that each gap steps along,
 * and if that is one axis, number the slices in their corners.
 * @param {Pen} pen
 * @param {Camera} camera
 * @param {Axes} axes
 */
function nameWhole(pen, camera, axes) {
  const { tiles, spread, gap, rows, columns, seams } = camera.mosaic;
  const clearance = padding(camera) + 9;
  const name = (/** @type {number} */ base) => axes.name(base, spread.toReversed());
  pen.font = font(11, 500);
  const widest = pen.measureText(name(tiles[tiles.length - 1].base)).width;
  if (gap * camera.size >= 15 && widest <= (columns + gap / 2) * camera.size) {
    for (const tile of tiles) {
      const [x, y, width] = camera.frame(tile);
      pen.fillText(name(tile.base), x + width / 2, y - Math.min(clearance, (gap * camera.size) / 2 + 1));
    }
    return;
  }
  if (spread.length === 1 && Math.min(rows, columns) * camera.size >= 32) numberCorners(pen, camera);
  pen.font = font(12);
  pen.fillStyle = colour("ink");
  for (const { axis, across, at } of seams) {
    const [x, y] = camera.toScreen([at, at]);
    pen.save();
    pen.translate(across ? x : camera.left - clearance, across ? camera.top - clearance : y);
    if (!across && axes.names[axis].length > 1) pen.rotate(-Math.PI / 2);
    pen.fillText(axisName(axes.names[axis]), 0, 0);
    pen.restore();
  }
}

/**
 * @param {Pen} pen
 * @param {Camera} camera
 */
function numberCorners(pen, camera) {
  const { tiles, spread, grid } = camera.mosaic;
  pen.font = font(9, 500);
  for (const tile of tiles) {
    const [x, y, width] = camera.frame(tile);
    const label = String(grid.coordinates(tile.base)[spread[0]]);
    const room = pen.measureText(label).width + 3;
    // Mostly in the gap, so that it hides few cells.
    pen.fillStyle = colour("surface");
    pen.fillRect(x + width - room + 3, y - 5, room, 10);
    pen.fillStyle = colour("muted");
    pen.fillText(label, x + width - room / 2 + 3, y);
  }
}

// What lies under and around the slices of a wave.

/** @import { Camera } from "./camera.js" */
/** @import { Axes } from "./wave-axes.js" */
import { MARGIN } from "./camera.js";
import { colour, font } from "./paint.js";
import { axisName } from "./words.js";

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
 * Name each slice where there is room. Otherwise, name in the margin the axis that each gap steps along,
 * and if that is one axis, number the slices in their corners.
 * @param {Pen} pen
 * @param {Camera} camera
 * @param {Axes} axes
 */
export function paintNames(pen, camera, axes) {
  const { tiles, spread, gap, rows, columns, seams } = camera.mosaic;
  if (tiles.length === 1) return;
  const clearance = padding(camera) + 9;
  const name = (/** @type {number} */ base) => axes.name(base, spread.toReversed());
  pen.font = font(11, 500);
  const widest = pen.measureText(name(tiles[tiles.length - 1].base)).width;
  if ((camera.zoomed || gap * camera.size >= 15) && widest <= (columns + gap / 2) * camera.size) {
    for (const tile of tiles) {
      const [x, y, width, height] = camera.frame(tile);
      // Zoomed in, a name stays over the part of its slice that is in sight.
      const [left, right] = [Math.max(x, MARGIN), Math.min(x + width, camera.width)];
      const top = camera.zoomed ? Math.max(y - clearance, MARGIN + 7) : y - clearance;
      if (right - left < Math.min(widest, width - 1) || top > Math.min(y + height - 8, camera.height))
        continue;
      pen.fillStyle = colour("surface");
      if (camera.zoomed) pen.fillRect((left + right - widest) / 2 - 4, top - 7, widest + 8, 14);
      pen.fillStyle = colour("muted");
      pen.fillText(name(tile.base), (left + right) / 2, top);
    }
    return;
  }
  if (camera.zoomed) return;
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

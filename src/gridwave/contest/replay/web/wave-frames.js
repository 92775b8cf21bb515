// What lies under and around the slices of a wave.

/** @import { Camera } from "./camera.js" */
/** @import { Axes } from "./wave-axes.js" */
import { SHAPES_FROM } from "./camera.js";
import { colour, font } from "./paint.js";

/**
 * The ground of each slice, and a frame around the one that the sliders choose.
 * @param {Pen} pen
 * @param {Camera} camera
 * @param {Axes} axes
 * @param {string} ground
 */
export function paintFrames(pen, camera, axes, ground) {
  const { mosaic, size } = camera;
  const pad = size < SHAPES_FROM ? 0 : Math.min(3, Math.floor(mosaic.gap * size * 0.15));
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
  paintNames(pen, camera, axes, pad + 9);
}

/**
 * Name each slice where there is room. Otherwise, name in the margin the axis that each gap steps along.
 * @param {Pen} pen
 * @param {Camera} camera
 * @param {Axes} axes
 * @param {number} clearance
 */
function paintNames(pen, camera, axes, clearance) {
  const { tiles, spread, gap, columns, seams } = camera.mosaic;
  const names = tiles.map(({ base }) => axes.name(base, spread.toReversed()));
  pen.font = font(11, 500);
  pen.fillStyle = colour("muted");
  const widest = pen.measureText(names[names.length - 1]).width;
  if (gap * camera.size >= 15 && widest <= (columns + gap / 2) * camera.size) {
    tiles.forEach((tile, index) => {
      const [x, y, width] = camera.frame(tile);
      pen.fillText(names[index], x + width / 2, y - clearance);
    });
    return;
  }
  pen.font = font(12);
  pen.fillStyle = colour("ink");
  for (const { axis, across, at } of seams) {
    const [x, y] = camera.toScreen([at, at]);
    pen.save();
    pen.translate(across ? x : camera.left - clearance, across ? camera.top - clearance : y);
    if (!across && axes.names[axis].length > 1) pen.rotate(-Math.PI / 2);
    pen.fillText(axes.names[axis], 0, 0);
    pen.restore();
  }
}

// Draw cells that are too small for shapes. The cost follows the screen's pixels, not the grid's cells.

/** @import { Camera } from "./camera.js" */
import { WHOLE_FROM } from "./camera.js";
import { clamp } from "./numbers.js";
import { channels } from "./paint.js";

const sheet = document.createElement("canvas");

/**
 * For each sample along one side, the offset of the cell under it.
 * @param {number} start where the tile begins, in samples
 * @param {number} size samples a cell
 * @param {number} cells
 * @param {number} stride
 * @param {number} room samples in the picture
 */
function sample(start, size, cells, stride, room) {
  const first = clamp(Math.round(start), 0, room);
  const offsets = new Int32Array(clamp(Math.round(start + cells * size), first, room) - first);
  for (let i = 0; i < offsets.length; i++) {
    offsets[i] = clamp(Math.floor((first + i + 0.5 - start) / size), 0, cells - 1) * stride;
  }
  return { first, offsets };
}

/**
 * A colour as one pixel of an image.
 * @param {string} fill
 */
export function pixel(fill) {
  return new Uint32Array(new Uint8Array([...channels(fill), 255]).buffer)[0];
}

/**
 * @param {Pen} pen
 * @param {Camera} camera
 * @param {Int32Array} states for each cell, an index into `inks`
 * @param {Uint32Array} inks
 */
export function paintPixels(pen, camera, states, inks) {
  const { mosaic, size, sizeX, sizeY } = camera;
  const density = size >= WHOLE_FROM ? 1 : 2; // samples a pixel, each way: averaging four tames moiré
  const [left, top] = [Math.max(0, camera.left), Math.max(0, camera.top)];
  const [right, bottom] = camera.toScreen([mosaic.width, mosaic.height]);
  const width = Math.max(1, Math.ceil(Math.min(right, camera.width) - left)) * density;
  const height = Math.max(1, Math.ceil(Math.min(bottom, camera.height) - top)) * density;
  const image = new ImageData(width, height);
  const pixels = new Uint32Array(image.data.buffer);

  for (const tile of mosaic.tiles) {
    const [x, y] = camera.frame(tile);
    const across = sample((x - left) * density, sizeX * density, mosaic.columns, mosaic.columnStride, width);
    const down = sample((y - top) * density, sizeY * density, mosaic.rows, mosaic.rowStride, height);
    const columns = across.offsets;
    down.offsets.forEach((row, index) => {
      const start = (down.first + index) * width + across.first;
      const first = tile.base + row;
      if (row === down.offsets[index - 1]) {
        pixels.copyWithin(start, start - width, start - width + columns.length);
        return;
      }
      for (let i = 0; i < columns.length; i++) pixels[start + i] = inks[states[first + columns[i]]];
    });
  }
  Object.assign(sheet, { width, height });
  sheet.getContext("2d")?.putImageData(image, 0, 0);
  pen.imageSmoothingEnabled = size < WHOLE_FROM;
  pen.drawImage(sheet, left, top, width / density, height / density);
}

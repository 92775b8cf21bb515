// Draw many cells quickly: as one image with a pixel for each, or as copies of a few small pictures.

/** @import { Camera } from "./camera.js" */
import { clamp } from "./numbers.js";
import { channels, colour } from "./paint.js";

const MOST_STAMPS = 400; // a pinch makes a new set at every size

const sheet = document.createElement("canvas");
let image = new ImageData(1, 1);

/**
 * The cells in sight along one side of a slice. `step` of them share a pixel of the image.
 * @param {number} start where the slice begins, in pixels
 * @param {number} size pixels a cell
 * @param {number} cells
 * @param {number} room pixels on the screen
 */
function sample(start, size, cells, room) {
  const first = clamp(Math.floor(-start / size), 0, cells);
  const seen = clamp(Math.ceil((room - start) / size), first, cells) - first;
  const step = Math.max(1, Math.ceil(0.95 / (size * devicePixelRatio)));
  return { first, seen, step, count: Math.ceil(seen / step), at: start + first * size, length: seen * size };
}

/**
 * A colour as one pixel of an image.
 * @param {string} fill
 */
export function pixel(fill) {
  return new Uint32Array(new Uint8Array([...channels(fill), 255]).buffer)[0];
}

/**
 * @param {Uint32Array} row
 * @param {Int32Array} states
 * @param {Uint32Array} inks
 * @param {number} first
 * @param {number} stride
 */
function inkRow(row, states, inks, first, stride) {
  for (let i = 0, cell = first; i < row.length; i++, cell += stride) row[i] = inks[states[cell]];
}

/**
 * The same where each pixel is the mean of a block of cells. Taking one cell of each block would show
 * a board of thin corridors as all wall, or as no wall.
 * @param {Uint32Array} row
 * @param {Int32Array} states
 * @param {Uint32Array} inks
 * @param {number} first
 * @param {number} stride
 * @param {ReturnType<typeof sample>} across
 * @param {number} height rows in a block
 * @param {number} rowStride
 */
function blendRow(row, states, inks, first, stride, { step, seen }, height, rowStride) {
  for (let i = 0, column = 0; i < row.length; i++, column += step) {
    const width = Math.min(step, seen - column);
    let red = 0;
    let green = 0;
    let blue = 0;
    for (let y = 0; y < height; y++) {
      for (let x = 0, cell = first + y * rowStride + column * stride; x < width; x++, cell += stride) {
        const ink = inks[states[cell]];
        red += ink & 255;
        green += (ink >> 8) & 255;
        blue += (ink >> 16) & 255;
      }
    }
    const count = width * height;
    row[i] = (red / count) | ((green / count) << 8) | ((blue / count) << 16) | (255 << 24);
  }
}

/**
 * Fill each cell with one colour. The slices lie under one another in one image, and are scaled from there.
 * @param {Pen} pen
 * @param {Camera} camera
 * @param {Int32Array} states for each cell, an index into `inks`
 * @param {Uint32Array} inks
 */
export function paintPixels(pen, camera, states, inks) {
  const { tiles, rows, columns, rowStride, columnStride } = camera.mosaic;
  let [width, height] = [1, 0];
  const parts = tiles.flatMap((tile) => {
    const [x, y] = camera.frame(tile);
    const across = sample(x, camera.sizeX, columns, camera.width);
    const down = sample(y, camera.sizeY, rows, camera.height);
    if (!across.count || !down.count) return [];
    width = Math.max(width, across.count);
    height += down.count;
    return { base: tile.base + across.first * columnStride, across, down, top: height - down.count };
  });
  if (height === 0) return;
  if (image.width !== width || image.height !== height) {
    image = new ImageData(width, height);
    Object.assign(sheet, { width, height });
  }
  const pixels = new Uint32Array(image.data.buffer);
  for (const { base, across, down, top } of parts) {
    for (let index = 0; index < down.count; index++) {
      const [start, first] = [(top + index) * width, base + (down.first + index * down.step) * rowStride];
      const row = pixels.subarray(start, start + across.count);
      const block = Math.min(down.step, down.seen - index * down.step);
      if (block * across.step === 1) inkRow(row, states, inks, first, columnStride);
      else blendRow(row, states, inks, first, columnStride, across, block, rowStride);
    }
  }
  sheet.getContext("2d")?.putImageData(image, 0, 0);
  pen.imageSmoothingEnabled = tiles.length === 1 && camera.size * devicePixelRatio < 3; // it tames moiré
  for (const { across, down, top } of parts) {
    pen.drawImage(sheet, 0, top, across.count, down.count, across.at, down.at, across.length, down.length);
  }
  pen.imageSmoothingEnabled = true;
}

/** @type {Map<string, HTMLCanvasElement>} */
const stamps = new Map();

/**
 * A function that puts a picture on the board about a point. Copying is many times quicker than painting.
 * @param {Pen} pen
 * @param {string} name tells this picture from the others of its size
 * @param {number} size
 * @param {(pen: Pen) => void} paint draws it about the origin
 * @returns {(x: number, y: number) => void}
 */
export function stamp(pen, name, size, paint) {
  const ratio = devicePixelRatio;
  const side = Math.ceil(size * ratio);
  const key = `${name} ${size} ${ratio} ${colour("surface")}`;
  const picture =
    stamps.get(key) ?? Object.assign(document.createElement("canvas"), { width: side, height: side });
  if (!stamps.has(key)) {
    if (stamps.size >= MOST_STAMPS) stamps.clear();
    stamps.set(key, picture);
    const own = /** @type {Pen} */ (picture.getContext("2d"));
    own.setTransform(ratio, 0, 0, ratio, side / 2, side / 2);
    own.lineCap = own.lineJoin = "round";
    paint(own);
  }
  const snap = (/** @type {number} */ middle) => Math.round(middle * ratio - side / 2) / ratio;
  return (x, y) => pen.drawImage(picture, snap(x), snap(y), side / ratio, side / ratio);
}

// Read what Python wrote into the page. This undoes packing.py.

import { byId } from "./dom.js";

/** @typedef {{ packed: string, width: 1 | 2 | 4 }} Packed */

/** @param {Packed} array */
async function unpack({ packed, width }) {
  const text = atob(packed);
  const deflated = new Uint8Array(text.length);
  for (let i = 0; i < text.length; i++) deflated[i] = text.charCodeAt(i);
  const stream = new Blob([deflated]).stream().pipeThrough(new DecompressionStream("deflate"));
  const planes = new Uint8Array(await new Response(stream).arrayBuffer());
  const count = planes.length / width;
  const numbers = new { 1: Int8Array, 2: Int16Array, 4: Int32Array }[width](count);
  for (let plane = 0; plane < width; plane++) {
    for (let i = 0; i < count; i++) numbers[i] |= planes[plane * count + i] << (8 * plane);
  }
  return numbers;
}

/** @returns {Promise<Page>} */
export async function readPage() {
  const page = JSON.parse(byId("data").textContent);
  const arrays = Object.keys(page.scene).filter((name) => page.scene[name]?.packed !== undefined);
  await Promise.all(
    arrays.map(async (name) => {
      page.scene[name] = await unpack(page.scene[name]);
    }),
  );
  return page;
}

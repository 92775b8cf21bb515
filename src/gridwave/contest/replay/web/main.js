// Put the page together: one view, one player, the legend and the side panel.

import { Address } from "./address.js";
import { BOARD_KEYS, paintWrongCell } from "./board.js";
import { BoardsView } from "./boards.js";
import { counterexampleCard } from "./counterexample.js";
import { readPage } from "./data.js";
import { byId, html } from "./dom.js";
import { mazeView } from "./maze.js";
import { DARK, Surface } from "./paint.js";
import { card, showPanel } from "./panel.js";
import { Player } from "./player.js";
import { SharkView } from "./shark.js";
import { WaveView } from "./wave.js";
import { t } from "./words.js";

const PLAYER_KEYS = [
  ["Space", t("play or pause")],
  ["← →", t("one step")],
  ["Home End", t("first, last")],
];

/**
 * @param {Page} page
 * @param {Address} address
 * @returns {View}
 */
function viewOf({ scene, mismatch }, address) {
  if (scene.kind === "maze") return mazeView(scene, address);
  if (scene.kind === "boards") return new BoardsView(scene, address, mismatch);
  if (scene.kind === "shark") return new SharkView(scene, address, mismatch?.cell ?? null);
  return new WaveView(scene, address, mismatch?.cell ?? null);
}

/**
 * Fill the legend, and give the function that draws its samples.
 * @param {Key[]} keys
 */
function showLegend(keys) {
  const samples = keys.map(() => new Surface());
  byId("legend").append(...keys.map(({ label }, index) => html("li", {}, samples[index].canvas, label)));
  return () =>
    samples.forEach((sample, index) => {
      const pen = sample.clear();
      pen.scale(sample.width, sample.height);
      pen.translate(0.5, 0.5);
      keys[index].paint(pen);
    });
}

/** @param {string[][]} keys */
function keyHelp(keys) {
  const rows = keys.flatMap(([key, effect]) => [
    html("dt", {}, html("kbd", {}, key)),
    html("dd", {}, effect),
  ]);
  return html("details", {}, html("summary", {}, t("Keys")), html("dl", { class: "keys" }, ...rows));
}

async function start() {
  const page = await readPage();
  const { mismatch } = page;
  const address = new Address();
  const view = viewOf(page, address);
  const player = new Player(view, address, mismatch);
  const flat = page.scene.kind !== "maze";

  document.body.classList.add(page.scene.kind);
  byId("stage").append(view.stage);
  byId("legend").after(player.element);
  const keys = keyHelp(flat ? [...PLAYER_KEYS, ...BOARD_KEYS] : PLAYER_KEYS);
  const rules = page.rules ? [card(["rules", t("Rules")], t("The rules"), html("p", {}, page.rules))] : [];
  const fault = mismatch ? [counterexampleCard(mismatch, player)] : [];
  const cards = [...fault, ...view.panel, ...rules];
  cards.at(-1)?.append(keys);
  // Printed boards explain themselves and need all the room, unless the fault is not one of a cell.
  const startsClosed = page.scene.kind === "boards" && (!mismatch || mismatch.cell !== null);
  const drawPanel = showPanel(cards, address, startsClosed);
  /** @type {Key} */
  const wrongCell = { label: t("first wrong cell"), paint: (pen) => paintWrongCell(pen, 0, 0, 0.85) };
  const drawLegend = showLegend(flat && mismatch?.cell ? [...view.legend, wrongCell] : view.legend);

  const drawAll = () => {
    drawPanel();
    drawLegend();
    player.draw();
  };
  address.onChange = (setsTime) => {
    if (setsTime) player.yieldTime();
    drawPanel();
    player.draw();
  };
  DARK.addEventListener("change", drawAll);
  const isBare = !location.hash;
  drawAll();
  if (isBare && page.scene.kind === "boards" && mismatch?.cell)
    address.set(view.reveal?.(mismatch.cell) ?? {});
  // Drawing can change the layout, which an observer must not do in the frame that it reports on.
  const resized = new ResizeObserver(() => requestAnimationFrame(drawAll));
  for (const canvas of document.querySelectorAll("main canvas, .timeline canvas")) resized.observe(canvas);
  document.body.classList.add("ready");
}

await start();

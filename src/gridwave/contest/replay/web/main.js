// Put the page together: one view, one player, the legend and the side panel.

import { Address } from "./address.js";
import { BOARD_KEYS, paintWrongCell } from "./board.js";
import { readPage } from "./data.js";
import { button, byId, card, html } from "./dom.js";
import { mazeView } from "./maze.js";
import { DARK, Surface } from "./paint.js";
import { Player } from "./player.js";
import { SharkView } from "./shark.js";
import { WaveView } from "./wave.js";

const PLAYER_KEYS = [
  ["Space", "play or pause"],
  ["← →", "step"],
  ["Home End", "first, last"],
];

/**
 * @param {Page} page
 * @param {Address} address
 * @returns {View}
 */
function viewOf({ scene, mismatch }, address) {
  if (scene.kind === "maze") return mazeView(scene, address);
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

/**
 * @param {Mismatch} mismatch
 * @param {Player} player
 */
function showMismatch({ program, expected, output, note, step, cell, cell_note }, player) {
  const shown = output.trim().split(/\s+/).join(" ") || "nothing";
  const verdict = [html("span", { class: "tag" }, "Program"), " ", html("b", { id: "wrong-answer" }, shown)];
  document.querySelector("header")?.append(html("p", { class: "verdict wrong" }, ...verdict));
  const part = card(
    "What went wrong",
    html("p", { id: "program" }, program),
    html(
      "dl",
      { class: "answers" },
      html("dt", {}, "Right answer"),
      html("dd", {}, html("pre", { id: "expected" }, expected)),
      html("dt", {}, "It printed"),
      html("dd", {}, output.trim() ? html("pre", { id: "output" }, output) : "nothing"),
    ),
  );
  part.classList.add("wrong");
  if (note) part.append(html("p", { id: "note" }, note));
  if (step !== null) {
    const go = () => {
      player.seek(step);
      if (cell) player.view.reveal?.(cell);
    };
    part.append(button({}, go, `First wrong step: ${player.view.unit.toLowerCase()} ${step}`));
  }
  if (cell) part.append(html("p", { id: "cell-note" }, `Corners mark ${cell_note}`));
  byId("panel").prepend(part);
}

/** @param {string[][]} keys */
function keyHelp(keys) {
  const rows = keys.flatMap(([key, effect]) => [
    html("dt", {}, html("kbd", {}, key)),
    html("dd", {}, effect),
  ]);
  return html(
    "details",
    { class: "card" },
    html("summary", {}, "Keys"),
    html("dl", { class: "keys" }, ...rows),
  );
}

async function start() {
  const page = await readPage();
  const { mismatch } = page;
  const address = new Address();
  const view = viewOf(page, address);
  const player = new Player(view, address, mismatch?.step ?? null);
  const flat = page.scene.kind !== "maze";

  document.body.classList.add(page.scene.kind);
  byId("stage").append(view.stage);
  byId("legend").after(player.element);
  byId("panel").append(...view.panel, card("The rules", html("p", {}, page.rules)));
  byId("panel").append(keyHelp(flat ? [...PLAYER_KEYS, ...BOARD_KEYS] : PLAYER_KEYS));
  if (mismatch) showMismatch(mismatch, player);
  /** @type {Key} */
  const wrongCell = { label: "first wrong cell", paint: (pen) => paintWrongCell(pen, 0, 0, 0.85) };
  const drawLegend = showLegend(flat && mismatch?.cell ? [...view.legend, wrongCell] : view.legend);

  const drawAll = () => {
    drawLegend();
    player.draw();
  };
  address.onChange = () => player.draw();
  DARK.addEventListener("change", drawAll);
  drawAll();
  // Drawing can change the layout, which an observer must not do in the frame that it reports on.
  const resized = new ResizeObserver(() => requestAnimationFrame(drawAll));
  for (const canvas of document.querySelectorAll("main canvas, .timeline canvas")) resized.observe(canvas);
  document.body.classList.add("ready");
}

await start();

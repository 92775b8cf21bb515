// The scrubber, which is also the chart of what happens at each time.

import { html } from "./dom.js";
import { figure, range } from "./numbers.js";
import { colour, font, Surface } from "./paint.js";
import { t } from "./words.js";

const TOP = 17; // room for the title
const BOTTOM = 9; // room for the marks
const EDGE = 7; // room for the knob
const WIDEST_BAR = 34;

/**
 * Where there are more times than bars, a bar shows the largest value among those that it covers.
 * @param {ArrayLike<number>} values
 * @param {number} count
 */
function gather(values, count) {
  return range(count).map((bar) => {
    const [first, end] = [bar, bar + 1].map((edge) => Math.floor((edge * values.length) / count));
    let value = values[first];
    for (let time = first + 1; time < end; time++) value = Math.max(value, values[time]);
    return { first, value };
  });
}

export class Timeline {
  #surface = new Surface();
  #peak;
  /** @type {ReturnType<typeof gather>} */
  #bars = [];

  /**
   * @param {Chart} chart
   * @param {number | null} wrongStep
   * @param {(time: number) => void} seek
   */
  constructor(chart, wrongStep, seek) {
    this.chart = chart;
    this.wrongStep = wrongStep;
    const { values } = chart;
    this.#peak = gather(values, 1)[0].value;
    // An unseen native slider lies over the chart, and brings touch, keys and screen readers with it.
    this.input = html("input", {
      type: "range",
      id: "scrubber",
      max: values.length - 1,
      "aria-label": t("Time"),
    });
    this.input.addEventListener("input", () => seek(this.input.valueAsNumber));
    this.element = html("div", { class: "timeline" }, this.input, this.#surface.canvas);
  }

  /** @param {number} time */
  #x(time) {
    return EDGE + ((time + 0.5) / this.chart.values.length) * (this.#surface.width - 2 * EDGE);
  }

  /** @param {number} time */
  draw(time) {
    const pen = this.#surface.clear();
    const floor = this.#surface.height - BOTTOM;
    this.input.value = String(time);
    this.input.style.paddingInline = `${this.#x(0)}px`;
    this.#drawBars(time, floor);
    pen.fillStyle = colour("line");
    pen.fillRect(EDGE, floor, this.#surface.width - 2 * EDGE, 1);
    for (const mark of this.chart.marks) this.#drawMark(mark, floor, colour("departure"));
    if (this.wrongStep !== null) this.#drawMark(this.wrongStep, floor, colour("wrong"));

    pen.fillStyle = colour("ink");
    pen.fillRect(this.#x(time) - 1, TOP - 2, 2, floor - TOP + 2);
    pen.beginPath();
    pen.arc(this.#x(time), floor, 5, 0, 2 * Math.PI);
    pen.fill();

    pen.font = font(11, 500);
    pen.fillStyle = colour("muted");
    pen.textAlign = "left";
    pen.fillText(`${this.chart.title}: ${figure(this.chart.values[time])}`, EDGE, 7);
    pen.textAlign = "right";
    pen.fillText(t("most: {peak}", { peak: this.#peak }), this.#surface.width - EDGE, 7);
  }

  /**
   * @param {number} time
   * @param {number} floor
   */
  #drawBars(time, floor) {
    const { pen, width } = this.#surface;
    const { values } = this.chart;
    const span = Math.max(1, width - 2 * EDGE);
    const count = values.length * 4 > span ? span : values.length;
    if (this.#bars.length !== count) this.#bars = gather(values, count);
    const pitch = span / count;
    const thickness = pitch > 1 ? Math.min(pitch * 0.8, WIDEST_BAR) : 1;
    pen.fillStyle = colour("accent");
    const ahead = this.#bars.findIndex(({ first }) => first > time);
    this.#bars.forEach(({ value }, bar) => {
      const height = value && Math.max(1.5, (value / this.#peak) * (floor - TOP));
      if (bar === ahead) pen.fillStyle = colour("line");
      pen.fillRect(EDGE + bar * pitch + (pitch - thickness) / 2, floor - height, thickness, height);
    });
  }

  /**
   * @param {number} time
   * @param {number} floor
   * @param {string} fill
   */
  #drawMark(time, floor, fill) {
    const { pen } = this.#surface;
    const x = this.#x(time);
    pen.fillStyle = fill;
    pen.beginPath();
    pen.moveTo(x, floor + 1);
    pen.lineTo(x + 4.5, floor + BOTTOM);
    pen.lineTo(x - 4.5, floor + BOTTOM);
    pen.fill();
  }
}

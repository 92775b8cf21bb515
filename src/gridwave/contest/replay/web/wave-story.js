// Why a tomato ripens when it does, or never, in words.

/** @import { Regions } from "./regions.js" */
/** @import { Axes } from "./wave-axes.js" */
/** @import { Chain } from "./wave-chain.js" */
import { button, hint, html } from "./dom.js";
import { axisName, t, tn } from "./words.js";

const LINES_AT_EACH_END = 50; // a chain can turn half a million times
const LINES_OPENED = 400;

/** A chain's straight runs, each as a button that goes to the tomato and the day at which it ends. */
export class ChainList {
  element = html("ol", { id: "chain" });
  /** It stays above the lines as they scroll. */
  heading = html("div", { id: "chain-heading" });
  /** @type {Map<number, HTMLElement>} by the index of the turn */
  #buttons = new Map();
  /** @type {HTMLElement | undefined} */
  #current;

  /**
   * @param {Chain} chain
   * @param {Axes} axes
   * @param {(day: number) => void} visit
   */
  constructor(chain, axes, visit) {
    this.chain = chain;
    this.axes = axes;
    this.visit = visit;
    this.turns = chain.turns();
    const count = this.turns.length;
    const tail = Math.max(0, count - LINES_AT_EACH_END);
    this.element.append(...this.#lines(0, tail, LINES_AT_EACH_END), ...this.#lines(tail, count, count));
  }

  /**
   * Mark the run that ripeness is on.
   * @param {number} now
   */
  draw(now) {
    const line = this.#buttons.get(this.turns.findIndex((day) => day >= now));
    if (line === this.#current) return;
    this.#current?.removeAttribute("aria-current");
    this.#current = line;
    line?.setAttribute("aria-current", "step");
    this.element.style.setProperty("--heading", `${this.heading.offsetHeight}px`);
    line?.scrollIntoView({ block: "nearest" });
  }

  /**
   * Some lines from `first`, and a button that opens those left before `end`.
   * @param {number} first
   * @param {number} end
   * @param {number} most
   * @returns {HTMLElement[]}
   */
  #lines(first, end, most) {
    const stop = Math.min(end, first + most);
    const lines = this.turns.slice(first, stop).map((_, index) => this.#line(first + index));
    if (stop === end) return lines;
    const open = () => {
      more.replaceWith(...this.#lines(stop, end, LINES_OPENED));
      this.#buttons.get(stop)?.focus({ preventScroll: true });
    };
    const label = tn("Show {count} more turn", "Show {count} more turns", end - stop);
    const more = html("li", { class: "more" }, button({}, open, label));
    return [...lines, more];
  }

  /** @param {number} index */
  #line(index) {
    const { axes, turns } = this;
    const { cells, parents } = this.chain;
    const day = turns[index];
    const axis = parents[cells[day]] >> 1;
    const along = (/** @type {number} */ when) => axes.grid.coordinates(cells[when])[axis];
    const way = day
      ? `${axisName(axes.names[axis])} ${along(turns[index - 1])} → ${along(day)}`
      : axes.name(cells[0]);
    const label = [html("b", {}, t("Day {time}", { time: day })), " ", html("span", {}, way)];
    const line = button({}, () => this.visit(day), ...label);
    this.#buttons.set(index, line);
    return html("li", {}, line);
  }
}

/**
 * @param {ChainList} list
 * @param {HTMLElement} which says what the selected tomato is
 * @param {boolean} sliced whether the box has more than one slice
 */
export function tellChain(list, which, sliced) {
  const distance = tn(
    "The nearest ripe tomato is {count} step away:",
    "The nearest ripe tomato is {count} steps away:",
    list.chain.cells.length - 1,
  );
  list.heading.append(which, html("p", {}, distance));
  return [
    list.heading,
    list.element,
    hint(t("A purple ring marks the chain’s tomato of the day.")),
    sliced ? hint(t("An arc leaps between slices. A dashed ring leads to a slice that is not shown.")) : "",
  ];
}

/**
 * @param {Regions} regions
 * @param {number} region
 * @param {ReturnType<Regions["border"]>} border
 * @param {boolean} sliced
 */
export function tellRegion(regions, region, { cells, atEdge }, sliced) {
  const which = { number: region + 1, regions: regions.count };
  const size = tn(
    "Region {number} of {regions} has {count} tomato, and no ripe one touches it.",
    "Region {number} of {regions} has {count} tomatoes, and no ripe one touches it.",
    regions.cells(region).length,
    which,
  );
  const seal = atEdge
    ? tn(
        "{count} empty cell and the box’s edge seal it off.",
        "{count} empty cells and the box’s edge seal it off.",
        cells.length,
      )
    : tn("{count} empty cell seals it off.", "{count} empty cells seal it off.", cells.length);
  return [
    html("p", { id: "region" }, `${size} ${cells.length ? seal : t("It fills the whole box.")}`),
    sliced && cells.length ? hint(t("The region and its seal can reach into other slices.")) : "",
  ];
}

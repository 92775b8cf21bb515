// Time, for every problem alike: play, pause, speed, the scrubber and their keys.

/** @import { Address } from "./address.js" */
import { byId, html, iconButton, menu } from "./dom.js";
import { onKeys } from "./keys.js";
import { clamp, figure } from "./numbers.js";
import { Timeline } from "./timeline.js";
import { t, weave } from "./words.js";

const SPEEDS = [1, 2, 4, 8, 16, 30, 60, 250, 1000, 5000, 25000]; // steps a second
const USUAL_SECONDS = 40; // unless there are moves to follow, the first speed plays it all in this time
const GLIDE_MS = 280;
const STILL = matchMedia("(prefers-reduced-motion: reduce)");

const PLAY = "M8 5v14l11-7z";
const PAUSE = "M7.5 5.5h2.5v13h-2.5zM14 5.5h2.5v13h-2.5z";
const BACK = "M6.5 6.5v11M17.5 6.5v11l-8-5.5z";
const FORWARD = "M17.5 6.5v11M6.5 6.5v11l8-5.5z";

/**
 * The narration's box has one size, so that the board keeps its place. A long sentence gets smaller letters.
 * @param {string} sentence
 */
function say(sentence) {
  const box = byId("narration");
  if (box.textContent !== sentence) box.textContent = sentence;
  for (const share of [1, 0.9, 0.8, 0.7]) {
    box.style.setProperty("--share", String(share));
    if (box.scrollHeight <= box.clientHeight) break;
  }
}

export class Player {
  playing = false;
  #owed = 0; // steps that playing has earned and not yet taken
  #glide = { to: -1, start: 0, length: 1 };
  #frame = 0;
  #moving = false; // whether the player itself is setting the time
  #clock = html("p", { id: "clock" });
  #play = iconButton(t("Play"), PLAY, () => this.toggle());

  /**
   * @param {View} view
   * @param {Address} address
   * @param {Mismatch | null} mismatch
   */
  constructor(view, address, mismatch) {
    const wrongStep = mismatch?.step ?? null;
    this.view = view;
    this.address = address;
    this.last = view.chart.values.length - 1;
    const step = wrongStep ?? mismatch?.last_printed ?? 0;
    this.opening = clamp(view.numbers?.indexOf(step) ?? step, 0, this.last);
    this.speeds = SPEEDS.filter((speed) => speed <= Math.max(8, this.last / 3));
    this.timeline = new Timeline(view.chart, wrongStep === null ? null : this.opening, (to) => this.seek(to));
    this.speedMenu = menu(
      t("Speed"),
      this.speeds.map((speed) => [speed, t("{speed} / s", { speed })]),
      (speed) => address.set({ speed }),
    );
    this.#play.id = "play";
    // Room for the widest reading, so that the scrubber does not shift under the pointer.
    this.#clock.style.setProperty("--widest", `${2.3 * figure(this.numberAt(this.last)).length + 9}ch`);
    const buttons = html(
      "div",
      { class: "transport" },
      iconButton(t("Step back"), BACK, () => this.seek(this.time - 1)),
      this.#play,
      iconButton(t("Step forward"), FORWARD, () => this.seek(this.time + 1)),
    );
    this.element = html("div", { id: "player" }, buttons, this.#clock, this.timeline.element, this.speedMenu);
    this.element.hidden = this.last === 0;
    onKeys({
      " ": () => this.toggle(),
      ArrowLeft: () => this.seek(this.time - 1),
      ArrowRight: () => this.seek(this.time + 1),
      Home: () => this.seek(0),
      End: () => this.seek(this.last),
    });
  }

  get time() {
    return this.address.integer("t", 0, this.last, this.opening);
  }

  /** @param {number} time */
  numberAt(time) {
    return this.view.numbers?.[time] ?? time;
  }

  get speed() {
    const usual = this.view.glides ? 2 : Math.max(2, this.last / USUAL_SECONDS);
    const wanted = this.address.integer("speed", 1, Infinity, usual);
    return this.speeds.find((speed) => speed >= wanted) ?? Math.max(...this.speeds);
  }

  /**
   * Stop playing and go to `time`.
   * @param {number} time
   */
  seek(time) {
    this.#setPlaying(false);
    this.#go(time, GLIDE_MS);
  }

  /** Whatever else sets the time, such as a line of the story or an edited address, means to look at it. */
  yieldTime() {
    if (!this.#moving) this.#setPlaying(false);
  }

  toggle() {
    this.#setPlaying(!this.playing && this.last > 0);
    if (!this.playing) return;
    const rewind = this.time === this.last;
    this.#owed = rewind ? 0 : 1;
    this.#go(rewind ? 0 : this.time, 0);
  }

  draw() {
    const { time, view } = this;
    say(view.narrate(time));
    const reading = t("{moment} of\u00a0{last}", {
      moment: view.moment.replace(" ", "\u00a0"),
      last: this.numberAt(this.last),
    });
    this.#clock.replaceChildren(...weave(reading, { time: html("b", {}, figure(this.numberAt(time))) }));
    this.timeline.input.ariaValueText = this.#clock.textContent;
    this.speedMenu.value = String(this.speed);
    view.draw(time, this.#phase());
    this.timeline.draw(time);
  }

  /** @param {boolean} playing */
  #setPlaying(playing) {
    this.playing = playing;
    this.#play.title = this.#play.ariaLabel = playing ? t("Pause") : t("Play");
    this.#play.querySelector("path")?.setAttribute("d", playing ? PAUSE : PLAY);
    byId("narration").ariaLive = playing ? "off" : "polite";
  }

  /** How far a glide into the present time has come, eased, from 0 to 1. */
  #phase() {
    const { to, start, length } = this.#glide;
    const share = to === this.time ? clamp((performance.now() - start) / length, 0, 1) : 1;
    return 1 - (1 - share) ** 2;
  }

  /**
   * @param {number} time
   * @param {number} glideMs how long the move takes, if it is one step forward and the view can glide
   */
  #go(time, glideMs) {
    const to = clamp(time, 0, this.last);
    const glides = this.view.glides && to === this.time + 1 && glideMs > 50 && !STILL.matches;
    this.#glide = { to: glides ? to : -1, start: performance.now(), length: glideMs };
    this.#awaitFrame();
    this.#moving = true;
    this.address.set({ t: to, ...this.view.follow?.(to) });
    this.#moving = false;
  }

  #awaitFrame() {
    cancelAnimationFrame(this.#frame);
    const before = performance.now();
    this.#frame = requestAnimationFrame(() => this.#tick(performance.now() - before));
  }

  /** @param {number} elapsedMs */
  #tick(elapsedMs) {
    // A hidden tab gets no frames, and should not leap ahead on its return.
    if (this.playing) this.#owed += (Math.min(elapsedMs, 250) / 1000) * this.speed;
    const steps = this.playing ? Math.floor(this.#owed) : 0;
    if (steps > 0) {
      this.#owed -= steps;
      if (this.time + steps >= this.last) this.#setPlaying(false);
      this.#go(this.time + steps, Math.min(GLIDE_MS, 900 / this.speed));
      if (!this.playing) this.address.hurry();
      return;
    }
    const phase = this.#phase();
    if (this.playing || phase < 1) this.#awaitFrame();
    if (this.#glide.to === this.time) this.view.draw(this.time, phase);
    if (phase === 1) this.#glide.to = -1;
  }
}

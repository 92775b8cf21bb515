// Look things up in the record of a swarm. Nothing is simulated here.

import { figure } from "./numbers.js";

export class SharkHistory {
  #applied = -1; // the time up to which the changes of scent have been applied

  /** @param {SwarmScene} scene */
  constructor(scene) {
    this.scene = scene;
    this.last = scene.alive.length - 1;
    this.owners = new Int32Array(scene.side ** 2);
    this.laidAt = new Float64Array(scene.side ** 2).fill(-Infinity);
    this.life = Number(scene.life);
    /** For each shark that leaves: when, and who takes its cell. */
    this.fates = new Map(scene.departures.map(([time, loser, winner]) => [loser, { time, winner }]));
    /** @type {Map<number, Map<number, number[]>>} for each second in which some leave: each winner's losers */
    this.clashes = new Map();
    for (const [time, loser, winner] of scene.departures.toSorted((a, b) => a[0] - b[0] || a[1] - b[1])) {
      const winners = this.clashes.get(time) ?? new Map();
      this.clashes.set(time, winners.set(winner, [...(winners.get(winner) ?? []), loser]));
    }
  }

  /**
   * Bring the scents to `time`.
   * @param {number} time
   */
  seek(time) {
    const { scent_starts, scent_cells, scent_owners } = this.scene;
    if (time < this.#applied) {
      this.laidAt.fill(-Infinity);
      this.#applied = -1;
    }
    while (this.#applied < time) {
      const now = ++this.#applied;
      for (let change = scent_starts[now]; change < scent_starts[now + 1]; change++) {
        this.owners[scent_cells[change]] = scent_owners[change];
        this.laidAt[scent_cells[change]] = now;
      }
    }
  }

  /**
   * How many seconds a cell's scent has left, which is 0 for a clean cell.
   * @param {number} cell
   */
  left(cell) {
    return Math.max(0, this.life - (this.#applied - this.laidAt[cell]));
  }

  /**
   * The same for a scented cell, in words, and exact however long a scent lasts.
   * @param {number} cell
   */
  leftExactly(cell) {
    return figure(BigInt(this.scene.life) - BigInt(this.#applied - this.laidAt[cell]));
  }

  /**
   * The sharks that leave in a second, smallest first.
   * @param {number} time
   */
  losers(time) {
    return [...(this.clashes.get(time)?.values() ?? [])].flat().sort((a, b) => a - b);
  }

  /**
   * @param {number} shark
   * @param {number} time
   */
  present(shark, time) {
    return time < (this.fates.get(shark)?.time ?? Infinity);
  }

  /**
   * @param {number} shark
   * @param {number} time
   */
  cell(shark, time) {
    return this.scene.cells[shark * (this.last + 1) + time];
  }

  /**
   * @param {number} shark
   * @param {number} time
   */
  facing(shark, time) {
    return this.scene.facing[shark * (this.last + 1) + time];
  }

  /**
   * What a shark sees in each direction, in its order of preference, and the rank that it takes (-1 to stay).
   * @param {number} shark
   * @param {number} time
   */
  choice(shark, time) {
    const { priorities, sights, taken, directions, side } = this.scene;
    const index = shark * (this.last + 1) + time;
    const start = (shark * 4 + this.facing(shark, time)) * 4;
    const options = [...priorities.subarray(start, start + 4)].map((direction, rank) => {
      const { row, column } = directions[direction];
      return {
        direction,
        sight: sights[index * 4 + rank],
        cell: this.cell(shark, time) + row * side + column,
      };
    });
    return { options, taken: taken[index] };
  }
}

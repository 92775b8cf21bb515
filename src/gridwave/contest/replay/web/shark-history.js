// Look things up in the record of a swarm. Nothing is simulated here.

export class SharkHistory {
  #applied = -1; // the time up to which the changes of scent have been applied

  /** @param {SwarmScene} scene */
  constructor(scene) {
    this.scene = scene;
    this.last = scene.alive.length - 1;
    this.owners = new Int32Array(scene.side ** 2);
    this.goneAt = new Float64Array(scene.side ** 2);
    /** For each shark that leaves: when, and who takes its cell. */
    this.fates = new Map(scene.departures.map(([time, loser, winner]) => [loser, { time, winner }]));
  }

  /**
   * Bring the scents to `time`.
   * @param {number} time
   */
  seek(time) {
    const { scent_starts, scent_cells, scent_owners, scent_left } = this.scene;
    if (time < this.#applied) {
      this.goneAt.fill(0);
      this.#applied = -1;
    }
    while (this.#applied < time) {
      const now = ++this.#applied;
      for (let change = scent_starts[now]; change < scent_starts[now + 1]; change++) {
        this.owners[scent_cells[change]] = scent_owners[change];
        this.goneAt[scent_cells[change]] = now + scent_left[change];
      }
    }
  }

  /**
   * How many seconds a cell's scent has left, which is 0 for a clean cell.
   * @param {number} cell
   */
  left(cell) {
    return Math.max(0, this.goneAt[cell] - this.#applied);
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

// What Python sends, and what the player asks of a view. The scenes mirror problems/scenes.py.

type Numbers = Int8Array | Int16Array | Int32Array;
type Pen = CanvasRenderingContext2D;
type Point = [number, number];
/** New values for keys of the address. Null removes a key. */
type Changes = Record<string, string | number | number[] | null>;

interface Page {
  rules: string;
  mismatch: Mismatch | null;
  scene: WaveScene | StackScene | SwarmScene | BoardsScene;
}

interface Mismatch {
  program: string;
  /** Empty if the header already shows it as an answer. */
  output: string;
  errors: string;
  /** The line of `errors` that names the crash. */
  cause: string;
  notes: string[];
  last_printed: number | null;
  cell_note: string;
  note: string;
  step: number | null;
  cell: number[] | null;
  part: string;
  model: string;
}

interface WaveScene {
  kind: "tomato" | "cheese";
  shape: number[];
  axes: string[];
  filled: Numbers;
  times: Numbers;
  parents: Numbers | null;
  changed: Numbers;
  remaining: Numbers;
}

interface StackScene {
  kind: "maze";
  side: number;
  plates: Numbers;
  order: number[];
  turns: number[];
  maze: Numbers;
  path: [number, number, number][];
  reason: string;
  blamed: number[];
}

interface SwarmScene {
  kind: "shark";
  side: number;
  count: number;
  /** In digits, since it may be more than a number holds exactly. */
  life: string;
  directions: { name: string; row: number; column: number }[];
  priorities: Numbers;
  cells: Numbers;
  facing: Numbers;
  sights: Numbers;
  taken: Numbers;
  alive: Numbers;
  departures: [number, number, number][];
  scent_starts: Numbers;
  scent_cells: Numbers;
  scent_owners: Numbers;
}

/** Any printed boards, as replay/boards.py packs them. */
interface BoardsScene {
  kind: "boards";
  /** The number of the step at each time. */
  numbers: Numbers;
  /** 1, or 2 for the right run and a program's. */
  runs: number;
  /** `shape` holds all of a part's boards. The main part has no name. */
  parts: { name: string; shape: number[] }[];
  words: string[];
  /** By part, run and time: the index of a board, or -1. */
  table: Numbers;
  /** The rows of each board, the cells of each row, and the word of each cell. */
  heights: Numbers;
  widths: Numbers;
  cells: Numbers;
  input: string;
  answer: string;
}

/** A line of the legend. `paint` draws its sample in a square of side 1 around the origin. */
interface Key {
  label: string;
  paint(pen: Pen): void;
}

/** One value for each time from 0, so it also says how long the replay is. */
interface Chart {
  title: string;
  values: ArrayLike<number>;
  marks: number[];
}

interface View {
  /** What a time is called, with the field {time}. */
  moment: string;
  /** The number that each time goes by, if it is not the time itself. */
  numbers?: Numbers;
  /** Whether `draw` uses its phase. */
  glides: boolean;
  stage: HTMLElement;
  panel: HTMLElement[];
  legend: Key[];
  chart: Chart;
  narrate(time: number): string;
  /** Show `time`. A `phase` below 1 is part of the way there from the time before. */
  draw(time: number, phase: number): void;
  /** What brings a cell into view. */
  reveal?(cell: number[]): Changes;
  /** What keeps the story in view as the player goes to `time`. */
  follow?(time: number): Changes;
}

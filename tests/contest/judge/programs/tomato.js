// Misses a tomato that never ripens.
const [columns, rows, ...box] = require("fs").readFileSync("/dev/stdin", "utf8").trim().split(/\s+/).map(Number);
let front = [...box.keys()].filter((cell) => box[cell] === 1);
let days = 0;
for (;;) {
  const next = [];
  for (const cell of front) {
    const [row, column] = [Math.floor(cell / columns), cell % columns];
    for (const [y, x] of [[row - 1, column], [row + 1, column], [row, column - 1], [row, column + 1]]) {
      if (y < 0 || y >= rows || x < 0 || x >= columns || box[y * columns + x] !== 0) continue;
      box[y * columns + x] = 1;
      next.push(y * columns + x);
    }
  }
  if (next.length === 0) break;
  front = next;
  days += 1;
}
console.log(days);

// Moves typed as in the console: "3,4" digs, "f 3,4" flags and "c 3,4" chords, counting from 1.

const MOVE = /^([a-z]*)[\s,:(]*([+-]?\d+)(?:\s*[,;]\s*|\s+)([+-]?\d+)[\s)]*([a-z]*)$/;
const ACTIONS = ["dig", "flag", "chord"];

export function parseMove(text, { rows, cols }) {
  const [, before, row, col, after] = MOVE.exec(text.normalize("NFKC").trim().toLowerCase()) ?? [];
  const action = ACTIONS.find((name) => name.startsWith(before + after));
  if (!action) throw new Error("Type a row and a column: 3,4 to dig, f 3,4 to flag, c 3,4 to chord.");
  if (row < 1 || row > rows) throw new Error(`The row must be from 1 to ${rows}.`);
  if (col < 1 || col > cols) throw new Error(`The column must be from 1 to ${cols}.`);
  return { action, row: row - 1, col: col - 1 };
}

// Moves typed as in the console: "3,4" digs, "f 3,4" flags and "c 3,4" chords, counting from 1.

const MOVE = /^(d|dig|f|flag|c|chord)?[\s,]*\(?\s*(\d+)\s*[\s,;]\s*(\d+)\s*\)?$/;
const ACTIONS = { d: "dig", f: "flag", c: "chord" };

export function parseMove(text, { rows, cols }) {
  const match = MOVE.exec(text.normalize("NFKC").trim().toLowerCase());
  if (!match) throw new Error("Type a row and a column: 3,4 to dig, f 3,4 to flag, c 3,4 to chord.");
  const [, word = "d", row, col] = match;
  if (row < 1 || row > rows) throw new Error(`The row must be from 1 to ${rows}.`);
  if (col < 1 || col > cols) throw new Error(`The column must be from 1 to ${cols}.`);
  return { action: ACTIONS[word[0]], row: row - 1, col: col - 1 };
}

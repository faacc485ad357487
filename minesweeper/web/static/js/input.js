// Turns the mouse, touch, the keyboard and typing into moves on the board.

import { board } from "./board.js";
import { listenToMouse } from "./mouse.js";
import { $, shortcuts, stored } from "./page.js";
import { listenToTouch } from "./touch.js";

const MOVE = /^([a-z]*)[\s,:(]*([+-]?\d+)(?:\s*[,;]\s*|\s+)([+-]?\d+)[\s)]*([a-z]*)$/;
const ACTIONS = ["dig", "flag", "chord"];

/** As in the console: "3,4" digs, "f 3,4" flags and "c 3,4" chords, counting from 1. */
export function parseMove(text, { rows, cols }) {
  const [, before, row, col, after] = MOVE.exec(text.normalize("NFKC").trim().toLowerCase()) ?? [];
  const action = ACTIONS.find((name) => name.startsWith(before + after));
  if (!action) throw new Error("Type a row and a column: 3,4 to dig, f 3,4 to flag, c 3,4 to chord.");
  if (row < 1 || row > rows) throw new Error(`The row must be from 1 to ${rows}.`);
  if (col < 1 || col > cols) throw new Error(`The column must be from 1 to ${cols}.`);
  return { action, row: row - 1, col: col - 1 };
}

/** Calls `play(move)`. One with `or_chord` is a chord if its cell is open by its turn, which may not be drawn yet. */
export function listenToPlayer(play) {
  const flagsAt = stored("flag mode", "sessionStorage"); // an address, so that a new board begins with digs
  const address = location.pathname + location.search;
  let flagMode = flagsAt.get() === address;
  $("flag-mode").setAttribute("aria-pressed", flagMode);
  $("flag-mode").onclick = () => {
    $("flag-mode").setAttribute("aria-pressed", (flagMode = !flagMode));
    flagsAt.set(flagMode ? address : null);
  };

  const gestures = {
    activate: (cell) => play({ action: flagMode ? "flag" : "dig", ...board.place(cell), or_chord: true }),
    hold: (cell) => play({ action: "flag", ...board.place(cell), or_chord: true }),
    flag: (cell) => play({ action: "flag", ...board.place(cell) }),
    chord: (cell) => play({ action: "chord", ...board.place(cell) }),
  };
  listenToMouse(board, gestures);
  listenToTouch(board, gestures);

  board.grid.addEventListener("keydown", (event) => {
    const gesture = { " ": "activate", enter: "activate", f: "flag" }[event.key.toLowerCase()];
    if (!gesture || event.ctrlKey || event.metaKey || event.altKey) return;
    event.preventDefault();
    if (!event.repeat) gestures[gesture](board.cursor);
  });

  const toBoard = () => board.focus();
  shortcuts({ arrowup: toBoard, arrowdown: toBoard, arrowleft: toBoard, arrowright: toBoard });
}

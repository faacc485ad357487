// Turns the mouse, touch and the keyboard into moves on a board.

import { listenToMouse } from "./mouse.js";
import { $, shortcuts } from "./page.js";
import { listenToTouch } from "./touch.js";

/** Calls `play(action, cell)`. */
export function listenToPlayer(board, play) {
  let flagMode = false;
  $("flag-mode").onclick = () => $("flag-mode").setAttribute("aria-pressed", (flagMode = !flagMode));

  const gestures = {
    activate: (cell) => play(board.isOpen(cell) ? "chord" : flagMode ? "flag" : "dig", cell),
    flag: (cell) => play("flag", cell),
    chord: (cell) => play("chord", cell),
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

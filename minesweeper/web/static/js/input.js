// Turns the mouse, touch and the keyboard into moves on a board.

import { listenToMouse } from "./mouse.js";
import { $, shortcuts, stored } from "./page.js";
import { listenToTouch } from "./touch.js";

/** Calls `play(move)`. One with `or_chord` is a chord if its cell is open by its turn, which may not be drawn yet. */
export function listenToPlayer(board, play) {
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

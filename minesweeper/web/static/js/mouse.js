// The window's mouse conventions: left acts on release, right flags on press, and both buttons
// or the middle one chord on the first release. Releasing off the board cancels.

const [LEFT, MIDDLE, RIGHT] = [0, 1, 2]; // in event.button
const [LEFT_HELD, RIGHT_HELD] = [1, 2]; // in event.buttons

export function listenToMouse(board, { activate, flag, chord }) {
  let gesture = null; // "activate" or "chord", while a release would do something
  let rightOn; // an open cell: that press is a click of its own only if no chord comes of it
  let justReleased = false;

  function showPressed(cell) {
    if (!gesture || cell === undefined) board.press([]);
    else board.press(gesture === "chord" || board.isOpen(cell) ? board.block(cell) : [cell]);
  }

  function cancel() {
    gesture = null;
    rightOn = undefined;
    showPressed();
  }

  board.grid.addEventListener("mousedown", (event) => {
    const { button, buttons } = event;
    const cell = board.cellAt(event.target);
    if (button > RIGHT) return;
    if (button === MIDDLE) event.preventDefault(); // no scrolling by the middle button
    if (button === MIDDLE || (buttons & LEFT_HELD && buttons & RIGHT_HELD)) gesture = "chord";
    else if (button === LEFT && !event.ctrlKey) gesture ??= "activate";
    else if (cell !== undefined && board.isOpen(cell)) rightOn = cell;
    else if (cell !== undefined) flag(cell);
    showPressed(cell);
  });

  addEventListener("mousemove", (event) => gesture && showPressed(board.cellAt(event.target)));

  addEventListener("mouseup", (event) => {
    justReleased = true;
    setTimeout(() => (justReleased = false));
    if (event.button > RIGHT) return;
    const [act, cell] = [{ activate, chord }[gesture], board.cellAt(event.target)];
    if (!gesture && rightOn !== undefined) flag(rightOn);
    cancel();
    if (cell !== undefined) act?.(cell);
  });

  // Screen readers and voice control send a click with no mouse behind it.
  board.grid.addEventListener("click", (event) => {
    const cell = board.cellAt(event.target);
    if (!justReleased && cell !== undefined) activate(cell);
  });

  board.grid.addEventListener("contextmenu", (event) => event.preventDefault());
  addEventListener("blur", cancel);
}

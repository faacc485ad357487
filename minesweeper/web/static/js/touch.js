// A tap acts, and a long press flags or chords. Both wait until the finger lifts, because until then
// the touch may yet become a drag or a pinch, which is left to the browser.

const LONG_PRESS_MS = 230;
const SLACK_PX = 10;
const SETTLE_MS = 100; // a board that moved so lately is still gliding

export function listenToTouch(board, { activate, flag, chord }) {
  let press = null;
  let settling = null;

  function forget() {
    clearTimeout(press?.timer);
    press = null;
    board.press([]);
  }

  function showHeld() {
    if (board.isOpen(press.cell)) board.press(board.block(press.cell));
    else board.press([press.cell], "flag");
    navigator.vibrate?.(15);
  }

  // Measured on the screen: a page that is panned follows the finger.
  const strayed = ({ screenX, screenY }) => Math.hypot(screenX - press.x, screenY - press.y) > SLACK_PX;

  function boardMoved() {
    forget();
    clearTimeout(settling);
    settling = setTimeout(() => (settling = null), SETTLE_MS);
  }

  function start({ touches, target, timeStamp, cancelable }) {
    const cell = board.cellAt(target);
    const stopsGlide = !cancelable || settling;
    if (stopsGlide || touches.length > 1 || cell === undefined) return;
    const { screenX: x, screenY: y } = touches[0];
    press = { cell, x, y, since: timeStamp, timer: setTimeout(showHeld, LONG_PRESS_MS) };
    board.press([cell]);
  }

  function end(event) {
    if (!event.cancelable) return; // the browser took it for a scroll
    event.preventDefault(); // or the browser would repeat it as a mouse click
    if (!press || strayed(event.changedTouches[0])) return;
    if (event.timeStamp - press.since < LONG_PRESS_MS) activate(press.cell);
    else (board.isOpen(press.cell) ? chord : flag)(press.cell);
  }

  function fingersChanged({ touches }) {
    forget();
    board.touched = [...touches].some(({ target }) => board.grid.contains(target));
  }

  // On the window, because a pinch's second finger may land off the board.
  addEventListener("touchstart", fingersChanged, { capture: true });
  addEventListener("touchend", fingersChanged);
  addEventListener("touchcancel", fingersChanged);
  addEventListener("touchmove", ({ touches }) => press && strayed(touches[0]) && forget());
  addEventListener("scroll", ({ target }) => target.contains(board.grid) && boardMoved(), { capture: true });
  visualViewport.addEventListener("scroll", boardMoved);
  board.grid.addEventListener("touchstart", start, { passive: false }); // a passive one is never cancelable
  board.grid.addEventListener("touchend", end);
}

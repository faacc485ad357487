// A tap acts, and a long press flags or chords. Both wait until the finger lifts, because until then
// the touch may yet become a drag or a pinch, which is left to the browser.

const LONG_PRESS_MS = 230;
const SLACK_PX = 10;
const SETTLE_MS = 350; // so soon after the board moved, a touch was meant to stop it, even if its edge already has

export function listenToTouch(board, { activate, hold }) {
  const presses = new Map(); // of each finger, as one thumb may land before the other lifts
  let settling = null;

  function showPresses() {
    const onBoard = [...presses.values()].filter(({ cell }) => cell !== undefined);
    const held = onBoard.find((press) => press.held);
    if (!held) board.press(onBoard.map(({ cell }) => cell));
    else if (board.isOpen(held.cell)) board.press(board.block(held.cell));
    else board.press([held.cell], "flag");
  }

  function forgetAll() {
    presses.clear();
    showPresses();
  }

  function becomeHeld(press) {
    const down = [...presses.values()];
    if (!down.includes(press)) return;
    if (down.some(({ held }) => held)) return forgetAll(); // two fingers at rest are about to pinch
    press.held = true;
    showPresses();
    if (press.cell !== undefined) navigator.vibrate?.(15);
  }

  // Measured on the screen: a page that is panned follows the finger.
  function strayed({ identifier, screenX, screenY }) {
    const press = presses.get(identifier);
    return press && Math.hypot(screenX - press.x, screenY - press.y) > SLACK_PX;
  }

  function boardMoved() {
    forgetAll();
    clearTimeout(settling);
    settling = setTimeout(() => (settling = null), SETTLE_MS);
  }

  function start({ changedTouches, timeStamp, cancelable }) {
    if (!cancelable || settling) return; // it stops a glide
    for (const { identifier, target, screenX: x, screenY: y } of changedTouches) {
      const press = { cell: board.cellAt(target), x, y, since: timeStamp };
      presses.set(identifier, press);
      setTimeout(becomeHeld, LONG_PRESS_MS, press);
    }
  }

  function end(event) {
    if (!event.cancelable || [...event.changedTouches].some(strayed)) forgetAll(); // a scroll or a pinch
    // Or the browser would repeat it as a mouse click.
    if (event.cancelable && board.grid.contains(event.target)) event.preventDefault();
    for (const { identifier } of event.changedTouches) {
      const { cell, since } = presses.get(identifier) ?? {};
      presses.delete(identifier);
      if (cell !== undefined) (event.timeStamp - since < LONG_PRESS_MS ? activate : hold)(cell);
    }
  }

  // On the window, because a pinch's second finger may land off the board.
  for (const [type, act] of Object.entries({ touchstart: start, touchend: end, touchcancel: forgetAll })) {
    const listener = (event) => {
      board.touched = [...event.touches].some(({ target }) => board.grid.contains(target));
      act(event);
      showPresses();
    };
    addEventListener(type, listener, { passive: false }); // a passive one is never cancelable
  }
  addEventListener("touchmove", ({ touches }) => [...touches].some(strayed) && forgetAll());
  addEventListener("scroll", ({ target }) => target.contains(board.grid) && boardMoved(), { capture: true });
  visualViewport.addEventListener("scroll", boardMoved);
}

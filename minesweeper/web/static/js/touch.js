// A tap acts and a long press flags. A drag or a pinch is left to the browser, to scroll or zoom.

const LONG_PRESS_MS = 230;
const SLACK_PX = 10;

export function listenToTouch(board, { activate, flag }) {
  let press = null;

  function forget() {
    clearTimeout(press?.timer);
    press = null;
    board.press([]);
  }

  function hold() {
    const { cell } = press;
    forget();
    if (board.isOpen(cell)) return;
    flag(cell);
    navigator.vibrate?.(15);
  }

  // On the window, because a pinch's second finger may land off the board.
  addEventListener("touchstart", ({ touches, target, timeStamp }) => {
    forget();
    const cell = board.cellAt(target);
    if (touches.length > 1 || cell === undefined) return;
    const { clientX: x, clientY: y } = touches[0];
    press = { cell, x, y, since: timeStamp, timer: setTimeout(hold, LONG_PRESS_MS) };
    board.press([cell]);
  });

  addEventListener("touchmove", ({ touches: [{ clientX, clientY }] }) => {
    if (press && Math.hypot(clientX - press.x, clientY - press.y) > SLACK_PX) forget();
  });

  addEventListener("touchcancel", forget);

  board.grid.addEventListener("touchend", (event) => {
    if (!event.cancelable) return forget(); // this touch only stopped a scroll
    event.preventDefault(); // or the browser would repeat it as a mouse click
    if (!press) return;
    if (event.timeStamp - press.since >= LONG_PRESS_MS) return hold(); // the timer is late
    const { cell } = press;
    forget();
    activate(cell);
  });
}

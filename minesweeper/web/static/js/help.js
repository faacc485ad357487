// The hint, which stays up until its step is done, and the odds. `queue` is the page's MoveQueue.

import { post } from "./api.js";
import { board, game } from "./board.js";
import { $, announce } from "./page.js";
import * as pager from "./pager.js";

let step = null;
let askedAt = null;
let turn = Promise.resolve();
let position = 0; // rises with every change, so that an answer about an old position is dropped
let overlay = false;

const toDo = (cell) => step?.to_do[board.face(cell)] ?? [];

/** Either kind of help changes the game's ranking. */
async function take(kind) {
  const reply = await post(`/games/${game.id}/${kind}`);
  $("note").textContent = reply.ranking;
  return reply;
}

/** Quick presses are answered in order, each once the server has every move. */
function inTurn(queue, act) {
  const done = turn.then(() => queue.flush()).then(act);
  turn = done.catch(() => {});
  return done;
}

/** The next page. After the last, a new hint if the board has changed. */
export const nextHint = (queue) =>
  inTurn(queue, async () => {
    const asked = position;
    if (step && (pager.hasNext() || asked === askedAt)) return pager.turn(1);
    const hint = await take("hint");
    if (asked !== position) return;
    [step, askedAt] = [hint.step, asked];
    pager.open(step.pages, { last: { name: "Do it", act: () => doStep(queue) } });
  });

/** One cell at a time, because a dig may open the others. */
export const doStep = (queue) =>
  inTurn(queue, async () => {
    for (const cell of step?.cells ?? []) {
      for (const action of toDo(cell)) queue.push({ action, ...board.place(cell) });
      await queue.flush();
    }
  });

export async function toggleOverlay(queue) {
  setOverlay(!overlay);
  await queue.flush();
  const best = (await refreshOverlay()) ?? [];
  if (!best.some(board.sight.sees)) board.bringIntoView(best);
  announce(overlay ? "Each hidden cell now gives its risk." : "Risks are off.");
}

export function setOverlay(on) {
  overlay = on;
  $("odds").setAttribute("aria-pressed", on);
  $("odds-card").hidden = !on;
  board.showRisks();
}

/** Returns the cells that it rings. */
export async function refreshOverlay() {
  if (!overlay) return;
  const asked = position;
  const odds = await take("odds").catch((error) => {
    if (asked !== position) return;
    setOverlay(false);
    throw error;
  });
  if (!overlay || asked !== position) return;
  board.showRisks(odds);
  $("odds-note").textContent = odds.note;
  return odds.best;
}

/** The board already shows what this move did to these cells. */
export function moved(action, cells) {
  position++;
  const guessed = step?.action === "guess" && action !== "flag";
  if (guessed || !step?.cells.some((cell) => toDo(cell).length)) closeHint();
  else pager.forget(new Set(cells));
}

export function closeHint() {
  position++;
  step = null;
  pager.close();
}

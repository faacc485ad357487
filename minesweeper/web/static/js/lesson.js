// One board of a lesson. The server keeps nothing, so each request carries the moves so far.

import { Unreachable, post } from "./api.js";
import { Board } from "./board.js";
import { notify } from "./hud.js";
import { listenToPlayer } from "./input.js";
import { finishLesson } from "./lessons.js";
import { $, announce, shortcuts } from "./page.js";
import { Pager } from "./pager.js";
import { sleep } from "./queue.js";

const TOO_MANY = 429;
const WAIT_MS = 1000;

const { name, isLast, onward, ...which } = JSON.parse($("lesson").textContent);
let shown = JSON.parse($("game").textContent);
const board = new Board($("board"), shown);
const pager = new Pager(board);
const made = []; // the moves that changed the board
const waiting = [];
let turn = Promise.resolve();

function show(reply, { quiet = false } = {}) {
  shown = reply;
  board.show(reply.faces);
  board.grid.classList.toggle("playable", !reply.solved);
  $("mines-left").textContent = reply.mines_left;
  $("hint").ariaDisabled = $("flag-mode").ariaDisabled = reply.solved;
  if (!reply.solved) return pager.open(reply.pages, { tone: reply.mood, quiet });
  if (isLast) finishLesson(name);
  const pages = isLast ? reply.pages.map((page) => ({ ...page, title: "Lesson done" })) : reply.pages;
  pager.open(pages, { tone: reply.mood, last: { name: onward.name, act: () => location.assign(onward.address) } });
  $("page-next").focus({ preventScroll: true });
}

/** Asking again is harmless, so it goes on until there is an answer. */
async function ask(body) {
  for (;;) {
    try {
      return await post(`/lessons/${name}`, { ...which, ...body });
    } catch (error) {
      if (!(error instanceof Unreachable || error.status === TOO_MANY)) throw error;
      notify("Waiting for the server. Your moves are kept.");
      await sleep(WAIT_MS);
    }
  }
}

/** Quick clicks are answered one at a time, in order. */
function inTurn(act) {
  turn = turn.then(() => shown.solved || act()).catch((error) => notify(`${error.message}. Reload to start again.`));
  return turn;
}

async function play(action, cell) {
  const move = { action, ...board.place(cell) };
  waiting.push(move);
  board.showPending(waiting);
  await inTurn(async () => {
    const reply = await ask({ moves: [...made, move] });
    if (reply.changed) made.push(move);
    const goesOn = reply.mood === "task";
    show(reply, { quiet: goesOn });
    if (goesOn) announce(`${board.label(cell)}. ${reply.changed ? "" : "Nothing changed."}`);
  });
  waiting.shift();
  board.showPending(waiting);
}

const hint = () =>
  inTurn(async () => (shown.mood === "hint" ? pager.turn(1) : show(await ask({ moves: made, hint: true }))));

listenToPlayer(board, play);
$("hint").onclick = hint;
shortcuts({ h: hint });
show(shown);

// One board of a lesson. The server keeps nothing, so each request carries the moves so far.

import { post } from "./api.js";
import { board, game } from "./board.js";
import { listenToPlayer } from "./input.js";
import { keepSolved, lessonsDone, nextBoard } from "./lessons.js";
import { $, announce, commands, notify, showDelay } from "./page.js";
import * as pager from "./pager.js";

const WAIT_MS = 1000;

const { name, boards, after, touchWords, ...which } = JSON.parse($("lesson").textContent);
const goToBoard = (number) => location.replace(`?board=${number % boards}&seed=${which.seed}`);
if (!new URLSearchParams(location.search).has("board") && nextBoard(name) > 0) goToBoard(nextBoard(name));

let shown = game;
const made = []; // the moves that changed the board
const waiting = [];
let turn = Promise.resolve();

/** The server's words are for a mouse. */
function forDevice(page) {
  if (!matchMedia("(pointer: coarse)").matches) return page;
  const reword = (text) => text.replace?.(/[\w-]+/g, (word) => new Map(touchWords).get(word) ?? word) ?? text;
  return { ...page, words: page.words.map(reword), spoken: reword(page.spoken) };
}

function show(reply, { quiet = false } = {}) {
  shown = reply;
  board.show(reply.faces);
  board.grid.classList.toggle("playable", !reply.solved);
  $("mines-left").textContent = reply.mines_left;
  $("hint").ariaDisabled = $("flag-mode").ariaDisabled = reply.solved;
  const pages = reply.pages.map(forDevice);
  if (!reply.solved) return pager.open(pages, { tone: reply.mood, quiet });
  keepSolved(name, which.board, boards);
  const isLast = which.board + 1 === boards;
  let last = { name: "Next board", act: () => goToBoard(isLast ? nextBoard(name) : which.board + 1) };
  if (isLast && lessonsDone().includes(name)) {
    last = { name: after.name, act: () => location.assign(after.address) };
    pages[0].title = "Lesson done";
  }
  pager.open(pages, { tone: reply.mood, last });
  $("page-next").focus({ preventScroll: true });
}

/** Asking again is harmless, so it goes on until there is an answer. */
async function ask(body) {
  for (;;) {
    try {
      const reply = await post(`/lessons/${name}`, { ...which, ...body });
      showDelay(null);
      return reply;
    } catch (error) {
      showDelay(error.isTemporary ? error : null);
      if (!error.isTemporary) throw error;
      await new Promise((wake) => setTimeout(wake, WAIT_MS));
    }
  }
}

/** Quick clicks are answered one at a time, in order. */
function inTurn(act) {
  turn = turn.then(() => shown.solved || act()).catch((error) => notify(`${error.message}. Reload to start again.`));
  return turn;
}

async function play({ or_chord, ...move }) {
  const cell = board.index(move);
  waiting.push(move);
  board.showPending(waiting);
  await inTurn(async () => {
    if (or_chord && board.isOpen(cell)) move.action = "chord";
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

listenToPlayer(play);
commands({ hint: [hint, "h"] });
show(shown);

// The play page: turns input into moves, and draws the server's replies.

import { named, openGame } from "./api.js";
import { board, game, showHud } from "./board.js";
import { showEnding } from "./ending.js";
import * as help from "./help.js";
import { listenToPlayer, parseMove } from "./input.js";
import { $, announce, commands, notify, plural, reporting, shortcuts, showDelay } from "./page.js";
import * as pager from "./pager.js";
import { MoveQueue } from "./queue.js";

const queue = new MoveQueue(game, {
  answered,
  delayed: showDelay,
  refused: (error) => notify(error.message),
  waiting: (moves) => board.showPending(moves),
  settled: reporting(help.refreshOverlay),
});

// What the server says

function answered(reply, move) {
  const changed = Object.keys(reply.faces).map(Number).filter((cell) => reply.faces[cell] !== board.face(cell));
  board.update(reply.faces);
  const opened = changed.filter(board.isOpen).length;
  if (reply.game_over) help.closeHint();
  else if (changed.length) help.moved(opened ? "dig" : "flag", changed);
  if (move) {
    const cell = board.index(move);
    let outcome = changed.length ? "" : "Nothing changed.";
    if (opened > (changed.includes(cell) ? 1 : 0)) outcome = `${plural(opened, "cell")} opened.`;
    else if (move.action === "flag" && !board.isOpen(cell)) outcome = `${plural(reply.mines_left, "mine")} left.`;
    announce(`${board.label(cell)}. ${outcome}`);
  }
  Object.assign(game, reply);
  showProgress();
}

function showProgress() {
  showHud(game);
  $("note").textContent = game.ranking;
  board.grid.classList.toggle("playable", !game.game_over);
  if (game.status !== "ready") $("continue").replaceChildren();
  if (!game.game_over) return;
  help.setOverlay(false);
  showEnding();
}

// What the player does

const play = (move) => game.game_over || queue.push(move);
listenToPlayer(play);

$("typed").onsubmit = (event) => {
  event.preventDefault();
  try {
    const move = parseMove($("move").value, game);
    play(move);
    board.bringIntoView([board.index(move)]);
    $("move").value = $("move-problem").textContent = "";
  } catch (error) {
    $("move-problem").textContent = error.message;
  }
};

const start = ({ rows, cols, mines }, variant = game.variant) =>
  openGame("/games", named({ rows, cols, mines, ...variant }));

function replay(moves) {
  if (!game.game_over) return notify("A board can be played again once its game is over.");
  const { start, pages } = game.ending;
  if (moves === 0) return openGame(`/games/${game.id}/retry`, { moves }, `start-${start}`);
  const [fatal] = pages[0].marks.find(([, mark]) => mark === "dug") ?? [];
  return openGame(`/games/${game.id}/retry`, {}, fatal);
}

commands({
  "new-game": [() => start(game), "f2"],
  "next-game": [() => start(game)],
  "without-guessing": [() => start(game, { no_guess: true })],
  again: [() => replay(0), "f3"],
  retry: [() => game.status === "lost" && replay(), "r"],
  hint: [() => (game.game_over ? pager.turn(1) : help.nextHint(queue)), "h"],
  "page-close": [help.closeHint],
  odds: [() => help.toggleOverlay(queue), "o"],
  "zoom-in": [() => board.zoom(1)],
  "zoom-out": [() => board.zoom(-1)],
});

const presets = JSON.parse($("presets").textContent);
shortcuts({
  d: reporting(() => help.doStep(queue)),
  v: () => game.game_over && location.assign(`/games/${game.id}/review`),
  b: () => location.assign("/"),
  escape: () => game.game_over || (help.closeHint(), help.setOverlay(false)),
  ...Object.fromEntries(presets.map((preset, n) => [n + 1, reporting(() => start(preset))])),
});

document.addEventListener("visibilitychange", () => {
  if (!document.hidden && !game.game_over) queue.send();
});

/** The address may name a cell: where this board was begun, or the move to try again. */
function pointOutCell() {
  const [, isStart, number] = location.hash.match(/^#(start-)?(\d+)$/) ?? [];
  const cell = Number(number);
  if (!(cell < game.rows * game.cols)) return;
  if (!isStart) {
    const text = "You are back just before your move on the ringed cell. What would you do now?";
    pager.open([pager.plainPage("Another try", text, [[cell, "dug"]])]);
    history.replaceState(null, "", location.pathname);
  } else if (game.status === "ready") {
    pager.open([pager.plainPage("Start at the tick", "That is where this board was begun.", [[cell, "safe"]])]);
    board.focus({ preventScroll: true }, cell);
  }
}

if (game.cells.length) {
  const mean = (axis) => Math.round(game.cells.reduce((sum, cell) => sum + cell[axis], 0) / game.cells.length);
  board.bringIntoView(board.block(board.index({ row: mean("row"), col: mean("col") })));
}
board.show(game.faces);
showProgress();
if (!game.game_over) pointOutCell();
// A finger needs no cursor.
if (game.status === "ready" && !matchMedia("(pointer: coarse)").matches) board.focus({ preventScroll: true });
if (queue.moves.length) queue.send();

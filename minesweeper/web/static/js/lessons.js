// The lessons that this browser has finished, and how far it has come in the others.

import { storedList } from "./page.js";

const saved = storedList("lessons", 1, (name) => typeof name === "string");
const begun = storedList("lessons begun", 1, (lesson) => Number.isInteger(lesson?.solved));

export const lessonsDone = saved.get;
export const nextBoard = (name) => begun.get().find((lesson) => lesson.name === name)?.solved ?? 0;

/** A board counts only in its turn, since any of them can be opened by its address. */
export function keepSolved(name, board, boards) {
  if (board !== nextBoard(name)) return;
  begun.set([...begun.get().filter((lesson) => lesson.name !== name), { name, solved: (board + 1) % boards }]);
  if (board + 1 === boards) saved.set([...new Set([...saved.get(), name])]);
}

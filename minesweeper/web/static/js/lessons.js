// The lessons that this browser has finished, and how far it has come in the others.

import { $, element, storedList } from "./page.js";

const saved = storedList("lessons", 1, (name) => typeof name === "string");
const begun = storedList("lessons begun", 1, (it) => Number.isInteger(it?.solved));

export const lessonsDone = saved.get;
export const nextBoard = (name) => begun.get().find((it) => it.name === name)?.solved ?? 0;

/** A board counts only in its turn, since any of them can be opened by its address. */
export function keepSolved(name, board, boards) {
  if (board !== nextBoard(name)) return;
  begun.set([...begun.get().filter((it) => it.name !== name), { name, solved: (board + 1) % boards }]);
  if (board + 1 === boards) saved.set([...new Set([...saved.get(), name])]);
}

/** Tick the page's links to lessons, and offer the first that is not done. Returns how many are. */
export function showLessons() {
  const links = [...document.querySelectorAll("[data-lesson]")];
  const done = links.filter((link) => lessonsDone().includes(link.dataset.lesson));
  const next = links.find((link) => !done.includes(link));
  for (const link of links) link.ariaCurrent = link === next ? "step" : null;
  for (const link of done) {
    link.querySelector(".rank").replaceChildren(element("span", { class: "tick", role: "img", "aria-label": "Done:" }));
  }
  const offer = next && `${done.length ? "Continue" : "Start"}: ${next.querySelector("strong").textContent}`;
  Object.assign($("next-lesson"), { href: next?.href ?? "/", textContent: offer ?? "All done: play a real game" });
  return done.length;
}

// The lessons that this browser has finished.

import { $, element, storedList } from "./page.js";

const saved = storedList("lessons", 1, (name) => typeof name === "string");

export const lessonsDone = saved.get;
export const finishLesson = (name) => saved.set([...new Set([...saved.get(), name])]);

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

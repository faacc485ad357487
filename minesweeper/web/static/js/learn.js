// Ticks the page's links to lessons, counts them, and offers the first that is not done.

import { lessonsDone } from "./lessons.js";
import { $, element, whenShown } from "./page.js";

whenShown(() => {
  const links = [...document.querySelectorAll("[data-lesson]")];
  const done = links.filter((link) => lessonsDone().includes(link.dataset.lesson));
  const next = links.find((link) => !done.includes(link));
  for (const link of links) link.ariaCurrent = link === next ? "step" : null;
  for (const link of done) {
    link.querySelector(".rank").replaceChildren(element("span", { class: "tick", role: "img", "aria-label": "Done:" }));
  }
  const offer = next && `${done.length ? "Continue" : "Start"}: ${next.querySelector("strong").textContent}`;
  Object.assign($("next-lesson"), { href: next?.href ?? "/", textContent: offer ?? "All done: play a real game" });
  $("done")?.replaceChildren(done.length);
});

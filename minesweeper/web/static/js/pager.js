// The card that turns the pages of a hint, a verdict or a reviewed move, and draws each on the board.

import { board } from "./board.js";
import { $, announce, commands, element, shortcuts } from "./page.js";

let pages = [];
let at = 0;
let afterLast;

/** A page of our own, in the form of the server's. */
export const plainPage = (title, text, marks = []) => ({ title, words: [text], spoken: text, marks });
export const hasNext = () => at + 1 < pages.length;

const drawWord = (word) => (Array.isArray(word) ? element("b", { class: "badge", "data-shape": word[1] }, word[0]) : word);
const cellsOf = ({ area = [], marks }) => [...area, ...marks.map(([cell]) => cell)];

/** On the last page, `last` ({name, act}) takes the place of Next. */
export function open(shown, { last, tone = "", quiet = false } = {}) {
  [pages, at, afterLast] = [shown, 0, last];
  $("pager").hidden = false;
  $("pager").dataset.tone = tone;
  draw(quiet, pages.flatMap(cellsOf));
}

export function close() {
  if ($("pager").contains(document.activeElement)) board.focus({ preventScroll: true });
  pages = [];
  $("pager").hidden = true;
  $("pager").classList.remove("raised");
  board.draw();
}

export function turn(by) {
  if (!pages[at + by]) return;
  at += by;
  draw();
}

/** Take the marks off cells that have changed. The board stays where it is. */
export function forget(cells) {
  pages = pages.map((page) => ({
    ...page,
    marks: page.marks.filter(([cell]) => !cells.has(cell)),
    area: page.area?.filter((cell) => !cells.has(cell)),
  }));
  board.draw(pages[at]);
}

/** The card keeps clear of the cells `ahead` too: a first page may ask the player to find them. */
function draw(quiet, ahead = []) {
  const page = pages[at];
  const last = !hasNext() && afterLast;
  $("page-title").textContent = page.title;
  $("page-count").textContent = pages.length > 1 ? `${at + 1} of ${pages.length}` : "";
  $("page-words").replaceChildren(...page.words.map(drawWord));
  $("page-spoken").textContent = page.spoken;
  $("page-next").textContent = last ? last.name : "Next";
  // A disabled button would swallow the keys while it has the focus.
  $("page-back").setAttribute("aria-disabled", at === 0);
  $("page-next").setAttribute("aria-disabled", !hasNext() && !last);
  board.draw(page);
  board.sight.uncover(ahead);
  board.bringIntoView(cellsOf(page));
  if (quiet) return;
  if (!board.touched) $("pager").scrollIntoView({ block: "nearest" });
  announce(`${page.title}. ${page.spoken}`);
}

commands({
  "page-back": [() => turn(-1), ","],
  "page-next": [() => (hasNext() ? turn(1) : afterLast?.act())],
});
shortcuts({ ".": () => turn(1) });

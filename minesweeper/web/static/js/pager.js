// The card that turns the pages of a hint, a verdict or a reviewed move, and draws each on the board.

import { reporting } from "./hud.js";
import { $, announce, element, shortcuts } from "./page.js";

/** A page of our own, in the form of the server's. */
export const plainPage = (title, text, marks = []) => ({ title, words: [text], spoken: text, marks });

const drawWord = (word) => (Array.isArray(word) ? element("b", { class: "badge", "data-shape": word[1] }, word[0]) : word);
const cellsOf = ({ area = [], marks }) => [...area, ...marks.map(([cell]) => cell)];

export class Pager {
  #board;
  #pages = [];
  #at = 0;
  #last;

  constructor(board) {
    this.#board = board;
    $("page-back").onclick = () => this.turn(-1);
    $("page-next").onclick = reporting(() => (this.hasNext ? this.turn(1) : this.#last?.act()));
    shortcuts({ ",": () => this.turn(-1), ".": () => this.turn(1) });
  }

  get hasNext() {
    return this.#at + 1 < this.#pages.length;
  }

  /** On the last page, `last` ({name, act}) takes the place of Next. */
  open(pages, { last, tone = "", quiet = false } = {}) {
    [this.#pages, this.#at, this.#last] = [pages, 0, last];
    $("pager").hidden = false;
    $("pager").dataset.tone = tone;
    this.#draw(quiet, pages.flatMap(cellsOf));
  }

  close() {
    if ($("pager").contains(document.activeElement)) this.#board.focus({ preventScroll: true });
    this.#pages = [];
    $("pager").hidden = true;
    $("pager").classList.remove("raised");
    this.#board.draw();
  }

  turn(by) {
    if (!this.#pages[this.#at + by]) return;
    this.#at += by;
    this.#draw();
  }

  /** Take the marks off cells that have changed. The board stays where it is. */
  forget(cells) {
    this.#pages = this.#pages.map((page) => ({
      ...page,
      marks: page.marks.filter(([cell]) => !cells.has(cell)),
      area: page.area?.filter((cell) => !cells.has(cell)),
    }));
    this.#board.draw(this.#pages[this.#at]);
  }

  /** The card keeps clear of the cells `ahead` too: a first page may ask the player to find them. */
  #draw(quiet, ahead = []) {
    const [page, count] = [this.#pages[this.#at], this.#pages.length];
    const last = !this.hasNext && this.#last;
    $("page-title").textContent = page.title;
    $("page-count").textContent = count > 1 ? `${this.#at + 1} of ${count}` : "";
    $("page-words").replaceChildren(...page.words.map(drawWord));
    $("page-spoken").textContent = page.spoken;
    $("page-next").textContent = last ? last.name : "Next";
    // A disabled button would swallow the keys while it has the focus.
    $("page-back").setAttribute("aria-disabled", this.#at === 0);
    $("page-next").setAttribute("aria-disabled", !this.hasNext && !last);
    this.#board.draw(page);
    this.#board.sight.uncover(ahead);
    this.#board.bringIntoView(cellsOf(page));
    if (quiet) return;
    if (!this.#board.touched) $("pager").scrollIntoView({ block: "nearest" });
    announce(`${page.title}. ${page.spoken}`);
  }
}

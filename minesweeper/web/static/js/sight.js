// Keeps the cells that a sentence speaks of in sight: it scrolls the board, moves a card that covers
// them, and points to those that still do not fit.

import { $ } from "./page.js";

const ARROW_INSET_PX = 22;

const within = (n, low, high) => Math.min(Math.max(n, low + ARROW_INSET_PX), high - ARROW_INSET_PX);
const middle = ({ left, right, top, bottom }) => ({ x: (left + right) / 2, y: (top + bottom) / 2 });
const overlap = (a, b) => a.left < b.right && b.left < a.right && a.top < b.bottom && b.top < a.bottom;

export class Sight {
  #grid;
  #tiles;
  #marked = [];

  constructor(grid, tiles) {
    [this.#grid, this.#tiles] = [grid, tiles];
    for (const type of ["scroll", "resize"]) addEventListener(type, () => this.pointTo(), { capture: true });
  }

  #box = (cell) => this.#tiles[cell].getBoundingClientRect();
  sees = (cell) => overlap(this.#box(cell), this.#view());

  /** If not all of the cells fit, the last wins. */
  show(cells) {
    const labels = [...this.#grid.querySelectorAll(".label")].map((label) => label.getBoundingClientRect());
    const [boxes, view] = [[...labels, ...cells.map(this.#box)], this.#view()];
    const shift = (start, end) => {
      let [low, high] = [Math.min(...boxes.map((box) => box[start])), Math.max(...boxes.map((box) => box[end]))];
      if (high - low > view[end] - view[start]) [low, high] = [boxes.at(-1)[start], boxes.at(-1)[end]];
      return low < view[start] - 1 || high > view[end] + 1 ? (low + high - view[start] - view[end]) / 2 : 0;
    };
    this.#grid.parentElement.scrollBy(shift("left", "right"), shift("top", "bottom"));
    this.uncover(cells);
    this.pointTo();
  }

  /** The part of the screen where cells can be seen. */
  #view() {
    const [scroller, ruler] = [this.#grid.parentElement, this.#grid.firstChild.offsetHeight];
    const [{ left, top }, card] = [scroller.getBoundingClientRect(), $("pager").getBoundingClientRect()];
    const view = { left: left + ruler, top: top + ruler, right: left + scroller.clientWidth, bottom: top + scroller.clientHeight };
    if (!overlap(view, card)) return view;
    return $("pager").classList.contains("raised") ? { ...view, top: card.bottom } : { ...view, bottom: card.top };
  }

  /** Move the card to the other end of the screen, if it hides fewer of these cells there. */
  uncover(cells) {
    const hidden = () => {
      const { top, bottom } = this.#view();
      return cells.map(this.#box).filter((box) => box.top < top - 1 || box.bottom > bottom + 1).length;
    };
    const before = hidden();
    if (!before) return;
    $("pager").classList.toggle("raised");
    if (hidden() >= before) $("pager").classList.toggle("raised");
  }

  /** Show an arrow at each edge beyond which one of these cells lies. A press on it goes there. */
  pointTo(cells = this.#marked) {
    if (!cells.length && !this.#marked.length) return; // measuring would lay out the board after every move
    this.#marked = cells;
    const view = this.#view();
    const places = cells.map((cell) => ({ cell, ...middle(this.#box(cell)) }));
    const beyond = [({ x }) => x < view.left, ({ y }) => y < view.top, ({ x }) => x > view.right, ({ y }) => y > view.bottom];
    document.querySelectorAll(".arrow").forEach((arrow, turns) => {
      const place = places.findLast(beyond[turns]);
      arrow.hidden = !place;
      if (!place) return;
      arrow.style.left = `${within(place.x, view.left, view.right)}px`;
      arrow.style.top = `${within(place.y, view.top, view.bottom)}px`;
      arrow.style.rotate = `${90 * turns}deg`;
      arrow.onclick = () => this.show([place.cell]);
    });
  }
}

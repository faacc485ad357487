// The page's one board, as a grid of named buttons under a mine counter and a clock. It knows no rules.

import { outline } from "./outline.js";
import { $, element, plural, shortcuts, stored } from "./page.js";
import { Sight } from "./sight.js";

const FACE_NAMES = {
  hidden: "hidden",
  flag: "flag",
  wrong_flag: "wrong flag",
  mine: "mine",
  blast: "exploded mine",
  0: "empty",
};
const MARK_NAMES = {
  clue: "clue",
  safe: "proven safe",
  guess: "best guess",
  mine: "proven mine",
  wrong_flag: "wrong flag",
  supposed_safe: "supposed safe",
  supposed_mine: "supposed mine",
  wasted: "wasted click",
  dug: "the move in question",
};
const LARGE = 2000; // cells
const COMPACT = 9; // cells a side: on a phone, better shrunk a little than scrolled
const ZOOMS = [0.5, 0.7, 0.85, 1, 1.25, 1.5, 2];

class Board {
  #tiles = [];
  #faces = [];
  #outline = element("div", { class: "outline", "aria-hidden": true });
  #indices = new Map(); // of each gridcell element
  #layers = {};
  #zoom = stored("zoom", "sessionStorage");

  constructor(grid, { rows, cols }) {
    Object.assign(this, { grid, rows, cols, cursor: 0, touched: false });
    const { style } = grid.closest(".game");
    style.setProperty("--rows", rows);
    style.setProperty("--cols", cols);
    grid.classList.toggle("large", rows * cols > LARGE);
    grid.classList.toggle("compact", Math.max(rows, cols) <= COMPACT);
    this.#build();
    this.sight = new Sight(grid, this.#tiles);
    this.#moveCursor(this.index({ row: rows >> 1, col: cols >> 1 }));
    this.zoom(0);
    grid.addEventListener("focusin", (event) => this.#moveCursor(this.cellAt(event.target)));
    grid.addEventListener("keydown", (event) => this.#steer(event));
    shortcuts({ "+": () => this.zoom(1), "=": () => this.zoom(1), "-": () => this.zoom(-1) });
  }

  index = ({ row, col }) => row * this.cols + col;
  place = (index) => ({ row: Math.floor(index / this.cols), col: index % this.cols });
  face = (index) => this.#faces[index] ?? "hidden";
  isOpen = (index) => /\d/.test(this.face(index));
  label = (index) => this.#tiles[index].getAttribute("aria-label");

  /** The cell that holds this element, if any does. */
  cellAt(target) {
    return this.#indices.get(target.closest?.("[role=gridcell]"));
  }

  /** The block of up to nine cells that a chord presses down. */
  block(index) {
    const { row, col } = this.place(index);
    const span = (middle, size) => [middle - 1, middle, middle + 1].filter((n) => n >= 0 && n < size);
    return span(row, this.rows).flatMap((r) => span(col, this.cols).map((c) => r * this.cols + c));
  }

  setFace(index, face) {
    if (this.face(index) === face) return;
    this.#faces[index] = face;
    this.#caption(index);
  }

  /** `faces` maps a cell's index to what it shows. */
  update(faces) {
    for (const [index, face] of Object.entries(faces)) this.setFace(Number(index), face);
  }

  /** Show these faces, and hide every other cell. */
  show(faces) {
    this.#tiles.forEach((_, index) => this.setFace(index, faces[index] ?? "hidden"));
  }

  /** Draw a page's marks, shapes and outline in place of the last one's. */
  draw(page = { marks: [] }) {
    this.#layer("mark", page.marks);
    this.#layer("shape", page.marks.flatMap(([cell, mark]) => (mark === "clue" ? [[cell, page.shapes[cell]]] : [])));
    this.#outline.replaceChildren(...(page.area?.length ? outline(this, page) : []));
    this.grid.classList.toggle("dims", Boolean(page.dims));
    this.sight.pointTo(page.marks.map(([cell]) => cell));
  }

  showRisks({ percents = [], best = [], common = [] } = {}) {
    this.#layer("odds", [...best.map((cell) => [cell, "best"]), ...common.map((cell) => [cell, "common"])]);
    this.#layer("risk", percents.entries());
  }

  showPending(moves) {
    this.#layer("pending", moves.map((move) => [this.index(move), move.action]));
  }

  press(indices, how = "") {
    this.#layer("pressed", indices.map((index) => [index, how]));
  }

  focus(options, cell = this.cursor) {
    this.#moveCursor(cell);
    this.#tiles[this.cursor].focus(options);
    this.sight.uncover([cell]);
  }

  /** Never while a finger is on the board. */
  bringIntoView(cells) {
    if (cells.length && !this.touched) this.sight.show(cells);
  }

  zoom(steps) {
    const now = ZOOMS.indexOf(this.#zoom.get() ?? 1);
    const zoom = ZOOMS[now + steps] ?? ZOOMS[now];
    this.#zoom.set(zoom);
    this.grid.closest(".game").style.setProperty("--zoom", zoom);
  }

  #build() {
    const numbered = (attributes, n) => element("span", { ...attributes, "data-number": n + 1 });
    const ruler = element("div", { class: "ruler", "aria-hidden": true });
    for (let col = 0; col < this.cols; col++) ruler.append(numbered({}, col));
    const lines = Array.from({ length: this.rows }, (_, row) => {
      const number = numbered({ class: "row-number", "aria-hidden": true }, row);
      const cells = Array.from({ length: this.cols }, () => this.#newCell());
      return element("div", { role: "row" }, number, ...cells);
    });
    this.grid.replaceChildren(ruler, ...lines, this.#outline);
  }

  #newCell() {
    const tile = element("button", { class: "tile", tabindex: -1, "data-face": "hidden" });
    const cell = element("div", { role: "gridcell" }, tile);
    const index = this.#tiles.push(tile) - 1;
    this.#indices.set(cell, index);
    this.#caption(index);
    return cell;
  }

  /** Set one data attribute on these cells, and take it off the cells that had it. */
  #layer(name, entries) {
    const [before, after] = [this.#layers[name] ?? new Map(), new Map(entries)];
    this.#layers[name] = after;
    for (const index of new Set([...before.keys(), ...after.keys()])) {
      if (before.get(index) === after.get(index)) continue;
      const { dataset } = this.#tiles[index];
      if (after.has(index)) dataset[name] = after.get(index);
      else delete dataset[name];
      this.#caption(index);
    }
  }

  /** Give a tile its look, its text and its spoken name. A mark overrides the face and the risk. */
  #caption(index) {
    const [tile, face] = [this.#tiles[index], this.face(index)];
    const { mark, odds } = tile.dataset;
    const risk = face === "hidden" ? tile.dataset.risk : undefined;
    const keepsFace = !mark || mark === "clue" || mark === "wasted" || (mark === "dug" && face === "blast");
    const drawn = keepsFace ? face : mark.endsWith("flag") ? mark : "hidden";
    if (tile.dataset.face !== drawn) tile.dataset.face = drawn;
    const { row, col } = this.place(index);
    const words = [FACE_NAMES[face] ?? `${plural(Number(face), "mine")} nearby`];
    if (risk) words.push(`${risk}% risk`);
    if (risk && odds === "best") words.push("best");
    if (MARK_NAMES[mark]) words.push(MARK_NAMES[mark]);
    const label = risk && !mark && odds !== "common" ? `${risk}%` : "";
    const text = mark === "guess" ? "?" : drawn > 0 ? drawn : label;
    if (tile.textContent !== text) tile.textContent = text;
    if (risk) tile.style.setProperty("--risk", risk);
    tile.setAttribute("aria-label", `Row ${row + 1}, column ${col + 1}: ${words.join(", ")}`);
  }

  #moveCursor(index = this.cursor) {
    this.#tiles[this.cursor].tabIndex = -1;
    this.#tiles[(this.cursor = index)].tabIndex = 0;
  }

  #steer(event) {
    const { row, col } = this.place(this.cursor);
    const target = {
      ArrowUp: [row - 1, col],
      ArrowDown: [row + 1, col],
      ArrowLeft: [row, col - 1],
      ArrowRight: [row, col + 1],
      PageUp: [row - 5, col],
      PageDown: [row + 5, col],
      Home: [event.ctrlKey ? 0 : row, 0],
      End: [event.ctrlKey ? this.rows : row, this.cols],
    }[event.key];
    if (!target || event.altKey || event.metaKey) return;
    event.preventDefault();
    const within = (n, size) => Math.min(Math.max(n, 0), size - 1);
    this.focus({}, within(target[0], this.rows) * this.cols + within(target[1], this.cols));
  }
}

export const game = JSON.parse($("game").textContent);
export const board = new Board($("board"), game);
let tick;

export function clockText(seconds) {
  const whole = Math.floor(seconds);
  const two = (n) => String(n).padStart(2, "0");
  const [hours, minutes] = [Math.floor(whole / 3600), Math.floor(whole / 60) % 60];
  return `${hours ? `${hours}:${two(minutes)}` : minutes}:${two(whole % 60)}`;
}

/** The server keeps the time. While a game runs, this only counts on from its last reading. */
export function showHud({ mines_left, seconds, status }) {
  $("mines-left").textContent = mines_left;
  const zero = Date.now() - 1000 * seconds;
  const draw = (elapsed) => {
    $("clock").textContent = clockText(elapsed / 1000);
    if (status === "playing") tick = setTimeout(() => draw(Date.now() - zero), 1000 - (elapsed % 1000));
  };
  clearTimeout(tick);
  draw(1000 * seconds);
}

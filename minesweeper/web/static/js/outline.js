// The line around the cells that a sentence speaks of together, and its label. Lengths are in cells.

import { element } from "./page.js";

const LETTER_WIDTH = 0.22;
const DOWN = [0, -1, 1, -2, 2];
const ACROSS = [0, -0.5, 0.5, -1, 1, -1.5, 1.5, -2, 2, -2.5, 2.5, -3, 3];

export function outline(board, { area, label, marks }) {
  const places = area.map(board.place);
  const has = (row, col) => places.some((place) => place.row === row && place.col === col);
  const edges = places.flatMap(({ row, col }) =>
    [
      [row - 1, col, { x: col, y: row, w: 1 }],
      [row + 1, col, { x: col, y: row + 1, w: 1 }],
      [row, col - 1, { x: col, y: row, h: 1 }],
      [row, col + 1, { x: col + 1, y: row, h: 1 }],
    ].flatMap(([r, c, edge]) => (has(r, c) ? [] : placed("edge", edge))),
  );
  if (!label) return edges;
  const numbers = [...Array(board.rows * board.cols).keys()].filter((cell) => board.face(cell) > 0);
  const taken = [...area, ...marks.map(([cell]) => cell), ...numbers].map(board.place);
  return [...edges, placed("label", labelSpot(board, places, taken, LETTER_WIDTH * label.length), label)];
}

/** As near to the area as it can be without covering a marked cell or a number, and against it if it can. */
function labelSpot({ rows, cols }, places, taken, width) {
  const middle = places.reduce((sum, place) => sum + place.col + 0.5, 0) / places.length;
  const spots = places.flatMap(({ row, col }) =>
    DOWN.flatMap((down) =>
      ACROSS.map((across) => {
        const y = Math.min(Math.max(row + down, 0), rows - 1);
        const x = Math.min(Math.max(col + 0.5 + across, width / 2), cols - width / 2);
        const covered = taken.filter((place) => place.row === y && Math.abs(place.col + 0.5 - x) < (width + 1) / 2);
        const gap = Math.hypot(y - row, Math.max(Math.abs(x - col - 0.5) - width / 3, 0));
        const cost = 10 * covered.length + gap + Math.abs(x - middle) / 10;
        return { x, y: y + 0.5 + 0.2 * Math.sign(row - y), cost };
      }),
    ),
  );
  const { x, y } = spots.reduce((best, spot) => (spot.cost < best.cost ? spot : best));
  return { x, y };
}

function placed(kind, lengths, ...text) {
  const made = element("span", { class: kind }, ...text);
  for (const [name, value] of Object.entries(lengths)) made.style.setProperty(`--${name}`, value);
  return made;
}

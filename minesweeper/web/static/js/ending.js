// The end of a game: the verdict on the board, the figures, the top five and the board code.

import { get } from "./api.js";
import { notify, reporting } from "./hud.js";
import { $, announce, element, writeProse } from "./page.js";

const REASONS = {
  assisted: "help taken",
  seeded: "shared board",
  repeated: "played before",
};
const NO_VERDICT = { title: "Lost", text: "The numbers on this board contradict each other." };

export const whyUnranked = (reasons) =>
  `Unranked: ${reasons.map((reason) => REASONS[reason] ?? reason).join(", ")}`;

export function verdictMarks(verdict) {
  if (!verdict) return {};
  const better = verdict.better ? [verdict.better] : [];
  const kind = verdict.lowest_risk === 0 ? "safe" : "guess";
  return { clue: verdict.clues, mine: verdict.mines, [kind]: better };
}

export function showEnding(game, board) {
  const { verdict, rank, bbbv, bbbv_done, speed, efficiency, code } = game.ending;
  const standing = rank ? `Number ${rank} on the leaderboard.` : `${whyUnranked(game.unranked)}.`;
  const { title, text } = game.won ? { title: "You won", text: standing } : (verdict ?? NO_VERDICT);
  board.mark(verdictMarks(verdict));
  $("ending").classList.add(game.status);
  $("ending-title").textContent = title;
  writeProse($("ending-text"), text);
  $("time").textContent = `${game.seconds.toFixed(2)} s`;
  $("bbbv").textContent = game.won ? bbbv : `${bbbv_done}/${bbbv}`;
  $("speed").textContent = speed?.toFixed(2) ?? "–";
  $("efficiency").textContent = `${Math.round(100 * efficiency)}%`;
  $("code").value = code;
  $("sharing").hidden = !code;
  $("retry").hidden = game.won;
  const losesFocus = document.activeElement.closest("[data-when=playing]");
  for (const part of document.querySelectorAll("[data-when]")) {
    part.hidden = part.dataset.when !== "over";
  }
  if (verdict) board.bringIntoView(verdict.cell);
  if (losesFocus) $("ending").focus({ preventScroll: true });
  const time = `in ${game.seconds.toFixed(1)} seconds`;
  announce(game.won ? `You won ${time}. ${text}` : `You hit a mine and lost. ${title}. ${text}`);
  reporting(() => showTopFive(game))();
}

async function showTopFive({ rows, cols, mines, no_guess, ending }) {
  const query = new URLSearchParams({ rows, cols, mines, no_guess, limit: 5 });
  const { scores } = await get(`/leaderboard?${query}`);
  const line = ({ rank, name, seconds }) =>
    element(
      "tr",
      rank === ending.rank ? { class: "own" } : {},
      element("td", {}, rank),
      element("td", { class: "name" }, element("bdi", {}, name)),
      element("td", { class: "number" }, `${seconds.toFixed(2)} s`),
    );
  $("top-five-rows").replaceChildren(...scores.map(line));
  $("top-five").hidden = scores.length === 0;
}

export async function copyCode() {
  $("code").select();
  // Only pages on HTTPS or localhost may write to the clipboard.
  if (!navigator.clipboard) return notify("The code is selected: copy it with Ctrl+C.");
  await navigator.clipboard.writeText($("code").value);
  notify("Board code copied.");
}

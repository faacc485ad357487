// The end of a game: the verdict on the board, the figures, the top five and the board code.

import { get } from "./api.js";
import { notify, reporting } from "./hud.js";
import { $, announce, element, writeProse } from "./page.js";

export function showEnding(game, board) {
  const { page, verdict, rank, figures, code } = game.ending;
  const { title } = page;
  const text = game.won ? (rank ? `Number ${rank} on the leaderboard.` : `${game.ranking}.`) : page.text;
  board.mark(page.marks);
  $("ending").classList.add(game.status);
  $("ending-title").textContent = title;
  writeProse($("ending-text"), text);
  for (const figure of $("figures").children) figure.lastChild.textContent = figures[figure.firstChild.textContent];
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

async function showTopFive({ rows, cols, mines, variant, ending }) {
  const query = new URLSearchParams({ rows, cols, mines, ...variant, limit: 5 });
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

// The end of a game: the verdict first, then the figures, the top five and the board code.

import { get, playerName, post } from "./api.js";
import { settle, showResult } from "./dailies.js";
import { copySelected, notify, reporting } from "./hud.js";
import { plainPage } from "./pager.js";
import { $, announce, element } from "./page.js";

const REVIEW_PATIENCE_MS = 120_000;

export const getReview = (game) => get(`/games/${game.id}/review`, REVIEW_PATIENCE_MS);
export const getClicks = (game) => get(`/games/${game.id}/clicks`, REVIEW_PATIENCE_MS);

export function showEnding(game, pager) {
  const { pages, rank, figures, code } = game.ending;
  const [{ title, spoken }] = pages;
  const standing = rank ? `Number ${rank} on the leaderboard.` : `${game.ranking}.`;
  const toReview = (name) => ({ name, act: () => $("review").click() });
  const show = (shown, name) => pager.open(shown, { last: toReview(name), tone: game.status });
  const losesFocus = document.activeElement.closest("[data-when=playing]");
  for (const part of document.querySelectorAll("[data-when]")) {
    part.hidden = part.dataset.when !== "over";
  }
  show(game.won ? [plainPage(title, standing)] : pages, "Review");
  showFigures(game, { ...figures, Accuracy: "…" });
  showAdvice(game.ending.advice);
  $("clicks").hidden = !game.won;
  const attempt = settle(game);
  $("daily").hidden = !attempt;
  if (attempt) showResult(attempt);
  $("code").value = code;
  $("sharing").hidden = !code;
  $("retry").hidden = game.won;
  $("naming").hidden = !rank || game.name !== $("name").placeholder;
  if (losesFocus) $("page-next").focus({ preventScroll: true });
  const won = `You won in ${game.seconds.toFixed(1)} seconds. ${standing}`;
  announce(game.won ? won : `${title}. ${spoken}`);
  reporting(() => showTopFive(game))();
  reporting(async () => {
    const { accuracy, summary, mistakes } = await getReview(game);
    showFigures(game, { ...figures, Accuracy: `${accuracy}%` });
    if (!game.won) return;
    show([plainPage(title, `${summary}.\n${standing}`)], mistakes.length ? "Show me" : "Review");
    announce(`${won} ${summary}.`);
    $("clicks").textContent = (await getClicks(game)).text;
  })();
}

function showAdvice(advice) {
  $("advice").hidden = !advice;
  if (!advice) return;
  $("lesson").textContent = advice.lesson_label;
  $("lesson").href = `/learn/${advice.lesson}`;
  $("without-guessing").textContent = advice.no_guess_label;
  $("without-guessing").hidden = !advice.no_guess_label;
}

function showFigures({ ending }, figures) {
  const line = ([name, value]) => [
    element("dt", {}, name),
    element("dd", { "data-figure": name }, value),
    element("dd", { class: "meaning" }, ending.figures_mean[name] ?? ""),
  ];
  $("figures").replaceChildren(...Object.entries(figures).flatMap(line));
}

export async function showTopFive({ rows, cols, mines, variant, ending }) {
  const query = new URLSearchParams({ rows, cols, mines, ...variant, limit: 5 });
  const { scores } = await get(`/leaderboard?${query}`);
  const line = ({ rank, name, seconds }) =>
    element(
      "tr",
      rank === ending?.rank ? { class: "own" } : {},
      element("td", {}, rank),
      element("td", { class: "name" }, element("bdi", {}, name)),
      element("td", { class: "number" }, `${seconds.toFixed(2)} s`),
    );
  $("top-five-rows").replaceChildren(...scores.map(line));
  $("top-five").hidden = scores.length === 0;
}

export async function saveName(game) {
  Object.assign(game, await post(`/games/${game.id}/name`, { name: $("name").value.trim() }));
  playerName.set(game.name);
  $("naming").hidden = true;
  $("page-next").focus({ preventScroll: true });
  notify(`Saved as ${game.name}.`);
  await showTopFive(game);
}

export function copyCode() {
  $("code").select();
  return copySelected($("code").value, "Board code");
}

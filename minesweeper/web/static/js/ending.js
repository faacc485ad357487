// The end of a game: the verdict or the time, what to do next, and the rest under Details.

import { get, playerName, post } from "./api.js";
import { showDailyResult } from "./dailies.js";
import { copySelected, reporting } from "./hud.js";
import { $, announce, element, shortcuts, stored } from "./page.js";

const REVIEW_PATIENCE_MS = 120_000;

export const getReview = (game) => get(`/games/${game.id}/review`, REVIEW_PATIENCE_MS);
export const getClicks = (game) => get(`/games/${game.id}/clicks`, REVIEW_PATIENCE_MS);

export function showEnding(game, pager) {
  const { classList } = document.querySelector(".game");
  if (classList.contains("over")) return;
  const losesFocus = document.activeElement.closest(".while-playing, .pager");
  classList.add("over", game.status);
  if (game.won) showWin(game, pager);
  else showLoss(game, pager);
  if (losesFocus) $(game.won ? "review" : "page-next").focus({ preventScroll: true });
  if (game.ending.rank && game.name === $("name").placeholder) askName(game);
  offerDetails(game);
  reporting(() => showDailyResult(game))();
}

function showWin(game, pager) {
  const { pages, rank, figures, against_best } = game.ending;
  const place = rank ? `Number ${rank} on the leaderboard` : game.ranking;
  const standing = [against_best, place].filter(Boolean).join("\n");
  const words = [element("strong", { class: "figure" }, figures.Time), standing];
  pager.open([{ ...pages[0], words, spoken: `${figures.Time}. ${standing}` }], { tone: "won" });
  announce(`You won in ${game.seconds.toFixed(1)} seconds. ${standing}.`);
  reporting(() => showTopFive(game))();
}

function showLoss({ ending: { pages, advice } }, pager) {
  pager.open(pages, { tone: "lost" });
  if (!advice) return;
  $("lesson").textContent = advice.lesson_label;
  $("lesson").href = `/learn/${advice.lesson}`;
  $("without-guessing").textContent = advice.no_guess_label;
}

/** Details stay open from game to game. Their slow parts are asked for only once they are shown. */
function offerDetails(game) {
  const { figures, figures_mean, code } = game.ending;
  const [details, wasOpen] = [$("details"), stored("details")];
  for (const [name, value] of Object.entries({ ...figures, Accuracy: "…" })) {
    const meaning = element("small", {}, figures_mean[name] ?? "");
    $("figures").append(element("dt", {}, name, meaning), element("dd", { "data-figure": name }, value));
  }
  $("code").value = code;
  $("sharing").hidden = !code;
  $("copy").onclick = reporting(() => {
    $("code").select();
    return copySelected(code, "Board code");
  });
  details.ontoggle = reporting(async () => {
    wasOpen.set(details.open);
    if (!details.open || $("mistakes").textContent) return;
    const { accuracy, summary } = await getReview(game);
    $("figures").lastChild.textContent = `${accuracy}%`;
    $("mistakes").textContent = `${summary}.`;
    if (game.won) $("mistakes").append(` ${(await getClicks(game)).text}`);
  });
  details.open = wasOpen.get();
  shortcuts({ i: () => (details.open = !details.open) });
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

/** The card keeps its room once the name is saved, so that no button slides under a second click. */
function askName(game) {
  const save = reporting(async () => {
    const { name } = await post(`/games/${game.id}/name`, { name: $("name").value.trim() });
    playerName.set(name);
    $("naming").replaceChildren(element("p", { tabindex: -1 }, `Saved as ${name}.`));
    $("naming").firstChild.focus();
    await showTopFive(game);
  });
  let saving = null;
  $("naming").onsubmit = (event) => {
    event.preventDefault();
    saving ??= save().then(() => (saving = null));
  };
  $("naming").hidden = false;
  $("name").focus();
  $("board").onmousedown = (event) => event.preventDefault(); // a click too many would take the focus back
}

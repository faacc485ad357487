// The end of a game: the verdict or the time, what to do next, and the rest under Details.

import { get, playerName, post } from "./api.js";
import { game } from "./board.js";
import { getDailies, showResult } from "./dailies.js";
import { $, announce, copySelected, element, reporting, shortcuts, stored } from "./page.js";
import * as pager from "./pager.js";

const REVIEW_PATIENCE_MS = 120_000;

export const getReview = () => get(`/games/${game.id}/review`, REVIEW_PATIENCE_MS);
export const getClicks = () => get(`/games/${game.id}/clicks`, REVIEW_PATIENCE_MS);

export function showEnding() {
  const { classList } = document.querySelector(".game");
  if (classList.contains("over")) return;
  const losesFocus = document.activeElement.closest(".while-playing, .pager");
  classList.add("over", game.status);
  if (game.won) showWin();
  else showLoss(game.ending);
  if (losesFocus) $(game.won ? "review" : "page-next").focus({ preventScroll: true });
  if (game.ending.rank && game.name === $("name").placeholder) askName();
  offerDetails();
  if (game.ending.daily) reporting(showDailyResult)();
}

function showWin() {
  const { pages, rank, figures, against_best } = game.ending;
  const place = rank ? `Number ${rank} on the leaderboard` : game.ranking;
  const standing = [against_best, place].filter(Boolean).join("\n");
  const words = [element("strong", { class: "figure" }, figures.Time), standing];
  pager.open([{ ...pages[0], words, spoken: `${figures.Time}. ${standing}` }], { tone: "won" });
  announce(`You won in ${game.seconds.toFixed(1)} seconds. ${standing}.`);
  reporting(showTopFive)();
}

function showLoss({ pages, advice }) {
  pager.open(pages, { tone: "lost" });
  if (!advice) return;
  $("lesson").textContent = advice.lesson_label;
  $("lesson").href = `/learn/${advice.lesson}`;
  $("without-guessing").textContent = advice.no_guess_label;
}

/** Details stay open from game to game. Their slow parts are asked for only once they are shown. */
function offerDetails() {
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
    const { accuracy, summary } = await getReview();
    $("figures").lastChild.textContent = `${accuracy}%`;
    $("mistakes").textContent = `${summary}.`;
    if (game.won) $("mistakes").append(` ${(await getClicks()).text}`);
  });
  details.open = wasOpen.get();
  shortcuts({ i: () => (details.open = !details.open) });
}

/** Shown only if this game is the attempt that counts. */
async function showDailyResult() {
  const { streak, attempts } = await getDailies();
  showResult(streak, attempts.find((attempt) => attempt.id === game.id));
}

async function showTopFive() {
  const { scores } = await get(`/leaderboard${$("all-times").search}&limit=5`);
  const line = ({ rank, name, seconds }) =>
    element(
      "tr",
      rank === game.ending.rank ? { class: "own" } : {},
      element("td", {}, rank),
      element("td", { class: "name" }, element("bdi", {}, name)),
      element("td", { class: "number" }, `${seconds.toFixed(2)} s`),
    );
  $("top-five-rows").replaceChildren(...scores.map(line));
  $("top-five").hidden = scores.length === 0;
}

/** The card keeps its room once the name is saved, so that no button slides under a second click. */
function askName() {
  const save = reporting(async () => {
    const { name } = await post(`/games/${game.id}/name`, { name: $("name").value.trim() });
    playerName.set(name);
    $("naming").replaceChildren(element("p", { tabindex: -1 }, `Saved as ${name}.`));
    $("naming").firstChild.focus();
    await showTopFive();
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

// The review page. It always shows the position just before the move that it describes.

import { get, openGame } from "./api.js";
import { board, clockText, game, showHud } from "./board.js";
import { getClicks, getReview } from "./ending.js";
import { $, commands, element, notify, reporting, shortcuts } from "./page.js";
import * as pager from "./pager.js";

const SETTLE_MS = 250; // the reasons are asked for only when the player stops on a move
const TICK_MS = 40;
const ACTIONS = { dig: "Dig", flag: "Flag", chord: "Chord" };

const moveName = ({ action, cell }) => `${ACTIONS[action]} row ${cell.row + 1}, column ${cell.col + 1}`;

const path = `/games/${game.id}`;
showHud({ mines_left: game.mines, seconds: 0 });
pager.open([pager.plainPage("Reviewing…", "")]);

const review = await getReview().catch((error) => {
  pager.open([pager.plainPage("No review", error.message)]);
  throw error;
});
const { steps, mistakes, hesitations, names } = review;
const moments = [...new Set([...mistakes, ...hesitations])].sort((a, b) => a - b);
let made = 0; // moves on the board; steps[made] is the next
let playing = null; // the timer that carries the game forward
let settling, wanted;

/** Stop, and show the position after this many moves. */
function seek(moves) {
  clearInterval(playing);
  playing = null;
  show(Math.min(Math.max(moves, 0), steps.length));
}

function togglePlay() {
  if (playing) return seek(made);
  const from = made < steps.length ? made : 0;
  let [seconds, then] = [steps[from - 1]?.seconds ?? 0, performance.now()];
  playing = setInterval(() => {
    seconds += ($("pace").value * (performance.now() - then)) / 1000;
    then = performance.now();
    const due = steps.findIndex((step) => step.seconds > seconds);
    if (due < 0) return seek(steps.length);
    if (due !== made) show(due);
    $("clock").textContent = clockText(seconds);
  }, TICK_MS);
  show(from);
}

function show(moves) {
  made = moves;
  const [step, quiet] = [steps[made], Boolean(playing)];
  board.show(steps.slice(0, made).reduce((shown, { faces }) => Object.assign(shown, faces), {}));
  showHud(steps[made - 1] ?? { mines_left: game.mines, seconds: 0 });
  $("play").setAttribute("aria-pressed", quiet);
  const place = step ? `Move ${made + 1} of ${steps.length}` : "The end";
  $("note").textContent = place;
  for (const id of ["hint", "take-over"]) $(id).setAttribute("aria-disabled", !step);
  $("timeline").value = made;
  $("timeline").setAttribute("aria-valuetext", step ? `${place}: ${moveName(step)}` : place);
  for (const button of $("moments").querySelectorAll("button")) {
    button.setAttribute("aria-current", Number(button.value) === made);
  }
  clearTimeout(settling);
  wanted = null;
  if (!step) return pager.open(game.ending.pages, { tone: game.status, quiet });
  const marks = [[board.index(step.cell), step.action === "dig" ? "dug" : "move"]];
  const page = pager.plainPage(names[step.assessment] ?? ACTIONS[step.action], step.text, marks);
  pager.open([page], { tone: step.assessment ?? "", quiet: true });
  if (!quiet) settling = setTimeout(reporting(() => explain("why", step.assessment ?? "")), SETTLE_MS);
}

/** Show the "why" or the "hint" of this position, unless the player has gone on by then. */
async function explain(kind, tone) {
  clearTimeout(settling);
  const asked = (wanted = get(`${path}/review/${made}/${kind}`));
  const reply = await asked;
  if (asked !== wanted) return;
  pager.open(reply.step?.pages ?? reply, { tone });
}

function showHint() {
  if (!steps[made]) return;
  seek(made);
  return explain("hint");
}

function showWasted() {
  if (!review.wasted.length) return;
  seek(steps.length);
  pager.open(review.waste_pages);
}

function goTo(mistake) {
  if (mistake === undefined) notify("There is no mistake in this game.");
  else seek(mistake);
}

function listMoment(move) {
  const { assessment, pause, seconds } = steps[move];
  const mistake = mistakes.includes(move);
  const pin = () => element("span", { class: "pin", ...(mistake && { "data-tone": assessment }) });
  const onTimeline = $("pins").appendChild(pin());
  onTimeline.style.setProperty("--at", `${(100 * move) / steps.length}%`);
  const button = element(
    "button",
    { class: "button", value: move },
    pin(),
    mistake ? names[assessment] : `Hesitated ${pause.toFixed(1)} s`,
    element("span", { class: "muted" }, clockText(seconds)),
  );
  button.onclick = () => {
    seek(move);
    scrollTo(0, 0); // on a phone the list is below the board
  };
  $("moments").append(element("li", {}, button));
}

function takeOver() {
  if (steps[made]) return openGame(`${path}/retry`, { moves: made }, board.index(steps[made].cell));
}

commands({
  first: [() => seek(0), "home"],
  back: [() => seek(made - 1), "arrowleft"],
  play: [togglePlay, " ", "p"],
  forward: [() => seek(made + 1), "arrowright"],
  last: [() => seek(steps.length), "end"],
  hint: [showHint, "h"],
  "take-over": [takeOver, "enter"],
  wasted: [showWasted, "w"],
  "next-mistake": [() => goTo(mistakes.find((move) => move > made) ?? mistakes[0]), "n"],
});
shortcuts({
  b: () => goTo(mistakes.findLast((move) => move < made) ?? mistakes.at(-1)),
  escape: () => $("open-help").click(),
});
$("timeline").max = steps.length;
$("timeline").oninput = () => seek($("timeline").valueAsNumber);
$("pace").onchange = () => $("pace").blur();
// What was clicked would keep the focus, and take Space, Enter and the arrows for itself.
addEventListener("click", ({ detail, target }) => detail && target.closest("button, input")?.blur());

$("summary").textContent = review.summary;
$("accuracy").textContent = `Accuracy ${review.accuracy}%: ${game.ending.figures_mean.Accuracy}.`;
$("next-mistake").setAttribute("aria-disabled", !mistakes.length);
moments.forEach(listMoment);
seek(mistakes[0] ?? 0);
$("wasted").hidden = !review.wasted.length;
if (game.won) reporting(async () => ($("clicks").textContent = (await getClicks()).text))();

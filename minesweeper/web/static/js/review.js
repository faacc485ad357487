// The review page. It always shows the position just before the move that it describes.

import { get, openGame } from "./api.js";
import { Board } from "./board.js";
import { clockText, reporting, showHud } from "./hud.js";
import { $, announce, element, shortcuts, writeProse } from "./page.js";
import { Playback } from "./playback.js";

const PATIENCE_MS = 120_000;
const GRADES = {
  safe: "Proven safe",
  forced_guess: "Forced guess",
  needless_guess: "Needless guess",
  mine: "Provable mine",
};
const ACTIONS = { dig: "Dig", flag: "Flag", chord: "Chord" };

const moveName = ({ action, cell }) => `${ACTIONS[action]} row ${cell.row + 1}, column ${cell.col + 1}`;

const game = JSON.parse($("game").textContent);
const path = `/games/${game.id}`;
const board = new Board($("board"), game);
showHud({ mines_left: game.mines, seconds: 0 });

const review = await get(`${path}/review`, PATIENCE_MS).catch((error) => {
  $("step-title").textContent = "No review";
  $("step-text").textContent = error.message;
  throw error;
});
const { steps, mistakes, hesitations, counts } = review;
const moments = [...new Set([...mistakes, ...hesitations])].sort((a, b) => a - b);
const playback = new Playback(game, steps, board, draw);
let described = null;

function draw() {
  const { made, seconds, playing } = playback;
  showHud({ mines_left: steps[made - 1]?.mines_left ?? game.mines, seconds });
  $("play").setAttribute("aria-pressed", playing);
  if (made !== described) describe((described = made));
}

function describe(made) {
  const [step, { verdict, page }] = [steps[made], game.ending];
  const place = step ? `Move ${made + 1} of ${steps.length}` : "The end";
  const { title, text } = step ? { title: moveName(step), text: step.text } : page;
  $("step").dataset.grade = (step ? step.grade : (verdict?.grade ?? "safe")) ?? "";
  $("step-place").textContent = place;
  $("step-title").textContent = title;
  writeProse($("step-text"), text);
  $("advice").hidden = true;
  $("hint").disabled = $("take-over").disabled = !step;
  $("timeline").value = made;
  $("timeline").setAttribute("aria-valuetext", place);
  for (const button of $("moments").querySelectorAll("button")) {
    button.setAttribute("aria-current", Number(button.value) === made);
  }
  board.mark(step ? [[board.index(step.cell), "move"]] : page.marks);
  if (!playback.playing) announce(`${place}. ${title}. ${text}`);
}

async function showHint() {
  const { made } = playback;
  if (playback.ended) return;
  playback.seek(made);
  const page = (await get(`${path}/review/${made}/hint`)).pages.at(-1);
  if (made !== playback.made) return;
  board.mark([[board.index(steps[made].cell), "move"], ...page.marks]);
  $("advice").hidden = false;
  writeProse($("advice-text"), page.text);
  announce(page.text);
}

function goToMoment(made) {
  if (made === undefined) return;
  playback.seek(made);
  scrollTo(0, 0); // the list may be far below the board
  return showHint();
}

function listMoment(made) {
  const { grade, pause, seconds } = steps[made];
  const mistake = mistakes.includes(made);
  const pin = () => element("span", { class: "pin", ...(mistake && { "data-grade": grade }) });
  const onTimeline = $("pins").appendChild(pin());
  onTimeline.style.setProperty("--at", `${(100 * made) / steps.length}%`);
  const button = element(
    "button",
    { class: "button", value: made },
    pin(),
    mistake ? GRADES[grade] : `Hesitated ${pause.toFixed(1)} s`,
    element("span", { class: "muted" }, clockText(seconds)),
  );
  button.onclick = reporting(() => goToMoment(made));
  $("moments").append(element("li", {}, button));
}

const commands = {
  first: () => playback.seek(0),
  back: () => playback.seek(playback.made - 1),
  play: () => playback.toggle(),
  forward: () => playback.seek(playback.made + 1),
  last: () => playback.seek(steps.length),
  hint: showHint,
  "take-over": () => playback.ended || openGame(`${path}/retry`, { moves: playback.made }),
};
for (const [id, command] of Object.entries(commands)) $(id).onclick = reporting(command);
$("timeline").max = steps.length;
$("timeline").oninput = () => playback.seek($("timeline").valueAsNumber);
$("pace").onchange = () => (playback.speed = Number($("pace").value));

const nextMoment = () => moments.find((made) => made > playback.made) ?? moments[0];
const previousMoment = () => moments.findLast((made) => made < playback.made) ?? moments.at(-1);
shortcuts({
  " ": commands.play,
  p: commands.play,
  arrowleft: commands.back,
  arrowright: commands.forward,
  home: commands.first,
  end: commands.last,
  h: $("hint").onclick,
  enter: $("take-over").onclick,
  n: reporting(() => goToMoment(nextMoment())),
  b: reporting(() => goToMoment(previousMoment())),
});

for (const [grade, name] of Object.entries(GRADES)) {
  const figure = [element("dt", {}, name), element("dd", {}, counts[grade] ?? 0)];
  $("counts").append(element("div", { "data-grade": grade }, ...figure));
}
moments.forEach(listMoment);
$("no-moments").hidden = moments.length > 0;
draw();

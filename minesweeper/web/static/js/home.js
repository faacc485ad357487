// The home page: starts a game, or goes back to the one under way.

import { named, openGame, playerName, post } from "./api.js";
import { lessonsDone } from "./lessons.js";
import { $, shortcuts, stored } from "./page.js";

const [noGuess, level] = [stored("no guess"), stored("level")];
$("name").value = playerName.get() ?? "";
$("name").oninput = () => playerName.set($("name").value.trim());
$("no-guess").checked = noGuess.get();
$("level").value = level.get() ?? "";
$("level").disabled = !$("no-guess").checked;
$("level").onchange = () => level.set($("level").value);
$("no-guess").onchange = () => {
  noGuess.set($("no-guess").checked);
  $("level").disabled = !$("no-guess").checked;
};

/** Start a game, or say why not in this form. */
function starts(form, path, body) {
  const problem = form.querySelector(".problem");
  form.onsubmit = (event) => {
    event.preventDefault();
    problem.textContent = "";
    openGame(path, named(body(event))).catch((error) => (problem.textContent = error.message));
  };
}

const board = ({ rows, cols, mines }) => ({
  rows: Number(rows),
  cols: Number(cols),
  mines: mines ? Number(mines) : undefined,
  no_guess: $("no-guess").checked,
  level: ($("no-guess").checked && $("level").value) || null,
});

starts($("presets"), "/games", (event) => board(event.submitter.dataset));
starts($("custom"), "/games", () => board(Object.fromEntries(new FormData($("custom")))));
starts($("shared"), "/shared-games", () => ({ code: $("code").value }));

const visited = stored("visited");
$("offer").hidden = Boolean(visited.get() || lessonsDone().length);
visited.set(true);

const presets = [...$("presets").querySelectorAll("button")];
shortcuts(Object.fromEntries(presets.map((button, n) => [n + 1, () => button.click()])));

// The server lists the games to continue, so the page is fetched again when there may be others.
addEventListener("pageshow", ({ persisted }) => persisted && location.reload());

// Earlier releases kept that list here: ids, or a single id. The server is told of them once.
const earlier = stored("unfinished game");
if (earlier.get()) {
  const reply = await post("/claims", { games: [earlier.get()].flat() }).catch(() => null);
  if (reply) earlier.set(null);
  if (reply?.claimed && !earlier.get()) location.reload();
}

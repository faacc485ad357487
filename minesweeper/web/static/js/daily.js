// The daily page: today's board, the streak and the result.

import { findGame, named, post } from "./api.js";
import { attemptOn, begin, currentStreak, dateText, settle, showResult, today } from "./dailies.js";
import { reporting } from "./hud.js";
import { $, whenShown } from "./page.js";

/** Today's first attempt, if it is begun and the server still has it. */
async function firstGame() {
  const attempt = attemptOn(today());
  return attempt && findGame(attempt.id);
}

$("play").onclick = reporting(async () => {
  const date = today();
  const { id } = (await firstGame()) || (await post("/daily-games", named({ date })));
  begin(date, id);
  location.assign(`/games/${id}`);
});

function draw() {
  const [date, days] = [today(), [...$("week").rows]];
  const [attempt, day] = [attemptOn(date), days.at(new Date(date).getUTCDay() - 1)];
  for (const it of days) it.ariaCurrent = it === day ? "date" : null;
  $("date").textContent = dateText(date, "long");
  $("today").textContent = day.cells[1].textContent;
  $("meaning").textContent = day.dataset.meaning;
  $("daily-streak").textContent = currentStreak();
  $("play").textContent = attempt?.line ? "See your game" : attempt ? "Continue" : "Play";
  $("result").hidden = !attempt?.line;
  if (attempt?.line) showResult(attempt);
}

whenShown(
  reporting(async () => {
    draw();
    if (settle((await firstGame()) ?? {})) draw(); // its page may have been closed before the last reply
  }),
);

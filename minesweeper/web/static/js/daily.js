// The daily page: today's board, the streak and the result.

import { named, openGame } from "./api.js";
import { dateText, getDailies, showResult, today } from "./dailies.js";
import { $, reporting, whenShown } from "./page.js";

let attempt; // the one on show, which stays the button's after midnight; null for none

$("play").onclick = reporting(async () => {
  if (attempt === undefined) await draw();
  if (attempt?.id) location.assign(`/games/${attempt.id}`);
  else if (attempt !== undefined) await openGame("/daily-games", named({ date: today() }));
});

const draw = reporting(async () => {
  const [date, days] = [today(), [...$("week").rows]];
  const day = days.at(new Date(date).getUTCDay() - 1);
  for (const row of days) row.ariaCurrent = row === day ? "date" : null;
  $("date").textContent = dateText(date, "long");
  $("today").textContent = day.cells[1].textContent;
  $("meaning").textContent = day.dataset.meaning;
  const { streak, attempts } = await getDailies();
  attempt = attempts.find((made) => made.date === date) ?? null;
  $("play").textContent = attempt?.over ? "See your game" : attempt ? "Continue" : "Play";
  showResult(streak, attempt);
});

whenShown(draw);
document.addEventListener("visibilitychange", () => document.hidden || draw());

// The server knows no players, so this browser remembers its first attempt at each daily board.

import { copySelected, reporting } from "./hud.js";
import { $, storedList } from "./page.js";

const MOST = 7;
const DAY_MS = 86_400_000;

// The latest first: { date, id, streak }, with the `outcome` and the `line` to paste once it is over.
export const attempts = storedList("dailies", 1, (it) => Date.parse(it?.date) && Number.isInteger(it.streak));

const isoDate = (ms) => new Date(ms).toISOString().slice(0, 10);
const streakBefore = (date) => attemptOn(isoDate(Date.parse(date) - DAY_MS))?.streak ?? 0;

export const today = () => isoDate(Date.now() - new Date().getTimezoneOffset() * 60_000);
export const attemptOn = (date) => attempts.get().find((it) => it.date === date);
export const dateText = (date, weekday) =>
  new Date(date).toLocaleDateString("en-GB", { weekday, day: "numeric", month: weekday, timeZone: "UTC" });

export function begin(date, id) {
  if (!attemptOn(date)) attempts.set([{ date, id, streak: 0 }, ...attempts.get()].slice(0, MOST));
}

/** Yesterday's streak stands until today's attempt is over. */
export function currentStreak() {
  const attempt = attemptOn(today());
  return attempt?.line ? attempt.streak : streakBefore(today());
}

/** Note how this game ended, if it is a finished attempt that counts, and return that attempt. */
export function settle({ id, ending }) {
  const all = attempts.get();
  const attempt = ending?.daily && all.find((it) => it.id === id);
  if (!attempt || attempt.line) return attempt;
  const { line, outcome, extends_streak } = ending.daily;
  const streak = extends_streak ? streakBefore(attempt.date) + 1 : 0;
  Object.assign(attempt, { streak, outcome, line: line + (streak > 1 ? `, ${streak} days in a row` : "") });
  attempts.set(all);
  return attempt;
}

export function showResult({ streak, line }) {
  $("daily-streak").textContent = streak;
  $("daily-line").textContent = line;
  $("copy-result").onclick = reporting(() => {
    getSelection().selectAllChildren($("daily-line"));
    return copySelected(line, "Result");
  });
}

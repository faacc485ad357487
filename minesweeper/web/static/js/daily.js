// The daily board. The server knows no players, so this browser remembers its first attempt.

import { get, named, post } from "./api.js";
import { stored } from "./page.js";

const GONE = 404;
const latest = stored("daily"); // { version, date, id, before: the streak up to the day before, streak }

function localDate(daysAgo) {
  const now = new Date();
  const day = Date.UTC(now.getFullYear(), now.getMonth(), now.getDate() - daysAgo);
  return new Date(day).toISOString().slice(0, 10);
}

const isKept = (id) => get(`/games/${id}`).catch((error) => (error.status === GONE ? null : Promise.reject(error)));

/** Go to today's first attempt, beginning it if there is none. */
export async function openDaily() {
  const [date, last] = [localDate(0), latest.get()];
  const isBegun = last?.date === date;
  const { id } = (isBegun && (await isKept(last.id))) || (await post("/daily-games", named({ date })));
  if (!isBegun) {
    latest.set({ version: 1, date, id, before: last?.date === localDate(1) ? last.streak : 0, streak: 0 });
  }
  location.assign(`/games/${id}`);
}

/** The streak and the line to paste, if this finished game is the attempt that counts. */
export function dailyResult({ id, ending: { daily } }) {
  const attempt = latest.get();
  if (!daily || attempt?.id !== id) return null;
  const streak = daily.extends_streak ? attempt.before + 1 : 0;
  latest.set({ ...attempt, streak });
  return { streak, line: daily.line + (streak > 1 ? `, ${streak} days in a row` : "") };
}

// This browser's attempts at the daily boards, as the server tells them.

import { post } from "./api.js";
import { $, copySelected, reporting, storedList } from "./page.js";

// Earlier releases kept the attempts here. The list is only read.
const earlier = storedList("dailies", 1, (daily) => Date.parse(daily?.date) && Number.isInteger(daily.streak));

export const today = () => new Date(Date.now() - new Date().getTimezoneOffset() * 60_000).toISOString().slice(0, 10);
export const dateText = (date, weekday) =>
  new Date(date).toLocaleDateString("en-GB", { weekday, day: "numeric", month: weekday, timeZone: "UTC" });

export const getDailies = () => post("/dailies", { date: today(), stored: earlier.get() });

export function showResult(streak, attempt) {
  const { over, line } = attempt ?? {};
  $("daily-streak").textContent = streak;
  $("daily").hidden = !over;
  $("daily-line").textContent = line;
  $("copy-result").onclick = reporting(() => {
    getSelection().selectAllChildren($("daily-line"));
    return copySelected(line, "Result");
  });
}

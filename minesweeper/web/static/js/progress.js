// The progress page: what this browser remembers of lessons and daily boards.

import { attempts, currentStreak, dateText } from "./dailies.js";
import { showLessons } from "./lessons.js";
import { $, element, whenShown } from "./page.js";

const line = ({ date, outcome = "not finished" }) =>
  element("tr", {}, element("th", { scope: "row" }, dateText(date, "short")), element("td", { class: "sentence" }, outcome));

whenShown(() => {
  $("done").textContent = showLessons();
  $("daily-streak").textContent = currentStreak();
  $("recent").replaceChildren(...attempts.get().map(line));
});

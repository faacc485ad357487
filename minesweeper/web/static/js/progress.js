// The progress page: lessons and daily boards.

import { dateText, getDailies } from "./dailies.js";
import { showLessons } from "./lessons.js";
import { $, element, whenShown } from "./page.js";

const line = ({ date, outcome }) =>
  element("tr", {}, element("th", { scope: "row" }, dateText(date, "short")), element("td", { class: "sentence" }, outcome));

whenShown(async () => {
  $("done").textContent = showLessons();
  const { streak, attempts } = await getDailies();
  $("daily-streak").textContent = streak;
  $("recent").replaceChildren(...attempts.map(line));
});

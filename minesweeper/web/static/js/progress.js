// The progress page: lessons and daily boards.

import { dateText, getDailies } from "./dailies.js";
import "./learn.js";
import { $, element, whenShown } from "./page.js";

const line = ({ date, outcome }) =>
  element("tr", {}, element("th", { scope: "row" }, dateText(date, "short")), element("td", { class: "sentence" }, outcome));

whenShown(async () => {
  const { streak, attempts } = await getDailies();
  $("daily-streak").textContent = streak;
  $("recent").replaceChildren(...attempts.map(line));
});

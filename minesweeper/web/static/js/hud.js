// The mine counter and clock above the board, and the notice that floats over the page.

import { $ } from "./page.js";

const NOTICE_MS = 6000;
let tick, fade;
let delay = "";

export function clockText(seconds) {
  const whole = Math.floor(seconds);
  const two = (n) => String(n).padStart(2, "0");
  const [hours, minutes] = [Math.floor(whole / 3600), Math.floor(whole / 60) % 60];
  return `${hours ? `${hours}:${two(minutes)}` : minutes}:${two(whole % 60)}`;
}

/** The server keeps the time. While a game runs, this only counts on from its last reading. */
export function showHud({ mines_left, seconds, status }) {
  $("mines-left").textContent = mines_left;
  const zero = Date.now() - 1000 * seconds;
  const draw = (elapsed) => {
    $("clock").textContent = clockText(elapsed / 1000);
    if (status === "playing") tick = setTimeout(() => draw(Date.now() - zero), 1000 - (elapsed % 1000));
  };
  clearTimeout(tick);
  draw(1000 * seconds);
}

/** For a few seconds, after any word of a delay. */
export function notify(text = "") {
  clearTimeout(fade);
  $("notice").textContent = delay.includes(text) ? delay : `${delay} ${text}`.trim();
  if (text) fade = setTimeout(notify, NOTICE_MS);
}

/** Say why moves are waiting, until this is called with null. */
export function showDelay(error) {
  const before = delay;
  delay = error ? `${error.message.replace(/\.?$/, ".")} Your moves are kept.` : "";
  if (delay !== before) notify(error ? "" : "Connected again.");
}

/** Only pages on HTTPS or localhost may write to the clipboard, so select the text first. */
export async function copySelected(text, name) {
  await navigator.clipboard?.writeText(text);
  notify(navigator.clipboard ? `${name} copied.` : `${name} selected: copy it with Ctrl+C.`);
}

/** `action`, with any failure shown to the player. */
export const reporting = (action) => async () => {
  try {
    await action();
  } catch (error) {
    notify(error.message);
  }
};

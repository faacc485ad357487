// The mine counter and clock above the board, and the notice that floats over the page.

import { $ } from "./page.js";

const NOTICE_MS = 6000;
let tick, fade;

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

export function notify(text, { lasting = false } = {}) {
  clearTimeout(fade);
  $("notice").textContent = text;
  if (!lasting) fade = setTimeout(() => $("notice").replaceChildren(), NOTICE_MS);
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

// The games that this browser has left under way, so that starting another loses none.

import { findGame } from "./api.js";
import { element, stored } from "./page.js";

const MOST = 5;
const saved = stored("unfinished game"); // a list of ids, the latest first, or a single id
const others = (id) => [saved.get() ?? []].flat().filter((it) => it !== id);

export const remember = (id) => saved.set([id, ...others(id)].slice(0, MOST));
export const forget = (id) => saved.set(others(id));

/** A link to each game that can still be played, but for this one. */
export async function linksToContinue(except) {
  async function link(id) {
    const game = await findGame(id).catch(() => undefined);
    if (game === null) forget(id);
    if (!game || game.game_over) return [];
    return element("a", { class: "button", href: `/games/${id}` }, `Continue your ${game.board_type} game`);
  }
  return (await Promise.all(others(except).map(link))).flat();
}

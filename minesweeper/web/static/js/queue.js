// Sends moves one at a time and in order, through a slow or broken connection and a closed tab.
// Each has a key, so the server can tell a move that is sent again from a new one.

import { Unreachable, get, post } from "./api.js";
import { stored } from "./page.js";

const FIRST_WAIT_MS = 250;
const LONGEST_WAIT_MS = 2000;
const CONFLICT = 409;

const newKey = () => crypto.getRandomValues(new Uint32Array(3)).join("-");
export const sleep = (ms) => new Promise((wake) => setTimeout(wake, ms));

export class MoveQueue {
  #path;
  #saved;
  #listener;
  #made;
  #outOfDate = false;
  #draining = null;

  /** The listener hears `moved(move, reply)`, `loaded(game)`, `refused(error)`,
   * `waiting(moves)`, `connected(boolean)` and `settled()`. */
  constructor(game, listener) {
    this.#path = `/games/${game.id}`;
    this.#saved = stored(`moves ${game.id}`);
    this.#listener = listener;
    this.#made = game.moves;
    this.moves = this.#saved.get() ?? [];
  }

  push(move) {
    this.#keep([...this.moves, { ...move, key: newKey() }]);
    this.flush();
  }

  /** Fetch the whole game again, as another tab may have played in it. */
  refresh() {
    this.#outOfDate = true;
    return this.flush();
  }

  /** Resolves once the server has every move. */
  flush() {
    if (this.#busy) this.#draining ??= this.#drain();
    return this.#draining;
  }

  get #busy() {
    return this.#outOfDate || this.moves.length > 0;
  }

  async #drain() {
    let wait = FIRST_WAIT_MS;
    while (this.#busy) {
      try {
        await (this.#outOfDate ? this.#load() : this.#send(this.moves[0]));
        wait = FIRST_WAIT_MS;
        this.#listener.connected(true);
      } catch (error) {
        if (error instanceof Unreachable) {
          this.#listener.connected(false);
          await sleep(wait);
          wait = Math.min(2 * wait, LONGEST_WAIT_MS);
        } else if (error.status === CONFLICT) {
          this.#outOfDate = true; // the move is sent again, unless the game turns out to be over
        } else {
          this.#keep(this.#outOfDate ? [] : this.moves.slice(1));
          this.#outOfDate = false;
          this.#listener.connected(true);
          this.#listener.refused(error);
        }
      }
    }
    this.#draining = null;
    this.#listener.settled();
  }

  async #send(move) {
    const reply = await post(`${this.#path}/moves`, move);
    // The end brings figures that a move's reply lacks.
    this.#outOfDate ||= reply.game_over || reply.moves > this.#made + 1;
    this.#made = reply.moves;
    this.#keep(this.moves.slice(1));
    this.#listener.moved(move, reply);
  }

  async #load() {
    const game = await get(this.#path);
    this.#outOfDate = false;
    this.#made = game.moves;
    if (game.game_over) this.#keep([]);
    this.#listener.loaded(game);
  }

  #keep(moves) {
    const own = new Set(this.moves.map(({ key }) => key));
    const ofOtherTabs = (this.#saved.get() ?? []).filter(({ key }) => !own.has(key));
    const all = [...ofOtherTabs, ...moves];
    this.moves = moves;
    this.#saved.set(all.length ? all : null);
    this.#listener.waiting(moves);
  }
}

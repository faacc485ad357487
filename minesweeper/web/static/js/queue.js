// Gets moves to the server in order and once each, through a slow or broken connection and a closed tab.
// Every request carries all the moves not yet acknowledged, and the server skips those whose keys it
// has seen. So no request waits for another, and any reply makes up for all that were lost before it.

import { newKey, post } from "./api.js";
import { stored } from "./page.js";

const MOST_MOVES = 100; // in one request
const MOST_REQUESTS = 5; // of the six connections that a browser allows
const EARLY = 0.8; // of a round trip: sent again by then, a move whose reply is lost is drawn within two
const [SHORTEST_WAIT_MS, LONGEST_WAIT_MS] = [150, 2000];
const TRIPS_KEPT = 8;
const FAILURES_TO_TELL = 3; // in a row: fewer are made up for before the player could read of them

export class MoveQueue {
  #game;
  #saved;
  #listener;
  #requests = []; // the AbortController of each one under way, the oldest first
  #trips = performance.getEntriesByType("navigation").map((page) => page.responseStart - page.requestStart);
  #lastSent;
  #timer;
  #repeats = 0;
  #failures = 0;
  #flushes = [];

  /** The listener hears `waiting(moves)`, `refused(error)`, `delayed(error or null)`, `settled()`, and
   * `answered(reply, its last new move)`, on which it brings `game` up to date. */
  constructor(game, listener) {
    [this.#game, this.#listener] = [game, listener];
    this.#saved = stored(`moves ${game.id}`); // other tabs add to it too
    this.moves = this.#saved.get() ?? [];
  }

  push(move) {
    const keyed = { ...move, key: newKey() };
    this.moves.push(keyed);
    this.#saved.set([...(this.#saved.get() ?? []), keyed]);
    this.send();
  }

  /** Resolves once the server has every move. */
  async flush() {
    if (this.moves.length) await new Promise((resolve) => this.#flushes.push(resolve));
  }

  /** With no move waiting, this only fetches what another tab has played. */
  async send() {
    this.#listener.waiting(this.moves);
    this.#repeatLater();
    if (this.#requests.length >= MOST_REQUESTS) return;
    const [moves, request, began] = [this.moves.slice(0, MOST_MOVES), new AbortController(), performance.now()];
    this.#lastSent = moves.at(-1);
    this.#requests.push(request);
    const body = { since: this.#game.moves, moves };
    const outcome = await post(`/games/${this.#game.id}/batch`, body, request).catch((error) => error);
    const place = this.#requests.indexOf(request);
    if (place < 0) return;
    this.#requests.splice(place, 1);
    if (outcome.isTemporary) {
      if (this.moves.length && ++this.#failures >= FAILURES_TO_TELL) this.#listener.delayed(outcome);
      return;
    }
    // Older requests have nothing to add, and one that is never answered would hold its connection.
    for (const older of this.#requests.splice(0, place)) older.abort();
    this.#trips = [...this.#trips, performance.now() - began].slice(-TRIPS_KEPT);
    this.#repeats = this.#failures = 0;
    this.#listener.delayed(null);
    this.#receive(outcome, moves);
    if (this.moves.length && this.moves.at(-1) !== this.#lastSent) this.send(); // some had found no room
  }

  /** By the quickest of the latest round trips, because a slow one may have been a deal. */
  #repeatLater() {
    const wait = Math.max(EARLY * Math.min(...this.#trips), SHORTEST_WAIT_MS) * 2 ** this.#repeats;
    const repeat = () => {
      if (!this.moves.length) return;
      this.#repeats++;
      this.send();
    };
    clearTimeout(this.#timer);
    this.#timer = setTimeout(repeat, Math.min(wait, LONGEST_WAIT_MS));
  }

  #receive(outcome, sent) {
    const lastNew = sent.findLast((move) => this.moves.includes(move));
    if (sent.length && !lastNew) return; // the answer to a repeat
    const done = new Set((outcome.game_over ? this.moves : sent).map(({ key }) => key));
    const left = (moves) => moves.filter(({ key }) => !done.has(key));
    const saved = left(this.#saved.get() ?? []);
    this.#saved.set(saved.length ? saved : null);
    this.moves = left(this.moves);
    this.#listener.waiting(this.moves);
    if (outcome instanceof Error) this.#listener.refused(outcome);
    else if (outcome.moves >= this.#game.moves && !this.#game.game_over) this.#listener.answered(outcome, lastNew);
    if (this.moves.length) return;
    for (const resolve of this.#flushes.splice(0)) resolve();
    this.#listener.settled();
  }
}

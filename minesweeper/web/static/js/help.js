// The hint, which stays up until its step is done, and the odds.

import { post } from "./api.js";
import { board, game } from "./board.js";
import { $, announce } from "./page.js";
import * as pager from "./pager.js";

export class Help {
  #queue;
  #step = null;
  #askedAt = null;
  #turn = Promise.resolve();
  #position = 0; // rises with every change, so that an answer about an old position is dropped
  overlay = false;

  constructor(queue) {
    this.#queue = queue;
  }

  /** The next page. After the last, a new hint if the board has changed. */
  nextHint = () =>
    this.#inTurn(async () => {
      const position = this.#position;
      if (this.#step && (pager.hasNext() || position === this.#askedAt)) return pager.turn(1);
      const { step, ranking } = await post(`/games/${game.id}/hint`);
      $("note").textContent = ranking;
      if (position !== this.#position) return;
      [this.#step, this.#askedAt] = [step, position];
      pager.open(step.pages, { last: { name: "Do it", act: this.doStep } });
    });

  /** One cell at a time, because a dig may open the others. */
  doStep = () =>
    this.#inTurn(async () => {
      for (const cell of this.#step?.cells ?? []) {
        for (const action of this.#toDo(cell)) this.#queue.push({ action, ...board.place(cell) });
        await this.#queue.flush();
      }
    });

  #toDo = (cell) => this.#step?.to_do[board.face(cell)] ?? [];

  /** Quick presses are answered in order, each once the server has every move. */
  #inTurn(act) {
    const done = this.#turn.then(() => this.#queue.flush()).then(act);
    this.#turn = done.catch(() => {});
    return done;
  }

  async toggleOverlay() {
    this.setOverlay(!this.overlay);
    await this.#queue.flush();
    const best = (await this.refreshOverlay()) ?? [];
    if (!best.some(board.sight.sees)) board.bringIntoView(best);
    announce(this.overlay ? "Each hidden cell now gives its risk." : "Risks are off.");
  }

  setOverlay(on) {
    this.overlay = on;
    $("odds").setAttribute("aria-pressed", on);
    $("odds-card").hidden = !on;
    board.showRisks();
  }

  /** Returns the cells that it rings. */
  async refreshOverlay() {
    if (!this.overlay) return;
    const position = this.#position;
    const odds = await post(`/games/${game.id}/odds`).catch((error) => {
      if (position !== this.#position) return;
      this.setOverlay(false);
      throw error;
    });
    if (odds) $("note").textContent = odds.ranking;
    if (!this.overlay || position !== this.#position) return;
    board.showRisks(odds);
    $("odds-note").textContent = odds.note;
    return odds.best;
  }

  /** The board already shows what this move did to these cells. */
  moved(action, cells) {
    this.#position++;
    const guessed = this.#step?.action === "guess" && action !== "flag";
    if (guessed || !this.#step?.cells.some((cell) => this.#toDo(cell).length)) this.closeHint();
    else pager.forget(new Set(cells));
  }

  closeHint() {
    this.#position++;
    this.#step = null;
    pager.close();
  }
}

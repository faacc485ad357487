// The three-step hint and the probability overlay.

import { post } from "./api.js";
import { $, announce, writeProse } from "./page.js";

export class Help {
  #path;
  #board;
  #queue;
  #onTaken;
  #hint = null; // a promise, so that quick presses share one request
  #page = null;
  #position = 0; // rises with every change, so that an answer about an old position is dropped
  overlay = false;

  constructor(game, board, queue, onTaken) {
    this.#path = `/games/${game.id}`;
    [this.#board, this.#queue, this.#onTaken] = [board, queue, onTaken];
  }

  async nextHint() {
    await this.#queue.flush();
    const position = this.#position;
    this.#hint ??= post(`${this.#path}/hint`);
    const hint = await this.#hint.catch((error) => {
      this.#hint = null;
      throw error;
    });
    this.#onTaken(hint.ranking);
    if (position !== this.#position) return;
    const page = (this.#page = hint.pages[hint.pages.indexOf(this.#page) + 1] ?? this.#page);
    this.#board.mark(page.marks);
    $("advice").hidden = false;
    $("advice-step").textContent = `Step ${page.count}`;
    writeProse($("advice-text"), page.text);
    $("advice-more").hidden = !page.has_next;
    announce(page.text);
  }

  async toggleOverlay() {
    this.setOverlay(!this.overlay);
    await this.#queue.flush();
    await this.refreshOverlay();
    announce(this.overlay ? "Each hidden cell now gives its risk." : "Risks are off.");
  }

  setOverlay(on) {
    this.overlay = on;
    $("odds").setAttribute("aria-pressed", on);
    $("estimated").hidden = true;
    this.#board.showRisks();
  }

  async refreshOverlay() {
    if (!this.overlay) return;
    const position = this.#position;
    const odds = await post(`${this.#path}/odds`).catch((error) => {
      if (position !== this.#position) return;
      this.setOverlay(false);
      throw error;
    });
    if (odds) this.#onTaken(odds.ranking);
    if (!this.overlay || position !== this.#position) return;
    this.#board.showRisks(odds.percents);
    Object.assign($("estimated"), { textContent: odds.note, hidden: !odds.note });
  }

  putAway() {
    this.positionChanged();
    this.setOverlay(false);
  }

  positionChanged() {
    this.#position++;
    this.#hint = this.#page = null;
    this.#board.mark();
    $("advice").hidden = true;
  }
}

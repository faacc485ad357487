// The three-step hint and the probability overlay.

import { post } from "./api.js";
import { $, announce, writeProse } from "./page.js";

export const LAST_STEP = 2;

/** What a hint marks on the board at each step: nothing, then its clues, then the answer. */
export function hintMarks(hint, step) {
  if (step === 0) return {};
  if (step < LAST_STEP) return { clue: hint.clues };
  const answer = { [hint.safe ? "safe" : "guess"]: [hint.cell] };
  return { clue: hint.clues, mine: hint.mines, ...answer, wrong: hint.wrong_flags };
}

export class Help {
  #path;
  #board;
  #queue;
  #onTaken;
  #hint = null; // a promise, so that quick presses share one request
  #step = -1;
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
    this.#onTaken();
    if (position !== this.#position) return;
    const step = (this.#step = Math.min(this.#step + 1, LAST_STEP));
    this.#board.mark(hintMarks(hint, step));
    $("advice").hidden = false;
    $("advice-step").textContent = `Step ${step + 1} of ${LAST_STEP + 1}`;
    writeProse($("advice-text"), hint.steps[step]);
    $("advice-more").hidden = step === LAST_STEP;
    const focus = step === LAST_STEP ? hint.cell : step > 0 && hint.clues[0];
    if (focus) this.#board.bringIntoView(focus);
    announce(hint.steps[step]);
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
    this.#onTaken();
    if (!this.overlay || position !== this.#position) return;
    this.#board.showRisks(odds.risk);
    $("estimated").hidden = odds.exact;
  }

  putAway() {
    this.positionChanged();
    this.setOverlay(false);
  }

  positionChanged() {
    this.#position++;
    [this.#hint, this.#step] = [null, -1];
    this.#board.mark();
    $("advice").hidden = true;
  }
}

// Where a review stands in its game, and the clock that carries it forward.

export class Playback {
  #game;
  #board;
  #onChange;
  #frame = null;
  made = 0; // moves on the board; steps[made] is the next
  seconds = 0;
  speed = 1;

  constructor(game, steps, board, onChange) {
    [this.#game, this.steps, this.#board, this.#onChange] = [game, steps, board, onChange];
  }

  get playing() {
    return this.#frame !== null;
  }

  get ended() {
    return this.made === this.steps.length;
  }

  /** Stop, and show the position after `made` moves. */
  seek(made) {
    this.#stop();
    this.#draw(Math.min(Math.max(made, 0), this.steps.length));
    this.seconds = this.steps[this.made - 1]?.seconds ?? 0;
    this.#onChange();
  }

  toggle() {
    if (this.playing) {
      this.#stop();
    } else {
      if (this.ended) this.seek(0);
      this.#frame = requestAnimationFrame((now) => this.#advance(now, now));
    }
    this.#onChange();
  }

  #advance(then, now) {
    this.seconds = Math.min(this.seconds + (this.speed * (now - then)) / 1000, this.#game.seconds);
    let made = this.made;
    while (this.steps[made]?.seconds <= this.seconds) made++;
    this.#draw(made);
    this.#frame = this.ended ? null : requestAnimationFrame((next) => this.#advance(now, next));
    this.#onChange();
  }

  #stop() {
    cancelAnimationFrame(this.#frame);
    this.#frame = null;
  }

  #draw(made) {
    if (made === this.made) return;
    this.made = made;
    this.#board.show(this.steps.slice(0, made).reduce((shown, { faces }) => Object.assign(shown, faces), {}));
  }
}

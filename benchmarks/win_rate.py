"""Play seeded Expert games with `best_move`, from a safe first dig in a corner."""

import argparse
import json
from dataclasses import asdict, dataclass, field
from math import sqrt
from pathlib import Path
from statistics import quantiles
from time import process_time

from benchmarks.positions import QuickGame
from minesweeper.engine.position import Position
from minesweeper.engine.settings import PRESETS
from minesweeper.solver.guessing import best_move

BATCH = 500
EARLY = 3  # positions with this few open cells recur, so their moves are remembered
Z_95 = 1.96


@dataclass
class Batch:
    first_seed: int
    wins: int = 0
    guess_ms: list[float] = field(default_factory=list)  # CPU time of each guess worked out


def play(game: QuickGame, openings: dict[Position, int], guess_ms: list[float]) -> bool:
    """Whether `best_move` wins the game."""
    while True:
        game.dig_until_stuck()
        if game.won:
            return True
        position = game.position
        cell = openings.get(position)
        if cell is None:
            start = process_time()
            cell = best_move(position)
            guess_ms.append(round(1000 * (process_time() - start), 1))
            if position.numbers.count(None) >= len(position.numbers) - EARLY:
                openings[position] = cell
        if cell in game.mines:
            return False
        game.dig({cell})


def wilson_interval(wins: int, games: int) -> tuple[float, float]:
    centre = wins + Z_95**2 / 2
    margin = Z_95 * sqrt(wins * (games - wins) / games + Z_95**2 / 4)
    return (centre - margin) / (games + Z_95**2), (centre + margin) / (games + Z_95**2)


def summary(batches: list[Batch]) -> str:
    games, wins = BATCH * len(batches), sum(batch.wins for batch in batches)
    low, high = wilson_interval(wins, games)
    times = [ms for batch in batches for ms in batch.guess_ms]
    centiles = quantiles(times, n=100)
    return (
        f"won {wins:,} of {games:,}: {wins / games:.2%} (95% interval {low:.2%} to {high:.2%}); "
        f"{len(times):,} guesses timed: median {centiles[49]:.0f} ms, "
        f"p99 {centiles[98]:.0f} ms, slowest {max(times):.0f} ms"
    )


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--games", type=int, default=50_000, help=f"played in batches of {BATCH}")
    parser.add_argument("--first-seed", type=int, default=0)
    parser.add_argument("--log", type=Path, help="keeps each batch, so that a run can be resumed")
    args = parser.parse_args()

    lines = args.log.read_text("utf-8").splitlines() if args.log and args.log.exists() else []
    logged = {batch.first_seed: batch for batch in (Batch(**json.loads(line)) for line in lines)}
    openings: dict[Position, int] = {}
    batches = []
    for first_seed in range(args.first_seed, args.first_seed + args.games, BATCH):
        batch = logged.get(first_seed)
        if batch is None:
            batch = Batch(first_seed)
            for seed in range(first_seed, first_seed + BATCH):
                game = QuickGame(*PRESETS["expert"].shape, seed)
                batch.wins += play(game, openings, batch.guess_ms)
            if args.log:
                with args.log.open("a", encoding="utf-8") as log:
                    print(json.dumps(asdict(batch)), file=log)
        batches.append(batch)
        print(summary(batches), flush=True)


if __name__ == "__main__":
    main()

"""How often the coach names a simulated player's weakness, and how small the drills are."""

from collections import Counter
from itertools import count
from statistics import median, quantiles

from minesweeper import Settings
from minesweeper.learning import coach
from minesweeper.learning.drills import Drill
from tests.learning.players import played

PLAYERS = 10  # of each kind
GAMES = (10, 30)
WEAKNESSES = ("1-1", "1-2", "reduction", "pairs")
HABITS = {"misses 4 in 10": {"misses": 0.4}, "takes 5 times as long": {"slowness": 5}}
_seeds = count(1_000)


def judge(label: str, weaknesses: tuple[str | None, ...], **habit: float) -> None:
    named = {games: Counter[str]() for games in GAMES}
    for weak in weaknesses * PLAYERS:
        records = (played(next(_seeds), weak, **habit) for _ in range(max(GAMES)))
        tallies = [coach.tallies(coach.decisions(it)) for it in records]
        for games, counts in named.items():
            focus = coach.advise(tallies[:games]).focus
            counts["nothing" if not focus else "it" if focus.name == weak else "another"] += 1
    for games, counts in named.items():
        print(f"{label}, after {games} games, the coach named: {dict(counts)}", flush=True)


def measure_drills() -> None:
    records = (played(seed, "reduction", 0.3, 5, Settings(16, 30, 99)) for seed in range(40))
    decisions = [it for record in records for it in coach.decisions(record)]
    sizes = [len(Drill.of(it).puzzle) for it in decisions if it.is_missed or it.is_slow]
    print(f"{len(sizes)} drills from Expert games, in cells: median {median(sizes):.0f},", end=" ")
    print(f"nine in ten at most {quantiles(sizes, n=10)[-1]:.0f}, uncropped {sizes.count(480)}")


def main() -> None:
    measure_drills()
    judge("No weakness", (None,) * len(WEAKNESSES))
    for label, habit in HABITS.items():
        judge(f"On one technique, {label}", WEAKNESSES, **habit)


if __name__ == "__main__":
    main()

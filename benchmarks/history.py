"""What keeping games costs: start-up and statistics with 50,000 games, saving, and reviews."""

import os
import sqlite3
import subprocess
import sys
import time
from collections.abc import Callable
from contextlib import closing
from dataclasses import replace
from datetime import date, timedelta
from itertools import count, cycle
from pathlib import Path
from random import Random
from statistics import median
from tempfile import TemporaryDirectory

from minesweeper import Settings, analyse, best_move
from minesweeper.engine.board import Face
from minesweeper.engine.logic import default_logic
from minesweeper.learning.progress import LATEST_GAMES, Progress
from minesweeper.play.game import Action
from minesweeper.play.record import Record, Timeline
from minesweeper.play.review import review
from minesweeper.play.session import Session
from minesweeper.records.database import transaction
from minesweeper.records.format import to_json
from minesweeper.records.history import Entry, History, Outcome, insert
from minesweeper.records.listing import ORDERS, Listing, entries, save_csv
from minesweeper.records.statistics import MEASURES, statistics, trend
from minesweeper.records.store import GameStore
from minesweeper.solver.grading import Assessment

GAMES = 50_000
START_UP = """
import time
from minesweeper.engine.logic import default_logic
from minesweeper.records.store import GameStore
from minesweeper.play.session import Session
GameStore(default_logic()).resume_unfinished()
print(time.process_time() * 1000)
"""


def cleared(settings: Settings, is_careful: bool = False) -> Record:
    """A win without flags or chords, and so with the most digs to grade. Every guess is lucky.

    A careful player guesses as the solver does, where that is safe, and any other at random.
    """
    session = Session(settings, name="Benchmark", clock=count().__next__)
    game, random = session.game, Random(settings.seed)
    session.play(Action.DIG, settings.cells // 2)
    while not game.over:
        position = game.position
        lucky = [cell for cell in position.hidden if cell not in (game.mines or ())]
        guess = random.choice(lucky)
        analysis = analyse(position)
        if is_careful and not analysis.safe:
            guess = best_move(position)
            if guess not in lucky:
                guess = min(lucky, key=analysis.risk.__getitem__)
        for cell in sorted(analysis.safe) or [guess]:
            if game.board[cell] == Face.HIDDEN:
                session.play(Action.DIG, cell)
    return replace(session.record, unranked=frozenset())


def fill(history: History, records: list[Record]) -> None:
    """The worst case for statistics: every game is a ranked win on the same type of board."""
    samples = cycle([(Entry.of(record, record.played_out()), record) for record in records])
    with transaction(history.path, writing=True) as database:
        for number, (entry, record) in zip(range(GAMES), samples, strict=False):
            started = record.started + timedelta(minutes=number)
            insert(database, replace(entry, played=started), replace(record, started=started))


def milliseconds(job: Callable[..., object], *arguments: object, runs: int = 1) -> float:
    def once() -> float:
        started = time.process_time()
        job(*arguments)
        return (time.process_time() - started) * 1000

    return median(once() for _ in range(runs))


def start_up(home: Path) -> float:
    environment = os.environ | {"MINESWEEPER_HOME": str(home)}
    return float(subprocess.check_output([sys.executable, "-c", START_UP], env=environment))


def open_statistics(history: History) -> None:
    trend.cache_clear()
    trend(statistics(history, history.board_types()[0]).progress, MEASURES["Time"])


def open_list(history: History, listing: Listing) -> None:
    history.board_types()
    history.names()
    list(entries(history, listing.ids(history)[:50]))


def study_all(progress: Progress, history: History) -> None:
    while progress.study(history):
        pass


def open_coach(progress: Progress, history: History) -> None:
    progress.study(history)
    progress.advice()
    progress.drills_note(date.today())


def read_every_row(history: History) -> None:
    with closing(sqlite3.connect(history.path)) as database:
        database.execute("SELECT * FROM games").fetchall()


def show(what: str, ours: float, peer: str, theirs: float) -> None:
    print(f"{what}: {ours:,.2f} ms, {ours / theirs:.2f} times {peer} ({theirs:,.2f} ms)")


def measure_history(home: Path, records: list[Record]) -> None:
    history = History(home / "full")
    fill(history, records)
    print(f"{history.count():,} Expert games take {history.path.stat().st_size / 1e6:.0f} MB")
    pairs = [(start_up(home / "full"), start_up(home / "empty")) for _ in range(15)]
    full, empty = map(median, zip(*pairs, strict=True))
    show("Start-up", full, "with no games", empty)
    ours, peer = (milliseconds(job, history, runs=7) for job in (open_statistics, read_every_row))
    show("Statistics", ours, "reading every row", peer)
    lists = [milliseconds(open_list, history, Listing(column=it), runs=5) for it in ORDERS]
    show("The history, in its slowest order", max(lists), "reading every row", peer)
    wins = Listing(history.board_types()[0], Outcome.WON, True, "Benchmark", date(2000, 1, 1))
    show("With every filter", milliseconds(open_list, history, wins, runs=5), "the same", peer)
    show("As CSV", milliseconds(save_csv, history, wins.ids(history), runs=3), "the same", peer)
    progress = Progress(home / "full")
    first = milliseconds(study_all, progress, history)
    show("The coach's first study", first, "reading every row", peer)
    show("The coach", milliseconds(open_coach, progress, history, runs=7), "the same", peer)


def measure_saving(home: Path, record: Record) -> None:
    store = GameStore(default_logic())
    growing = [replace(record, moves=record.moves[: n + 1]) for n in range(len(record.moves))]

    def rewrite(record: Record) -> None:
        (home / "whole.json").write_text(to_json(record), encoding="utf-8")

    ours, peer = ([milliseconds(job, it) for it in growing] for job in (store.save, rewrite))
    store.close()
    show("Saving a move", median(ours), "rewriting the record", median(peer))
    print(f"The slowest save: {max(ours):.2f} ms")


def measure_reviews(records: list[Record]) -> None:
    ours, peer = ([milliseconds(job, it) for it in records] for job in (review, Timeline))
    show("An Expert review", median(ours), "playing it ungraded", median(peer))
    print(f"The slowest of {len(records)} reviews: {max(ours):.0f} ms")
    for mines, is_careful in (2000, True), (2800, True), (2800, False):
        largest = cleared(Settings(100, 100, mines, seed=0), is_careful)
        started = time.process_time()
        guesses = len(largest.moves) - review(largest).assessments[Assessment.SAFE]
        taken = (time.process_time() - started) * 1000
        kind = "careful" if is_careful else "random"
        what = f"A 100x100 review with {mines:,} mines and {guesses} {kind} guesses"
        show(what, taken, "playing it ungraded", milliseconds(Timeline, largest))


def main() -> None:
    records = [cleared(Settings(16, 30, 99, seed=seed)) for seed in range(LATEST_GAMES)]
    with TemporaryDirectory() as scratch:
        os.environ["MINESWEEPER_HOME"] = scratch
        measure_reviews(records)
        measure_saving(Path(scratch), records[0])
        measure_history(Path(scratch), records)


if __name__ == "__main__":
    main()

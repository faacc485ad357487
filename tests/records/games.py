"""Small recorded games."""

import csv
from dataclasses import replace
from datetime import UTC, datetime, timedelta
from itertools import count
from pathlib import Path
from random import Random

from minesweeper.engine.board import Face
from minesweeper.engine.settings import Settings
from minesweeper.engine.textboard import Layout
from minesweeper.play.game import Action, Game, Move
from minesweeper.play.record import Record
from minesweeper.records.database import transaction
from minesweeper.records.history import Entry, insert

SAMPLES = Path(__file__).with_name("samples")
CORNERS = "*../.../..*"
CLASSIC_IN_ONE_CLICK = "/".join(["*" * 16] * 2 + ["*" * 8 + "." * 8] + ["." * 16] * 13)
_minutes = count()


def recorded(layout, moves, seconds=None, unranked=()):
    """`moves` is like "dig 1, flag 0": a second apart, and the last one at `seconds`."""
    board = Layout.from_text(layout)
    steps = [move.split() for move in moves.split(",") if move]
    timed = [Move(Action(action), int(cell), float(n)) for n, (action, cell) in enumerate(steps)]
    if seconds is not None:
        timed[-1] = timed[-1]._replace(seconds=seconds)
    settings = Settings(board.rows, board.cols, len(board.mines), first_click="safe")
    return _record(settings, board.mines, timed, unranked)


def win(seconds=10.0, **options):
    return recorded(CORNERS, "dig 2, dig 6", seconds, **options)


def loss(**options):
    return recorded(CORNERS, "dig 1, dig 0", **options)


def random_game(seed):
    """Mostly good moves, with wrong flags, idle clicks and fatal digs among them."""
    random = Random(seed)
    rows, cols = random.randint(3, 9), random.randint(3, 20)
    game = Game(Settings(rows, cols, rows * cols // 6, seed=seed))
    moves = [Move(Action.DIG, random.randrange(rows * cols), 0.0)]
    moves[0].apply(game)
    while not game.over and len(moves) < 120:
        cell = random.randrange(rows * cols)
        if game.board[cell] < Face.HIDDEN:
            action = Action.CHORD
        else:
            is_careful = (cell in game.mines) == (random.random() < 0.95)
            action = Action.FLAG if is_careful else Action.DIG
        moves.append(Move(action, cell, round(moves[-1].seconds + random.random() * 2, 3)))
        moves[-1].apply(game)
    return _record(game.settings, game.mines, moves)


def _record(settings, mines, moves, unranked=()):
    started = datetime(2026, 5, 8, tzinfo=UTC) + timedelta(minutes=next(_minutes))
    seconds = moves[-1].seconds if moves else 0.0
    return Record(settings, mines, tuple(moves), seconds, "Zoë", started, frozenset(unranked))


def finish(store, record):
    return store.finish(record, record.played_out(store.logic))


def store_all(history, records):
    """Far quicker than finishing each."""
    with transaction(history.path, writing=True) as database:
        for record in records:
            insert(database, Entry.of(record, record.played_out()), record)


def read_csv(path):
    with path.open(encoding="utf-8-sig", newline="") as file:
        return list(csv.DictReader(file))


def classic_loss(moves=2):
    """Always the same deal: a dig beside the mines, then one on a mine after 77 seconds."""
    record = recorded(CLASSIC_IN_ONE_CLICK, "dig 48, dig 0", 77.0)
    kept = record.moves[:moves]
    started = datetime(2026, 1, 1, tzinfo=UTC)
    return replace(record, moves=kept, seconds=kept[-1].seconds, started=started)

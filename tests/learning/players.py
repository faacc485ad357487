"""Simulated players, for the tests and the benchmark. They follow hints, and slip now and then."""

from dataclasses import replace
from datetime import timedelta
from random import Random

from minesweeper import Settings, explain
from minesweeper.learning.coach import quick_seconds
from minesweeper.learning.lessons import lesson_on
from minesweeper.play.game import Action, Move
from minesweeper.play.session import Session
from minesweeper.records.history import History
from tests.records.games import store_all

BOARD = Settings(9, 9, 16)
SLIPS = 0.01


def played(seed, weak=None, misses=0.0, slowness=1.0, board=BOARD):
    """On the lesson named `weak` they go wrong, or are slow. They are slower on harder logic."""
    random, seconds = Random(seed), 0.0
    session = Session(replace(board, seed=seed), name="Simulated")
    game, cell = session.game, board.cells // 2
    session.replay(Move(Action.DIG, cell, seconds))
    while not game.over:
        step = explain(game.position, near=cell)
        lesson = lesson_on(step.technique)
        is_weak = lesson.name == weak
        thought = quick_seconds(step.technique) / 4 * random.lognormvariate(0, 0.6)
        seconds += thought * (slowness if is_weak else 1)
        action, cells = (Action.FLAG if "flag" in step.action else Action.DIG), step.cells
        if random.random() < SLIPS + misses * is_weak:
            near = {it for frame in step.frames for it in (*frame.area, *frame.mines)}
            others = near - game.position.flags - {*cells} or {*cells}
            action, cells = Action.DIG, [random.choice(sorted(others))]
        for cell in cells:
            if not game.over and game.position.numbers[cell] is None:
                session.replay(Move(action, cell, round(seconds := seconds + 0.3, 3)))
    return replace(session.record, started=session.started + timedelta(minutes=seed))


def history_of(records, folder=None):
    history = History(folder)
    store_all(history, records)
    return history

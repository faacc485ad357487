"""Makes the API's replies. The pool's processes make the slow ones, so this imports no server."""

import os
import pickle
import sys
import zlib
from collections.abc import Callable, Iterable, Sequence
from typing import Any, NamedTuple, TypeVar

from minesweeper.engine.board import IS_DUG, Board, Face
from minesweeper.engine.errors import InputError, MinesweeperError
from minesweeper.engine.position import Position
from minesweeper.learning.exercise import Exercise
from minesweeper.learning.lessons import lesson_after
from minesweeper.play import daily, display
from minesweeper.play.clicks import compare_clicks, is_comparable
from minesweeper.play.display import hint_pages
from minesweeper.play.game import Game, Status
from minesweeper.play.record import Record, Timeline
from minesweeper.play.review import Review, review
from minesweeper.play.session import Session
from minesweeper.records import codes, streak
from minesweeper.solver.grading import Assessment
from minesweeper.solver.hints import explain
from minesweeper.solver.odds import analyse
from minesweeper.web import schemas

T = TypeVar("T")

_FACE_NAMES = [*"012345678", *(face.name.lower() for face in Face)]


class Reviewed(NamedTuple):
    """In bytes, which are small to keep and quick to hand to a process."""

    moves: int
    reply: bytes  # JSON, compressed
    review: bytes  # pickled by this module, and never stored


def at_low_priority(job: Callable[[], T]) -> T:
    """Even with every core busy, a move then goes first."""
    if sys.platform != "win32":
        os.nice(19)
    return job()


def progress(session: Session, changed: Sequence[int]) -> schemas.ProgressReply:
    return schemas.ProgressReply(**_progress(session, changed))


def game(game_id: str, session: Session, changed: Sequence[int]) -> schemas.GameReply:
    settings = session.game.settings
    return schemas.GameReply(
        id=game_id,
        name=session.name,
        **settings.to_data(),  # the schema leaves out what is not its own, such as a seed
        variant=settings.variant,
        board_type=settings.board_type,
        ending=_ending(session) if session.game.over else None,
        **_progress(session, changed),
    )


def exercise(played: Exercise, changed: bool) -> schemas.ExerciseReply:
    faces = {cell: _FACE_NAMES[face] for cell, face in enumerate(played.view.faces)}
    rows, cols, pages = played.position.rows, played.position.cols, played.pager.pages
    return schemas.ExerciseReply.of(
        played, rows=rows, cols=cols, faces=faces, changed=changed, pages=pages
    )


def hint(position: Position, near: int | None, flagging: bool, ranking: str) -> schemas.HintReply:
    step = explain(position, near, flagging)
    to_do = {_FACE_NAMES[face]: moves for face, moves in display.TO_DO[step.action].items()}
    shown = schemas.StepReply.of(step, to_do=to_do, pages=hint_pages(step, position))
    return schemas.HintReply(step=shown, ranking=ranking)


def odds(position: Position, ranking: str) -> schemas.OddsReply:
    analysis = analyse(position)
    risk, shown, cols = analysis.risk, display.Risks.of(position, analysis), position.cols
    return schemas.OddsReply.of(
        shown,
        risk=[risk[start : start + cols] for start in range(0, len(risk), cols)],
        exact=analysis.exact,
        best=sorted(shown.best),
        common=sorted(shown.common),
        ranking=ranking,
    )


def reviewed(record: Record) -> Reviewed:
    found, timeline = review(record), Timeline(record)
    steps = [
        schemas.ReviewedMoveReply.of(
            step,
            action=step.move.action,
            cell=_place(step.move.cell, record.settings.cols),
            seconds=step.move.seconds,
            faces=_faces(timeline, timeline.seek(made)),
            mines_left=timeline.mines_left,
        )
        for made, step in enumerate(found.steps, 1)
    ]
    names = {kind: kind.noun.capitalize() for kind in Assessment}
    reply = schemas.ReviewReply.of(found, steps=steps, names=names, wasted=list(found.wasted))
    compressed = zlib.compress(reply.model_dump_json().encode(), 1)
    return Reviewed(len(record.moves), compressed, pickle.dumps(found))


def clicks(record: Record) -> schemas.ClicksReply | None:
    if not is_comparable(record, record.played_out().status):
        return None
    found = compare_clicks(record)
    return schemas.ClicksReply.of(found, fewest=len(found.solution.moves))


def reasons(pickled: bytes, move: int) -> list[schemas.PageReply]:
    found, position = _before(pickled, move)
    return [schemas.PageReply.of(page) for page in found.why(move, position)]


def past_hint(pickled: bytes, move: int) -> schemas.HintReply:
    found, position = _before(pickled, move)
    near = found.record.moves[move].cell
    return hint(position, near, True, display.ranking_note(found.record.unranked))


def _before(pickled: bytes, move: int) -> tuple[Review, Position]:
    found: Review = pickle.loads(pickled)
    timeline = Timeline(found.record)
    timeline.seek(move)
    return found, timeline.position


def _progress(session: Session, changed: Sequence[int]) -> dict[str, Any]:
    game = session.game
    return {
        "status": game.status.value,
        "game_over": game.over,
        "won": game.status is Status.WON,
        "mines_left": game.mines_left,
        "seconds": session.seconds,
        "moves": len(session.moves),
        "unranked": sorted(session.unranked),
        "cells": _cells(game.board, changed),
        "faces": _faces(game, changed),
        "ranking": session.ranking_note,
    }


def _ending(session: Session) -> schemas.EndingReply:
    game, ending, advice = session.game, session.ending, None
    if (result := ending.result) is None:
        raise MinesweeperError(ending.fault)
    if ending.advice:
        advice = schemas.AdviceReply(
            lesson=lesson_after(game).name,
            lesson_label=ending.advice.lesson,
            no_guess_label=ending.advice.no_guess,
        )
    day = daily.day_of(session.record)
    return schemas.EndingReply.of(
        result,
        mines=[_place(mine, game.board.cols) for mine in sorted(game.mines or ())],
        code=_code(session),
        start=session.first_safe_dig,
        pages=ending.pager.pages,
        advice=advice,
        figures=display.figures(result),
        figures_mean=display.FIGURES_MEAN,
        daily=streak.DailyAttempt(day, result, frozenset(session.unranked)) if day else None,
    )


def _code(session: Session) -> str | None:
    try:
        return codes.encode(session.record)
    except InputError:
        return None


def _faces(game: Game | Timeline, changed: Iterable[int]) -> dict[int, str]:
    return {cell: _FACE_NAMES[face] for cell, face in display.faces_changed(game, changed).items()}


def _cells(board: Board, indices: Iterable[int]) -> list[schemas.CellReply]:
    shown = []
    for index in indices:
        face, (row, col) = board[index], divmod(index, board.cols)
        seen = schemas.CellReply(
            row=row, col=col, status="flag" if face == Face.FLAG else "unknown"
        )
        if IS_DUG[face]:
            seen["status"], seen["value"] = "dug", schemas.MINE if face == Face.BLAST else face
        shown.append(seen)
    return shown


def _place(index: int, cols: int) -> schemas.Place:
    return schemas.Place(row=index // cols, col=index % cols)

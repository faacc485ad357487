"""Turns what is shown of a game into the API's replies."""

from collections.abc import Iterable, Sequence
from typing import Any

from minesweeper.engine.board import Board, CellStatus, CellType
from minesweeper.engine.errors import InputError, MinesweeperError
from minesweeper.engine.position import Position
from minesweeper.learning.exercise import Exercise
from minesweeper.learning.losses import lesson_after
from minesweeper.play import daily, display
from minesweeper.play.clicks import ClickComparison
from minesweeper.play.game import Game, Status
from minesweeper.play.pages import Page, hint_pages
from minesweeper.play.record import Timeline
from minesweeper.play.review import Review
from minesweeper.play.session import Session
from minesweeper.records import codes, streak
from minesweeper.solver.grading import Assessment
from minesweeper.solver.hints import Step
from minesweeper.solver.odds import Analysis
from minesweeper.web import schemas

_FACE_NAMES = [*"012345678", *(face.name.lower() for face in display.Face)]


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


def hint(position: Position, step: Step, ranking: str) -> schemas.HintReply:
    to_do = {_FACE_NAMES[face]: list(it) for face, it in display.TO_DO[step.action].items()}
    return schemas.HintReply(
        step=schemas.StepReply(
            action=step.action,
            cells=list(step.cells),
            to_do=to_do,
            pages=pages(hint_pages(step, position)),
        ),
        ranking=ranking,
    )


def odds(position: Position, analysis: Analysis, ranking: str) -> schemas.OddsReply:
    risk, shown, cols = analysis.risk, display.Risks.of(position, analysis), position.cols
    return schemas.OddsReply(
        risk=[list(risk[start : start + cols]) for start in range(0, len(risk), cols)],
        exact=analysis.exact,
        percents=list(shown.percents),
        best=sorted(shown.best),
        common=sorted(shown.common),
        note=shown.note,
        ranking=ranking,
    )


def review(found: Review) -> schemas.ReviewReply:
    timeline = Timeline(found.record)
    steps = []
    for made, step in enumerate(found.steps, 1):
        changed = timeline.seek(made)
        steps.append(
            schemas.ReviewedMoveReply(
                action=step.move.action,
                cell=_place(step.move.cell, timeline.board.cols),
                seconds=step.move.seconds,
                pause=step.pause,
                assessment=step.assessment,
                text=step.text,
                mines_left=timeline.mines_left,
                faces=_faces(timeline, changed),
            )
        )
    return schemas.ReviewReply(
        steps=steps,
        mistakes=list(found.mistakes),
        hesitations=list(found.hesitations),
        assessments=found.assessments,
        names={it: it.noun.capitalize() for it in Assessment},
        accuracy=found.accuracy,
        summary=found.summary,
        wasted=list(found.wasted),
        waste_pages=pages(found.waste_pages),
    )


def clicks(found: ClickComparison) -> schemas.ClicksReply:
    fewest = len(found.solution.moves)
    return schemas.ClicksReply(used=found.used, fewest=fewest, exact=found.exact, text=found.text)


def exercise(played: Exercise, changed: bool) -> schemas.ExerciseReply:
    view = played.view
    return schemas.ExerciseReply(
        rows=len(view.faces) // view.cols,
        cols=view.cols,
        faces={cell: _FACE_NAMES[face] for cell, face in enumerate(view.faces)},
        mines_left=played.mines_left,
        changed=changed,
        solved=played.solved,
        mood=played.mood,
        pages=pages(played.pager.pages),
    )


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
    game, ending = session.game, session.ending
    if (result := ending.result) is None:
        raise MinesweeperError(ending.fault)
    of_day = None
    if day := daily.day_of(session.record):
        attempt = streak.DailyAttempt(day, result, frozenset(session.unranked))
        of_day = schemas.DailyReply.model_validate(attempt, from_attributes=True)
    return schemas.EndingReply(
        mines=[_place(mine, game.board.cols) for mine in sorted(game.mines or ())],
        bbbv=result.bbbv,
        bbbv_done=result.bbbv_done,
        speed=result.speed,
        efficiency=result.efficiency,
        code=_code(session),
        start=session.first_safe_dig,
        pages=pages(ending.pager.pages),
        advice=_advice(session),
        figures=display.figures(result),
        figures_mean=display.FIGURES_MEAN,
        daily=of_day,
    )


def _advice(session: Session) -> schemas.AdviceReply | None:
    if not (advice := session.ending.advice):
        return None
    lesson = lesson_after(session.game).name
    return schemas.AdviceReply(
        lesson=lesson, lesson_label=advice.lesson, no_guess_label=advice.no_guess
    )


def _code(session: Session) -> str | None:
    try:
        return codes.encode(session.record)
    except InputError:
        return None


def pages(shown: Iterable[Page]) -> list[schemas.PageReply]:
    read = schemas.PageReply.model_validate
    return [read(vars(it) | {"marks": list(it.marks.items())}) for it in shown]


def _faces(game: Game | Timeline, changed: Iterable[int]) -> dict[int, str]:
    return {cell: _FACE_NAMES[face] for cell, face in display.faces_changed(game, changed).items()}


def _cells(board: Board, indices: Iterable[int]) -> list[schemas.CellReply]:
    shown = []
    for index in indices:
        cell, (row, col) = board[index], divmod(index, board.cols)
        seen = schemas.CellReply(row=row, col=col, status=cell.status.value)
        if cell.status is CellStatus.DUG:
            seen["value"] = schemas.MINE if cell.type is CellType.MINE else cell.value
        shown.append(seen)
    return shown


def _place(index: int, cols: int) -> schemas.Place:
    return schemas.Place(row=index // cols, col=index % cols)

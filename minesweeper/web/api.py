"""The JSON routes. Their docstrings are shown in the OpenAPI description."""

import time
from datetime import UTC, datetime
from typing import Annotated, Any

from fastapi import APIRouter, Depends, HTTPException, Path, Query, Request, Response

from minesweeper.engine.errors import InputError
from minesweeper.engine.settings import Settings
from minesweeper.learning.lessons import LESSONS, Lesson
from minesweeper.play.game import Action
from minesweeper.play.session import Session
from minesweeper.records import codes
from minesweeper.records.files import file_name
from minesweeper.records.format import to_json
from minesweeper.web import reviews, schemas, views
from minesweeper.web.errors import Conflict, checked_move
from minesweeper.web.site import CurrentSite, Site
from minesweeper.web.storage.hosted import HostedGame

MAX_SCORES = 100

_REFUSED: dict[int | str, dict[str, Any]] = {
    "4XX": {"model": schemas.Refusal, "description": "Refused; nothing has changed."}
}
router = APIRouter(prefix="/api", responses=_REFUSED)

GameId = Annotated[str, Path(alias="id")]


async def _board_type(query: Annotated[schemas.BoardQuery, Depends()]) -> Settings:
    return Settings.from_data(query.model_dump())


async def _lesson(name: Annotated[str, Path(examples=list(LESSONS))]) -> Lesson:
    if name not in LESSONS:
        raise HTTPException(404, f"there is no such lesson; there are {', '.join(LESSONS)}")
    return LESSONS[name]


BoardType = Annotated[Settings, Depends(_board_type)]
NamedLesson = Annotated[Lesson, Depends(_lesson)]


@router.post("/games", status_code=201)
def new_game(body: schemas.NewGame, site: CurrentSite, request: Request) -> schemas.GameReply:
    """Start a game. The mines are dealt at the first dig, which is always safe."""
    site.limit_rate(request, "new game")
    settings = Settings.from_data(body.model_dump())
    return _host(site, Session(settings, name=body.name, clock=time.time))


@router.get("/games/{id}")
def get_game(game_id: GameId, site: CurrentSite) -> schemas.GameReply:
    """The game as its player sees it. The mines and the 3BV are told only once it is over."""

    def view(hosted: HostedGame) -> schemas.GameReply:
        game = hosted.session.game
        rank = site.leaderboard.rank(game_id, game.settings) if game.over else None
        return views.game(game_id, hosted.session, rank)

    return site.games.use(game_id, view)


@router.post("/games/{id}/moves")
async def make_move(
    game_id: GameId, body: schemas.NewMove, request: Request
) -> schemas.ProgressReply:
    """Dig, put on or take off a flag, or chord. The move is stored before it is answered."""

    def play(hosted: HostedGame) -> schemas.ProgressReply:
        board = hosted.session.game.board
        cell = board.index(body.row, body.col)
        if body.key in hosted.keys:  # the first reply was lost, so say all that it could have said
            return views.progress(hosted.session, sorted({cell, *views.touched_cells(board)}))
        return views.progress(_unfinished(hosted), hosted.play(body.action, cell, body.key))

    site: Site = request.app.state.site  # as a dependency, it would add a tenth to each move
    return await site.move(game_id, play)


@router.post("/games/{id}/hint")
async def take_hint(game_id: GameId, site: CurrentSite, request: Request) -> schemas.HintReply:
    """The easiest safe cell and why it is safe, or the best guess. Makes the game unranked."""

    def advise(hosted: HostedGame) -> schemas.HintReply:
        session = _unfinished(hosted)
        return views.hint(session.game.position, session.next_step(), session.ranking_note)

    return await site.solve(request, "hint", lambda: site.games.use(game_id, advise))


@router.post("/games/{id}/odds")
async def take_odds(game_id: GameId, site: CurrentSite, request: Request) -> schemas.OddsReply:
    """The chance of a mine under each cell. Makes the game unranked."""

    def analyse(hosted: HostedGame) -> schemas.OddsReply:
        return views.odds(_unfinished(hosted))

    return await site.solve(request, "odds", lambda: site.games.use(game_id, analyse))


@router.post("/games/{id}/name")
def name_game(game_id: GameId, body: schemas.NewName, site: CurrentSite) -> schemas.GameReply:
    """Put a name to a finished game that was played without one."""
    if site.games.use(game_id, _finished).name not in (schemas.ANONYMOUS, body.name):
        raise Conflict("this game already has a name")
    site.games.rename(game_id, body.name)
    return get_game(game_id, site)


@router.post("/games/{id}/retry", status_code=201)
def retry_game(
    game_id: GameId, site: CurrentSite, request: Request, body: schemas.Retry | None = None
) -> schemas.GameReply:
    """Start a new, unranked game from part-way through a finished one."""
    site.limit_rate(request, "new game")
    session = site.games.use(game_id, _finished)
    if body is None or body.moves is None:
        return _host(site, session.retry())
    return _host(site, session.rewound(checked_move(body.moves, len(session.moves))))


@router.post("/shared-games", status_code=201)
def new_shared_game(
    body: schemas.SharedGame, site: CurrentSite, request: Request
) -> schemas.GameReply:
    """Start an unranked game from a board code, with its starting cell dug."""
    site.limit_rate(request, "new game")
    board = codes.decode(body.code)
    session = Session(board.settings, name=body.name, mines=board.mines, clock=time.time)
    session.play(Action.DIG, board.start)
    return _host(site, session)


@router.post("/daily-games", status_code=201)
def new_daily_game(
    body: schemas.DailyGame, site: CurrentSite, request: Request
) -> schemas.GameReply:
    """Start an unranked game on a date's board, which is the same for everyone, already opened."""
    site.limit_rate(request, "new game")
    if abs((body.date - (today := datetime.now(UTC).date())).days) > 1:
        raise InputError(f"the date must be within a day of {today}, not {body.date}")
    return _host(site, Session.of_day(body.date, name=body.name, clock=time.time))


@router.get("/games/{id}/review", response_model=schemas.ReviewReply)
async def get_review(game_id: GameId, site: CurrentSite, request: Request) -> Response:
    """Every move of a finished game, graded by what the player could see at the time."""
    site.limit_rate(request, "review")
    return Response(await site.reviews.as_json(game_id), media_type="application/json")


@router.get("/games/{id}/clicks")
async def get_clicks(game_id: GameId, site: CurrentSite, request: Request) -> schemas.ClicksReply:
    """A won game's clicks, beside the fewest that were found to clear its board."""
    site.limit_rate(request, "review")
    return await site.reviews.clicks(game_id)


@router.get("/games/{id}/review/{moves}/hint")
async def get_past_hint(
    game_id: GameId, moves: Annotated[int, Path(ge=0)], site: CurrentSite, request: Request
) -> schemas.HintReply:
    """The hint for a finished game's position after that many moves."""
    site.limit_rate(request, "hint")
    return await site.reviews.about_move(game_id, moves, reviews.past_hint)


@router.get("/games/{id}/review/{move}/why")
async def get_reasons(
    game_id: GameId, move: Annotated[int, Path(ge=0)], site: CurrentSite, request: Request
) -> list[schemas.PageReply]:
    """Why a finished game's move, counted from 0, was good or bad: on the position before it."""
    site.limit_rate(request, "hint")
    return await site.reviews.about_move(game_id, move, reviews.reasons)


@router.get("/games/{id}/record")
def get_record(game_id: GameId, site: CurrentSite, request: Request) -> Response:
    """A finished game as a file that `minesweeper replay` opens."""
    site.limit_rate(request, "record")
    record = site.games.finished_record(game_id)
    download = {"Content-Disposition": f'attachment; filename="{file_name(record)}"'}
    return Response(to_json(record), media_type="application/json", headers=download)


@router.post("/lessons/{name}")
async def play_lesson(
    lesson: NamedLesson, body: schemas.LessonPlay, site: CurrentSite, request: Request
) -> schemas.ExerciseReply:
    """One of a lesson's boards after these moves, and what to say of it. Nothing is stored."""

    def replay() -> schemas.ExerciseReply:
        exercise, changed = lesson.exercise(body.board, body.seed), False
        rows, cols = exercise.position.rows, exercise.position.cols
        for move in body.moves:
            if move.row >= rows or move.col >= cols:
                raise InputError(f"row {move.row}, col {move.col} is not on a {rows}x{cols} board")
            changed = exercise.play(move.action, move.row * cols + move.col)
        if body.hint:
            exercise.hint()
        return views.exercise(exercise, changed)

    return await site.solve(request, f"lesson {lesson.name}", replay)


@router.get("/leaderboard")
def get_leaderboard(
    board: BoardType, site: CurrentSite, limit: Annotated[int, Query(ge=1, le=MAX_SCORES)] = 10
) -> schemas.Scores:
    """The fastest wins without help on one board type. The default is 16x16 with 40 mines."""
    return schemas.Scores(board_type=board.board_type, scores=site.leaderboard.top(board, limit))


@router.get("/health", status_code=204)
async def get_health() -> None:
    """Answers, with nothing, whenever the worker is up."""


def _host(site: Site, session: Session) -> schemas.GameReply:
    return views.game(site.games.add(session), session)


def _finished(hosted: HostedGame) -> Session:
    """A finished game never changes again, so it may be read without its lock."""
    if not hosted.session.game.over:
        raise Conflict("the game is not over yet")
    return hosted.session


def _unfinished(hosted: HostedGame) -> Session:
    if hosted.session.game.over:
        raise Conflict("the game is over")
    return hosted.session

"""The JSON routes. Their docstrings are shown in the OpenAPI description."""

import secrets
import time
import zlib
from collections.abc import Callable
from contextlib import suppress
from copy import deepcopy
from datetime import UTC, datetime
from functools import partial
from typing import Annotated, Any, TypeVar

from anyio import to_thread
from fastapi import APIRouter, Depends, Path, Query, Request, Response

from minesweeper.engine.board import Face
from minesweeper.engine.errors import InputError
from minesweeper.engine.settings import Settings
from minesweeper.learning.lessons import LESSONS, Lesson
from minesweeper.play import daily
from minesweeper.play.game import Action
from minesweeper.play.record import Record
from minesweeper.play.session import Session
from minesweeper.records import codes
from minesweeper.records.files import file_name
from minesweeper.records.format import to_json
from minesweeper.solver.no_guess import check_dealable, deal_no_guess
from minesweeper.web import player, schemas, views
from minesweeper.web.errors import Refused
from minesweeper.web.site import CurrentSite, Site, site_of
from minesweeper.web.storage.hosted import Deals, HostedGame, NotDealt

T = TypeVar("T")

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
        raise Refused(404, f"there is no such lesson; there are {', '.join(LESSONS)}")
    return LESSONS[name]


BoardType = Annotated[Settings, Depends(_board_type)]
NamedLesson = Annotated[Lesson, Depends(_lesson)]


def _limited(kind: str) -> list[Any]:
    async def count(request: Request, site: CurrentSite) -> None:
        site.limit_rate(request, kind)

    return [Depends(count)]


_starts = partial(router.post, status_code=201, dependencies=_limited("new game"))


@_starts("/games")
async def new_game(body: schemas.NewGame, site: CurrentSite, request: Request) -> schemas.GameReply:
    """Start a game. The mines are dealt at the first dig, which is always safe."""
    settings = Settings.from_data(body.model_dump())
    if settings.no_guess and not settings.preset:
        await site.pool.once(("dealable", settings), lambda: partial(check_dealable, settings))
    begin = partial(Session, settings, name=body.name, clock=time.time)
    return await _host(site, request, body, begin)


@_starts("/shared-games")
async def new_shared_game(
    body: schemas.SharedGame, site: CurrentSite, request: Request
) -> schemas.GameReply:
    """Start an unranked game from a board code, with its starting cell dug."""

    def begin() -> Session:
        board = codes.decode(body.code)
        session = Session(board.settings, name=body.name, mines=board.mines, clock=time.time)
        session.play(Action.DIG, board.start)
        return session

    return await _host(site, request, body, begin)


@_starts("/daily-games")
async def new_daily_game(
    body: schemas.DailyGame, site: CurrentSite, request: Request
) -> schemas.GameReply:
    """Start an unranked game on a date's board, already opened. A browser gets one a date."""
    if abs((body.date - (today := datetime.now(UTC).date())).days) > 1:
        raise InputError(f"the date must be within a day of {today}, not {body.date}")
    board, browser = daily.board_of(body.date), player.player_of(request)
    mines = await _deal(site, body.date, board, daily.first_dig(board))
    begin = partial(Session.of_day, body.date, name=body.name, mines=mines, clock=time.time)
    return await _host(site, request, body, begin, browser and player.game_id(browser, body.date))


@_starts("/games/{id}/retry")
async def retry_game(
    game_id: GameId, site: CurrentSite, request: Request, body: schemas.Retry | None = None
) -> schemas.GameReply:
    """Start a new, unranked game from part-way through a finished one."""
    asked = body or schemas.Retry.model_validate({})

    def begin() -> Session:
        session = site.games.use(game_id, _finished)
        if asked.moves is None:
            return session.retry()
        return session.rewound(_checked_move(asked.moves, len(session.moves)))

    return await _host(site, request, asked, begin)


@router.get("/games/{id}")
def get_game(game_id: GameId, site: CurrentSite) -> schemas.GameReply:
    """The game as its player sees it. The mines and the 3BV are told only once it is over."""

    def view(hosted: HostedGame) -> schemas.GameReply:
        return views.game(game_id, hosted.session, hosted.session.game.board.touched())

    return _with_standing(site, site.games.use(game_id, view))


@router.post("/games/{id}/moves")
async def make_move(
    game_id: GameId, body: schemas.NewMove, request: Request
) -> schemas.ProgressReply:
    """Dig, put on or take off a flag, or chord. The move is stored before it is answered."""
    site = await site_of(request)  # as a dependency, it would add a tenth to each move

    def play(hosted: HostedGame, deals: Deals) -> schemas.ProgressReply:
        board = hosted.session.game.board
        cell = board.index(body.row, body.col)
        if body.key in hosted.keys:  # the first reply was lost, so say all that it could have said
            return views.progress(hosted.session, sorted({cell, *board.touched()}))
        return views.progress(_unfinished(hosted), _play(hosted, body, deals))

    return await _dealing(site, game_id, play)


@router.post("/games/{id}/batch")
async def make_moves(game_id: GameId, body: schemas.Batch, request: Request) -> schemas.GameReply:
    """Make moves in order, all or none. Those already made, or after the end, are passed over."""
    site = await site_of(request)

    def play(hosted: HostedGame, deals: Deals) -> schemas.GameReply:
        for move in body.moves:
            if not (move.key in hosted.keys or hosted.session.game.over):
                _play(hosted, move, deals)
        return views.game(game_id, hosted.session, hosted.changed_since(body.since))

    reply = await _dealing(site, game_id, play)
    return await to_thread.run_sync(_with_standing, site, reply) if reply.won else reply


@router.post("/games/{id}/hint", dependencies=_limited("hint"))
async def take_hint(game_id: GameId, site: CurrentSite) -> schemas.HintReply:
    """The easiest safe cell and why it is safe, or the best guess. Makes the game unranked."""

    def ask(hosted: HostedGame) -> Callable[[], schemas.HintReply]:
        session = _unfinished(hosted)
        return partial(views.hint, *session.question_for_hint(), session.ranking_note)

    return await site.pool.run(lambda: site.games.use(game_id, ask))


@router.post("/games/{id}/odds", dependencies=_limited("odds"))
async def take_odds(game_id: GameId, site: CurrentSite) -> schemas.OddsReply:
    """The chance of a mine under each cell. Makes the game unranked."""

    def ask(hosted: HostedGame) -> Callable[[], schemas.OddsReply]:
        session = _unfinished(hosted)
        return partial(views.odds, session.position_for_help(), session.ranking_note)

    return await site.pool.run(lambda: site.games.use(game_id, ask))


@router.post("/games/{id}/name")
def name_game(game_id: GameId, body: schemas.NewName, site: CurrentSite) -> schemas.GameReply:
    """Put a name to a finished game that was played without one."""

    def rename(hosted: HostedGame) -> None:
        if _finished(hosted).name not in (schemas.ANONYMOUS, body.name):
            raise Refused(409, "this game already has a name")
        hosted.session.name = body.name

    site.games.use(game_id, rename)
    return get_game(game_id, site)


@router.get(
    "/games/{id}/review", response_model=schemas.ReviewReply, dependencies=_limited("review")
)
async def get_review(game_id: GameId, site: CurrentSite) -> Response:
    """Every move of a finished game, graded by what the player could see at the time."""
    reviewed = await _of_record(site, game_id, views.reviewed)
    reply = await to_thread.run_sync(zlib.decompress, reviewed.reply)
    return Response(reply, media_type="application/json")


@router.get("/games/{id}/clicks", dependencies=_limited("review"))
async def get_clicks(game_id: GameId, site: CurrentSite) -> schemas.ClicksReply:
    """A won game's clicks, beside the fewest that were found to clear its board."""
    if found := await _of_record(site, game_id, views.clicks):
        return found
    raise Refused(409, "only a won game has its clicks compared")


@router.get("/games/{id}/review/{moves}/hint", dependencies=_limited("hint"))
async def get_past_hint(
    game_id: GameId, moves: Annotated[int, Path(ge=0)], site: CurrentSite
) -> schemas.HintReply:
    """The hint for a finished game's position after that many moves."""
    return await _about_move(site, game_id, moves, views.past_hint)


@router.get("/games/{id}/review/{move}/why", dependencies=_limited("hint"))
async def get_reasons(
    game_id: GameId, move: Annotated[int, Path(ge=0)], site: CurrentSite
) -> list[schemas.PageReply]:
    """Why a finished game's move, counted from 0, was good or bad: on the position before it."""
    return await _about_move(site, game_id, move, views.reasons)


@router.get("/games/{id}/record", dependencies=_limited("record"))
def get_record(game_id: GameId, site: CurrentSite) -> Response:
    """A finished game as a file that `minesweeper replay` opens."""
    record = site.games.finished_record(game_id)
    download = {"Content-Disposition": f'attachment; filename="{file_name(record)}"'}
    return Response(to_json(record), media_type="application/json", headers=download)


@router.post("/lessons/{name}")
async def play_lesson(
    lesson: NamedLesson, body: schemas.LessonPlay, site: CurrentSite, request: Request
) -> schemas.ExerciseReply:
    """One of a lesson's boards after these moves, and what to say of it. Nothing is stored."""
    site.limit_rate(request, f"lesson {lesson.name}")
    which = body.board, body.seed if body.board else 0
    untouched = await site.pool.once((lesson.name, which), lambda: partial(lesson.exercise, *which))

    def replay() -> schemas.ExerciseReply:
        exercise, changed = deepcopy(untouched), False
        rows, cols = exercise.position.rows, exercise.position.cols
        for move in body.moves:
            if move.row >= rows or move.col >= cols:
                raise InputError(f"row {move.row}, col {move.col} is not on a {rows}x{cols} board")
            changed = exercise.play(move.action, move.row * cols + move.col)
        if body.hint:
            exercise.hint()
        return views.exercise(exercise, changed)

    return await to_thread.run_sync(replay)


@router.post("/claims", dependencies=_limited("progress"))
def claim_games(body: schemas.Claims, site: CurrentSite, request: Request) -> dict[str, int]:
    """Count these games as this browser's, unless they are another's."""
    browser, claimed = player.player_of(request), 0

    def claim(hosted: HostedGame) -> bool:
        hosted.player = hosted.player or browser
        return bool(browser) and hosted.player == browser

    for game_id in body.games:
        with suppress(Refused):  # it has expired
            claimed += site.games.use(game_id, claim)
    return {"claimed": claimed}


@router.post("/dailies", dependencies=_limited("progress"))
def get_dailies(
    body: schemas.DailyStanding, site: CurrentSite, request: Request
) -> schemas.DailiesReply:
    """This browser's attempts at the daily boards, and its streak on this date."""
    unended = [stored.id for stored in body.stored if not stored.line]
    claim_games(schemas.Claims(games=unended), site, request)
    browser = player.player_of(request)
    return player.dailies(browser, site.games.played_by(browser), body)


@router.get("/leaderboard")
def get_leaderboard(
    board: BoardType, site: CurrentSite, limit: Annotated[int, Query(ge=1, le=MAX_SCORES)] = 10
) -> schemas.Scores:
    """The fastest wins without help on one board type. The default is 16x16 with 40 mines."""
    return schemas.Scores(board_type=board.board_type, scores=site.leaderboard.top(board, limit))


@router.get("/health", status_code=204)
async def get_health() -> None:
    """Answers, with nothing, whenever the worker is up."""


async def _host(
    site: Site,
    request: Request,
    body: schemas.Start,
    begin: Callable[[], Session],
    game_id: str | None = None,
) -> schemas.GameReply:
    """The game's id follows from the request, so a repeated one finds its game already there."""
    secret = body.key or secrets.token_hex()
    game_id = game_id or player.game_id(secret, request.url.path, body.model_dump_json())
    await to_thread.run_sync(lambda: site.games.add(game_id, begin(), player.player_of(request)))
    return await to_thread.run_sync(get_game, game_id, site)


def _play(hosted: HostedGame, move: schemas.NewMove, deals: Deals) -> list[int]:
    board = hosted.session.game.board
    cell = board.index(move.row, move.col)
    is_chord = move.or_chord and board[cell] < Face.HIDDEN
    return hosted.play(Action.CHORD if is_chord else move.action, cell, move.key, deals)


async def _dealing(site: Site, game_id: str, play: Callable[[HostedGame, Deals], T]) -> T:
    """Make moves. If they need a no-guess board, have it dealt, and make them afresh."""
    deals: dict[int, frozenset[int]] = {}
    while True:
        try:
            return await site.in_line(
                lambda: site.games.use(game_id, lambda game: play(game, deals))
            )
        except NotDealt as wanted:
            deals[wanted.first] = await _deal(site, game_id, wanted.settings, wanted.first)


async def _deal(site: Site, game: object, settings: Settings, first: int) -> frozenset[int]:
    return await site.pool.once((game, first), lambda: partial(deal_no_guess, settings, first))


async def _of_record(site: Site, game_id: str, job: Callable[[Record], T]) -> T:
    record = partial(site.games.finished_record, game_id)
    return await site.pool.once((job, game_id), lambda: partial(job, record()))


async def _about_move(site: Site, game_id: str, move: int, job: Callable[[bytes, int], T]) -> T:
    reviewed = await _of_record(site, game_id, views.reviewed)
    _checked_move(move, reviewed.moves)
    return await site.pool.run(lambda: partial(job, reviewed.review, move))


def _checked_move(move: int, made: int) -> int:
    if move >= made:
        raise InputError(f"moves must be below {made}, when this game ended")
    return move


def _with_standing(site: Site, game: schemas.GameReply) -> schemas.GameReply:
    if game.ending:
        game.ending.rank, game.ending.against_best = site.leaderboard.standing(game.id)
    return game


def _finished(hosted: HostedGame) -> Session:
    """A finished game never changes again, so it may be read without its lock."""
    if not hosted.session.game.over:
        raise Refused(409, "the game is not over yet")
    return hosted.session


def _unfinished(hosted: HostedGame) -> Session:
    if hosted.session.game.over:
        raise Refused(409, "the game is over")
    return hosted.session

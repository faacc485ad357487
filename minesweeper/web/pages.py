"""The pages and menus. Play itself goes through the API."""

import random
from calendar import day_name
from pathlib import Path
from typing import Annotated, Any
from urllib.parse import urlencode

from fastapi import APIRouter, Query, Request
from fastapi.responses import HTMLResponse
from jinja2 import Environment, FileSystemLoader, StrictUndefined

from minesweeper.engine.geometry import MAX_SIDE
from minesweeper.engine.settings import LEVELS, PRESETS, Settings
from minesweeper.engine.wording import counted
from minesweeper.learning.lessons import BOARDS, LESSONS, TOUCH_WORDS
from minesweeper.play import daily
from minesweeper.play.display import LEVELS_MEAN
from minesweeper.play.record import MAX_NAME
from minesweeper.records.statistics import statistics_of
from minesweeper.web import player
from minesweeper.web.api import MAX_SCORES, BoardType, GameId, NamedLesson, get_game, play_lesson
from minesweeper.web.errors import STATUSES, Refused
from minesweeper.web.schemas import ANONYMOUS, MAX_LESSON_SEED, LessonPlay
from minesweeper.web.site import CurrentSite, Site
from minesweeper.web.storage.hosted import PlayedGame

OTHER_BOARDS = 12
UNFINISHED = 5
LATEST = 10

router = APIRouter(include_in_schema=False)


def _leaderboard_url(board: Settings) -> str:
    return "/leaderboard?" + urlencode(board.type_data)


_templates = Environment(
    loader=FileSystemLoader(Path(__file__).with_name("templates")),
    autoescape=True,
    undefined=StrictUndefined,
    trim_blocks=True,
    lstrip_blocks=True,
)
_templates.policies["json.dumps_kwargs"] = {}  # the default sorts keys, and figures have an order
_templates.globals.update(
    anonymous=ANONYMOUS,
    counted=counted,
    presets=PRESETS,
    scripts={script.stem for script in Path(__file__).with_name("static").glob("js/*.js")},
    lessons=list(LESSONS.values()),
    touch_words=list(TOUCH_WORDS.items()),
    max_side=MAX_SIDE,
    max_name=MAX_NAME,
    leaderboard_url=_leaderboard_url,
)


def render(page: str, **values: Any) -> HTMLResponse:
    return HTMLResponse(_templates.get_template(f"{page}.html").render(page=page, **values))


def _page(request: Request, page: str, **values: Any) -> HTMLResponse:
    """A refusal sets no cookie: it may answer another site's form, which comes without ours."""
    response = render(page, **values)
    player.remember(request, response)
    return response


def _unfinished(site: Site, request: Request, but: str = "") -> list[PlayedGame]:
    games = site.games.played_by(player.player_of(request), only_unfinished=True)
    return [game for game in games if game.id != but][:UNFINISHED]


@router.get("/")
def home(request: Request, site: CurrentSite) -> HTMLResponse:
    return _page(request, "home", levels=LEVELS_MEAN, unfinished=_unfinished(site, request))


@router.get("/games/{id}")
def play(request: Request, game_id: GameId, site: CurrentSite) -> HTMLResponse:
    settings = site.games.use(game_id, lambda hosted: hosted.session.game.settings)
    others = _unfinished(site, request, but=game_id)
    return _page(
        request, "play", game=get_game(game_id, site), settings=settings, unfinished=others
    )


@router.get("/games/{id}/review")
def review(request: Request, game_id: GameId, site: CurrentSite) -> HTMLResponse:
    game = get_game(game_id, site)
    if not game.game_over:
        raise Refused(409, "a game can be reviewed once it is over")
    return _page(request, "review", game=game)


@router.get("/learn")
def learn(request: Request) -> HTMLResponse:
    return _page(request, "learn")


@router.get("/learn/{name}")
async def lesson_board(
    lesson: NamedLesson,
    site: CurrentSite,
    request: Request,
    board: Annotated[int, Query(ge=0, lt=BOARDS)] = 0,
    seed: Annotated[int | None, Query(ge=0, le=MAX_LESSON_SEED)] = None,
) -> HTMLResponse:
    if seed is None:
        seed = random.randint(0, MAX_LESSON_SEED)
    asked = LessonPlay(board=board, seed=seed)
    start = await play_lesson(lesson, asked, site, request)
    return _page(request, "lesson", lesson=lesson, asked=asked, boards=BOARDS, start=start)


@router.get("/daily")
def daily_board(request: Request) -> HTMLResponse:
    """It lists the week, because only the browser knows the player's date."""
    boards = [Settings(*PRESETS[preset].shape, level=level) for preset, level in daily.WEEK]
    return _page(request, "daily", week=zip(day_name, boards, strict=True), levels=LEVELS_MEAN)


@router.get("/progress")
def progress(request: Request, site: CurrentSite) -> HTMLResponse:
    site.limit_rate(request, "progress")
    games = site.games.played_by(player.player_of(request))
    boards = statistics_of([game.entry for game in games if game.over])
    mistake = player.commonest_mistake(games)
    return _page(request, "progress", boards=boards, latest=games[:LATEST], mistake=mistake)


@router.get("/leaderboard")
def leaderboard(request: Request, board: BoardType, site: CurrentSite) -> HTMLResponse:
    played = site.leaderboard.boards(OTHER_BOARDS + (2 + len(LEVELS)) * len(PRESETS))
    others = [other for other in played if not other.preset]
    scores = site.leaderboard.top(board, MAX_SCORES)
    sizes = [Settings.from_data(preset.type_data | board.variant) for preset in PRESETS.values()]
    dealings = [Settings(*board.shape, no_guess=on) for on in (False, True)]
    dealings += [Settings(*board.shape, level=level) for level in LEVELS]
    tabs = {"sizes": sizes, "dealings": dealings, "others": others[:OTHER_BOARDS]}
    return _page(request, "leaderboard", board=board, scores=scores, **tabs)


@router.get("/how-to-play")
def how_to_play(request: Request) -> HTMLResponse:
    return _page(request, "how-to-play")


@router.get("/docs")
def docs(request: Request) -> HTMLResponse:
    """FastAPI's own page would load its scripts from another site."""
    app = request.app
    return _page(request, "docs", api=app.openapi(), limits=app.state.limits, statuses=STATUSES)

"""The pages and menus. Play itself goes through the API."""

import random
from calendar import day_name
from collections.abc import Callable
from pathlib import Path
from typing import Annotated, Any
from urllib.parse import urlencode

from fastapi import APIRouter, Depends, Query, Request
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
    lessons=list(LESSONS.values()),
    touch_words=list(TOUCH_WORDS.items()),
    max_side=MAX_SIDE,
    max_name=MAX_NAME,
    leaderboard_url=_leaderboard_url,
)


def render(page: str, **values: Any) -> HTMLResponse:
    return HTMLResponse(_templates.get_template(f"{page}.html").render(page=page, **values))


async def _page(request: Request) -> Callable[..., HTMLResponse]:
    """A refusal sets no cookie: it may answer another site's form, which comes without ours."""

    def with_cookie(page: str, **values: Any) -> HTMLResponse:
        response = render(page, **values)
        player.remember(request, response)
        return response

    return with_cookie


Page = Annotated[Callable[..., HTMLResponse], Depends(_page)]
Player = Annotated[str | None, Depends(player.player_of)]


def _unfinished(site: Site, browser: str | None, but: str = "") -> list[dict[str, str]]:
    games = [it for it in site.games.played_by(browser, only_unfinished=True) if it.id != but]
    return [{"id": it.id, "board_type": it.entry.board.board_type} for it in games[:UNFINISHED]]


@router.get("/")
def home(page: Page, site: CurrentSite, browser: Player) -> HTMLResponse:
    return page("home", levels=LEVELS_MEAN, unfinished=_unfinished(site, browser))


@router.get("/games/{id}")
def play(page: Page, game_id: GameId, site: CurrentSite, browser: Player) -> HTMLResponse:
    settings = site.games.use(game_id, lambda hosted: hosted.session.game.settings)
    others = _unfinished(site, browser, but=game_id)
    return page("play", game=get_game(game_id, site), settings=settings, unfinished=others)


@router.get("/games/{id}/review")
def review(page: Page, game_id: GameId, site: CurrentSite) -> HTMLResponse:
    game = get_game(game_id, site)
    if not game.game_over:
        raise Refused(409, "a game can be reviewed once it is over")
    return page("review", game=game)


@router.get("/learn")
def learn(page: Page) -> HTMLResponse:
    return page("learn")


@router.get("/learn/{name}")
async def lesson_board(
    page: Page,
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
    return page("lesson", lesson=lesson, asked=asked, boards=BOARDS, start=start)


@router.get("/daily")
def daily_board(page: Page) -> HTMLResponse:
    """It lists the week, because only the browser knows the player's date."""
    boards = [Settings(*PRESETS[preset].shape, level=level) for preset, level in daily.WEEK]
    return page("daily", week=zip(day_name, boards, strict=True), levels=LEVELS_MEAN)


@router.get("/progress")
def progress(page: Page, site: CurrentSite, browser: Player, request: Request) -> HTMLResponse:
    site.limit_rate(request, "progress")
    games = site.games.played_by(browser)
    boards = statistics_of([game.entry for game in games if game.over])
    mistake = player.commonest_mistake(games)
    return page("progress", boards=boards, latest=games[:LATEST], mistake=mistake)


@router.get("/leaderboard")
def leaderboard(page: Page, board: BoardType, site: CurrentSite) -> HTMLResponse:
    played = site.leaderboard.boards(OTHER_BOARDS + (2 + len(LEVELS)) * len(PRESETS))
    others = [other for other in played if not other.preset]
    scores = site.leaderboard.top(board, MAX_SCORES)
    sizes = [Settings.from_data(it.type_data | board.variant) for it in PRESETS.values()]
    dealings = [Settings(*board.shape, no_guess=it) for it in (False, True)]
    dealings += [Settings(*board.shape, level=it) for it in LEVELS]
    tabs = {"sizes": sizes, "dealings": dealings, "others": others[:OTHER_BOARDS]}
    return page("leaderboard", board=board, scores=scores, **tabs)


@router.get("/how-to-play")
def how_to_play(page: Page) -> HTMLResponse:
    return page("how-to-play")


@router.get("/docs")
def docs(page: Page, request: Request) -> HTMLResponse:
    """FastAPI's own page would load its scripts from another site."""
    app = request.app
    return page("docs", api=app.openapi(), limits=app.state.limits, statuses=STATUSES)

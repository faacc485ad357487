"""What a browser's games add up to. There are no accounts: a cookie names the browser."""

import hashlib
import re
import secrets
from collections import Counter
from datetime import date, timedelta
from typing import NamedTuple

from fastapi import Request, Response

from minesweeper.learning.lessons import LESSONS, Lesson
from minesweeper.play import daily
from minesweeper.records import streak
from minesweeper.solver.grading import Assessment
from minesweeper.web import schemas
from minesweeper.web.storage.hosted import ID, PlayedGame

COOKIE = "minesweeper"
COOKIE_DAYS = 400  # the most that browsers allow. Each page renews it.
DAILIES_SHOWN = 7


def player_of(request: Request) -> str | None:
    cookie = request.cookies.get(COOKIE, "")
    return cookie if re.fullmatch(ID, cookie) else None


def remember(request: Request, response: Response) -> None:
    player, seconds = player_of(request) or secrets.token_hex(16), COOKIE_DAYS * 24 * 3600
    response.set_cookie(COOKIE, player, seconds, httponly=True, secure=request.url.is_secure)


def game_id(*parts: object) -> str:
    """The same parts give the same game, so one of them must be a secret."""
    return hashlib.sha256(" ".join(map(str, parts)).encode()).hexdigest()[:32]


class Mistake(NamedTuple):
    assessment: Assessment
    losses: int
    lesson: Lesson


def commonest_mistake(games: list[PlayedGame]) -> Mistake | None:
    """What lost the most games, with the lesson that the most of those called for."""
    lessons: dict[Assessment, list[str]] = {}
    for game in games:
        if game.lesson and (verdict := Assessment(game.entry.verdict or "safe")).is_mistake:
            lessons.setdefault(verdict, []).append(game.lesson)
    if not lessons:
        return None
    verdict = max(lessons, key=lambda kind: len(lessons[kind]))
    ((name, _),) = Counter(lessons[verdict]).most_common(1)
    return Mistake(verdict, len(lessons[verdict]), LESSONS[name])


def dailies(
    player: str | None, games: list[PlayedGame], asked: schemas.DailyStanding
) -> schemas.DailiesReply:
    """Only the game that the daily route gave counts, not its board played again."""
    carried = {stored.id for stored in asked.stored}
    attempts: dict[date, tuple[str, streak.DailyAttempt]] = {}
    for game in games:  # the latest first, so the first begun stays
        day = daily.day_of_seed(game.seed)
        if day and (game.id == game_id(player, day) or game.id in carried):
            result, unranked = game.entry.result, game.entry.unranked
            attempts[day] = game.id, streak.DailyAttempt(day, result, unranked, not game.over)
    extended = {
        day: attempt.extends_streak
        for day, (_, attempt) in attempts.items()
        if not attempt.is_under_way
    }
    ended = [stored for stored in asked.stored if stored.line]
    for stored in ended:
        extended[stored.date] = False
        extended |= {stored.date - timedelta(back): True for back in range(stored.streak)}

    shown = {stored.date: schemas.AttemptReply.of(stored, over=True) for stored in ended}
    for stored in asked.stored:
        if stored.date not in shown.keys() | attempts.keys():  # its game has expired
            gone = schemas.AttemptReply.of(stored, id="", over=False, outcome="not finished")
            shown[stored.date] = gone
    for day in sorted(attempts.keys() - shown.keys())[-DAILIES_SHOWN:]:
        game_of_day, attempt = attempts[day]
        line = streak.DailyStanding(attempt, streak.streak_on(day, extended.get)).line
        shown[day] = schemas.AttemptReply(
            date=day, id=game_of_day, over=day in extended, outcome=attempt.outcome, line=line
        )
    latest = [shown[day] for day in sorted(shown, reverse=True)[:DAILIES_SHOWN]]
    return schemas.DailiesReply(streak=streak.streak_on(asked.date, extended.get), attempts=latest)

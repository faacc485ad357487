"""The fastest ranked wins. A game's score is a column of its own row, so it is listed once."""

from datetime import UTC, datetime

from sqlalchemy import ColumnElement, Engine, and_, func, or_, select

from minesweeper.engine.settings import Settings
from minesweeper.web.schemas import Score
from minesweeper.web.storage.tables import BOARD_TYPE, games

_scored = games.c.score.is_not(None)


class Leaderboard:
    def __init__(self, engine: Engine) -> None:
        self._engine = engine

    def top(self, settings: Settings, limit: int) -> list[Score]:
        """Equal times are in the order in which they were set."""
        query = (
            select(*games.c["name", "score", "bbbv", "touched"])
            .where(_wins_on(settings))
            .order_by(games.c.score, games.c.touched)
            .limit(limit)
        )
        with self._engine.connect() as connection:
            rows = connection.execute(query).all()
        return [
            Score(
                rank=rank,
                name=row.name,
                seconds=row.score,
                bbbv=row.bbbv,
                date=datetime.fromtimestamp(row.touched, UTC).date(),
            )
            for rank, row in enumerate(rows, 1)
        ]

    def rank(self, game_id: str, settings: Settings) -> int | None:
        """A game's place, if it is a ranked win."""
        with self._engine.connect() as connection:
            query = select(*games.c["score", "touched"]).where(games.c.id == game_id, _scored)
            if (own := connection.execute(query).first()) is None:
                return None
            ahead = or_(games.c.score < own.score, games.c.touched < own.touched)
            count = select(func.count()).where(
                _wins_on(settings), games.c.score <= own.score, ahead
            )
            return connection.execute(count).scalar_one() + 1

    def boards(self, limit: int) -> list[Settings]:
        """The board types with the most wins."""
        query = (
            select(*BOARD_TYPE)
            .where(_scored)
            .group_by(*BOARD_TYPE)
            .order_by(func.count().desc(), *BOARD_TYPE)
            .limit(limit)
        )
        with self._engine.connect() as connection:
            return [Settings(**row) for row in connection.execute(query).mappings()]


def _wins_on(settings: Settings) -> ColumnElement[bool]:
    wanted = (*settings.shape, settings.no_guess)
    return and_(_scored, *(column == it for column, it in zip(BOARD_TYPE, wanted, strict=True)))

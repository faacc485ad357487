"""The fastest ranked wins. A game's score is a column of its own row, so it is listed once."""

from datetime import UTC, datetime

from sqlalchemy import Engine, func, or_, select

from minesweeper.engine.settings import Settings
from minesweeper.web.schemas import Score
from minesweeper.web.storage.database import SCORED, games


class Leaderboard:
    def __init__(self, engine: Engine) -> None:
        self._engine = engine

    def top(self, settings: Settings, limit: int) -> list[Score]:
        """Equal times are in the order in which they were set."""
        query = (
            select(*games.c["name", "score", "bbbv", "touched"])
            .where(SCORED, games.c.board_type == settings.key)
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

    def rank(self, game_id: str) -> int | None:
        """A game's place, if it is a ranked win."""
        with self._engine.connect() as connection:
            query = select(*games.c["board_type", "score", "touched"]).where(
                games.c.id == game_id, SCORED
            )
            if (own := connection.execute(query).first()) is None:
                return None
            ahead = or_(games.c.score < own.score, games.c.touched < own.touched)
            count = select(func.count()).where(
                SCORED, games.c.board_type == own.board_type, games.c.score <= own.score, ahead
            )
            return connection.execute(count).scalar_one() + 1

    def boards(self, limit: int) -> list[Settings]:
        """The board types with the most wins."""
        query = (
            select(games.c.board_type)
            .where(SCORED)
            .group_by(games.c.board_type)
            .order_by(func.count().desc(), games.c.board_type)
            .limit(limit)
        )
        with self._engine.connect() as connection:
            return [Settings.from_key(key) for key in connection.scalars(query)]

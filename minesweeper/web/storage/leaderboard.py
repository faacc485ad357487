"""The fastest ranked wins. A game's score is a column of its own row, so it is listed once."""

from datetime import UTC, datetime

from sqlalchemy import Engine, func, or_, select

from minesweeper.engine.settings import Settings
from minesweeper.play.display import against_best
from minesweeper.web.schemas import Score
from minesweeper.web.storage.database import SCORED, games


class Leaderboard:
    def __init__(self, engine: Engine) -> None:
        self._engine = engine

    def top(self, settings: Settings, limit: int) -> list[Score]:
        """Equal times are in the order in which they were set."""
        query = (
            select(*games.c["name", "bbbv", "touched"], games.c.score.label("seconds"))
            .where(SCORED, games.c.board_type == settings.key)
            .order_by(games.c.score, games.c.touched)
            .limit(limit)
        )
        with self._engine.connect() as connection:
            rows = connection.execute(query).all()
        return [
            Score.of(row, rank=rank, date=datetime.fromtimestamp(row.touched, UTC).date())
            for rank, row in enumerate(rows, 1)
        ]

    def standing(self, game_id: str) -> tuple[int | None, str]:
        """A ranked win's place, and how it compares with its browser's earlier best."""
        with self._engine.connect() as connection:
            query = select(*games.c["board_type", "score", "touched", "player"])
            own = connection.execute(query.where(games.c.id == game_id, SCORED)).first()
            if own is None:
                return None, ""
            rivals = SCORED, games.c.board_type == own.board_type
            is_earlier = games.c.touched < own.touched
            is_ahead = games.c.score <= own.score, or_(games.c.score < own.score, is_earlier)
            rank = (
                connection.execute(select(func.count()).where(*rivals, *is_ahead)).scalar_one() + 1
            )
            if own.player is None:
                return rank, ""
            earlier = games.c.player == own.player, is_earlier
            best = connection.scalar(select(func.min(games.c.score)).where(*rivals, *earlier))
            return rank, against_best(own.score, best, best is None or own.score < best)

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

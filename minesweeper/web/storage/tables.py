"""The schema. A change to it raises `VERSION`, and must bring older databases along."""

from sqlalchemy import (
    JSON,
    Boolean,
    Column,
    Double,
    ForeignKey,
    Index,
    Integer,
    MetaData,
    String,
    Table,
)

VERSION = 1

metadata = MetaData()

versions = Table("minesweeper_schema", metadata, Column("version", Integer, primary_key=True))

# Times of day are seconds since 1970.
games = Table(
    "minesweeper_games",
    metadata,
    Column("id", String, primary_key=True),
    Column("revision", Integer, nullable=False),  # rises with every change
    Column("name", String, nullable=False),
    Column("rows", Integer, nullable=False),
    Column("cols", Integer, nullable=False),
    Column("mines", Integer, nullable=False),
    Column("no_guess", Boolean, nullable=False),
    Column("first_click", String, nullable=False),
    Column("layout", JSON(none_as_null=True)),  # the mines' cells, once dealt
    Column("bbbv", Integer),
    Column("unranked", String, nullable=False),  # the reasons, split by commas
    Column("moves", Integer, nullable=False),
    Column("over", Boolean, nullable=False),
    Column("score", Double),  # the seconds of a ranked win
    Column("started", Double, nullable=False),
    Column("clock_zero", Double),  # when the game's clock read 0
    Column("touched", Double, nullable=False),
)
_scored = games.c.score.is_not(None)
BOARD_TYPE = (games.c.rows, games.c.cols, games.c.mines, games.c.no_guess)
Index(
    "minesweeper_leaderboard",
    *BOARD_TYPE,
    games.c.score,
    sqlite_where=_scored,
    postgresql_where=_scored,
)
Index("minesweeper_unfinished", games.c.over)

# Only ever appended to, so a worker can fetch just the moves that it has not seen.
moves = Table(
    "minesweeper_moves",
    metadata,
    Column("game", ForeignKey(games.c.id, ondelete="CASCADE"), primary_key=True),
    Column("number", Integer, primary_key=True),  # from 0
    Column("action", String, nullable=False),
    Column("cell", Integer, nullable=False),
    Column("seconds", Double, nullable=False),
    Column("key", String),  # the client's own name for the move
    sqlite_with_rowid=False,
)

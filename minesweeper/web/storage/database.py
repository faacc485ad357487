"""The tables, in SQLite or PostgreSQL. A change to them raises `VERSION`, and adds an upgrade."""

import sqlite3
import time
from contextvars import ContextVar
from typing import Any

import sqlalchemy as sql
from sqlalchemy import URL, Column, Connection, Engine
from sqlalchemy.exc import ArgumentError, DBAPIError
from sqlalchemy.pool import ConnectionPoolEntry

from minesweeper.engine.errors import InputError
from minesweeper.engine.settings import Settings
from minesweeper.records.home import data_folder

VERSION = 3
FILE_NAME = "server.sqlite3"
# SQLite has one writer at a time. Threads that queue for one connection are woken at once,
# where threads with a connection each would sleep and poll for the file's lock.
CONNECTIONS = {"sqlite": 1, "postgresql": 4}
# A request waits for a locked file until this long after it arrived, so that the waits of those
# in line do not add up. It may wait as long again for the connection.
WAIT_SECONDS = 10
arrived: ContextVar[float] = ContextVar("arrived")  # on the monotonic clock
_DRIVERS = {
    "sqlite": "sqlite",
    "sqlite+pysqlite": "sqlite",
    "postgres": "postgresql+psycopg",
    "postgresql": "postgresql+psycopg",
    "postgresql+psycopg": "postgresql+psycopg",
}
_SCHEMA_LOCK = 0x4D494E45  # any number that all servers agree on

metadata = sql.MetaData()

versions = sql.Table(
    "minesweeper_schema", metadata, Column("version", sql.Integer, primary_key=True)
)

# Times of day are seconds since 1970.
games = sql.Table(
    "minesweeper_games",
    metadata,
    Column("id", sql.String, primary_key=True),
    Column("revision", sql.Integer, nullable=False),  # rises with every change
    Column("name", sql.String, nullable=False),
    Column("settings", sql.JSON, nullable=False),  # Settings.to_data()
    Column("board_type", sql.String, nullable=False),  # Settings.key
    Column("layout", sql.JSON(none_as_null=True)),  # the mines' cells, once dealt
    Column("bbbv", sql.Integer),
    Column("unranked", sql.String, nullable=False),  # the reasons, split by commas
    Column("moves", sql.Integer, nullable=False),
    Column("over", sql.Boolean, nullable=False),
    Column("score", sql.Double),  # the seconds of a ranked win
    Column("started", sql.Double, nullable=False),
    Column("clock_zero", sql.Double),  # when the game's clock read 0
    Column("touched", sql.Double, nullable=False),
    Column("player", sql.String),  # the cookie of the browser that started it
    Column("ending", sql.JSON),  # of a browser's game: its result, and a loss's verdict and lesson
)
SCORED = games.c.score.is_not(None)
_by_score = sql.Index(
    "minesweeper_leaderboard",
    games.c.board_type,
    games.c.score,
    sqlite_where=SCORED,
    postgresql_where=SCORED,
)
sql.Index("minesweeper_unfinished", games.c.over)
_by_player = sql.Index("minesweeper_player", games.c.player, games.c.started)

# Only ever appended to, so a worker can fetch just the moves that it has not seen.
moves = sql.Table(
    "minesweeper_moves",
    metadata,
    Column("game", sql.ForeignKey(games.c.id, ondelete="CASCADE"), primary_key=True),
    Column("number", sql.Integer, primary_key=True),  # from 0
    Column("action", sql.String, nullable=False),
    Column("cell", sql.Integer, nullable=False),
    Column("seconds", sql.Double, nullable=False),
    Column("key", sql.String),  # the client's own name for the move
    sqlite_with_rowid=False,
)


def open_database(address: str | None) -> Engine:
    """The database at `address`, or the default file, with its tables made if it is new."""
    url = _default_url() if address is None else _checked_url(address)
    try:
        engine = _sqlite(url) if url.drivername == "sqlite" else _engine(url, connect_timeout=10)
    except (ArgumentError, ValueError) as error:
        raise InputError(f"the database's options cannot be read: {error!s:.80}") from None
    try:
        with engine.begin() as connection:
            _prepare(connection)
        if engine.name == "sqlite":
            with engine.connect() as connection:  # only now: this rewrites the file's header
                connection.exec_driver_sql("PRAGMA journal_mode = WAL")
    except (DBAPIError, InputError) as error:
        engine.dispose()
        cause = str(getattr(error, "orig", error)).splitlines()[0]
        raise InputError(f"cannot use the database {describe(engine)}: {cause}") from None
    return engine


def describe(engine: Engine) -> str:
    """Where the database is, without its password."""
    url = engine.url.set(drivername=engine.name, query={})
    return str(url.database) if engine.name == "sqlite" else url.render_as_string()


def _default_url() -> URL:
    try:
        data_folder().mkdir(parents=True, exist_ok=True)
    except OSError as error:
        raise InputError(f"cannot make the folder {data_folder()}: {error.strerror}") from None
    return URL.create("sqlite", database=str(data_folder() / FILE_NAME))


def _checked_url(address: str) -> URL:
    try:
        url = sql.make_url(address)
        url = url.set(drivername=_DRIVERS[url.drivername])
    except (ArgumentError, KeyError, ValueError):
        raise InputError(
            "the database must be sqlite:///FILE or postgresql://USER:PASSWORD@HOST/NAME"
        ) from None
    if url.drivername == "sqlite" and (url.host or url.database in (None, "", ":memory:")):
        raise InputError("SQLite needs a file after three slashes, as in sqlite:///games.sqlite3")
    return url


def _sqlite(url: URL) -> Engine:
    engine = _engine(url)

    @sql.event.listens_for(engine, "connect")
    def configure(connection: sqlite3.Connection, _record: object) -> None:
        connection.execute("PRAGMA foreign_keys = ON")
        connection.execute("PRAGMA synchronous = NORMAL")

    @sql.event.listens_for(engine, "checkout")
    def limit_waiting(
        connection: sqlite3.Connection, entry: ConnectionPoolEntry, *_: object
    ) -> None:
        now = time.monotonic()
        left = max(round(arrived.get(now) + WAIT_SECONDS - now), 0.05)
        if entry.info.get("left") != left:  # mostly it has not changed, and each call costs
            entry.info["left"] = left
            connection.execute(f"PRAGMA busy_timeout = {round(1000 * left)}")

    return engine


def _engine(url: URL, **driver_options: int) -> Engine:
    size = CONNECTIONS[url.get_backend_name()]
    return sql.create_engine(
        url, pool_size=size, max_overflow=0, pool_timeout=WAIT_SECONDS, connect_args=driver_options
    )


def _prepare(connection: Connection) -> None:
    """Servers may start together, so they take turns at this."""
    if connection.dialect.name == "sqlite":
        connection.exec_driver_sql("BEGIN IMMEDIATE")
    else:
        connection.execute(sql.select(sql.func.pg_advisory_xact_lock(_SCHEMA_LOCK)))
    versions.create(connection, checkfirst=True)
    found = connection.scalar(sql.select(versions.c.version))
    if found is None:
        metadata.create_all(connection)
        connection.execute(versions.insert().values(version=VERSION))
    elif found in _UPGRADES:
        for version in range(found, VERSION):
            _UPGRADES[version](connection)
        connection.execute(versions.update().values(version=VERSION))
    elif found != VERSION:
        raise InputError(f"its schema is version {found}, and this release knows only {VERSION}")


def _upgrade_from_1(connection: Connection) -> None:
    """Version 1 had a column for each setting."""
    run, alter = connection.exec_driver_sql, "ALTER TABLE minesweeper_games"
    old: list[sql.ColumnClause[Any]] = [
        sql.column(name) for name in ("rows", "cols", "mines", "first_click", "no_guess")
    ]
    run(f"{alter} ADD COLUMN settings JSON NOT NULL DEFAULT '{{}}'")
    run(f"{alter} ADD COLUMN board_type VARCHAR NOT NULL DEFAULT ''")
    changes = []
    for game_id, *values in connection.execute(sql.select(games.c.id, *old)):
        settings = Settings(*values)
        changes.append(
            {"game": game_id, "settings": settings.to_data(), "board_type": settings.key}
        )
    _by_score.drop(connection)
    if changes:
        connection.execute(games.update().where(games.c.id == sql.bindparam("game")), changes)
    for column in old:
        run(f"{alter} DROP COLUMN {column.name}")
    _by_score.create(connection)


def _upgrade_from_2(connection: Connection) -> None:
    for column in ("player VARCHAR", "ending JSON"):
        connection.exec_driver_sql(f"ALTER TABLE minesweeper_games ADD COLUMN {column}")
    _by_player.create(connection)


_UPGRADES = {1: _upgrade_from_1, 2: _upgrade_from_2}

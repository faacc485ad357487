"""Opens SQLite or PostgreSQL, and makes sure of the schema."""

import sqlite3

from sqlalchemy import URL, Connection, Engine, create_engine, event, func, make_url, select
from sqlalchemy.exc import ArgumentError, DBAPIError

from minesweeper.engine.errors import InputError
from minesweeper.records.home import data_folder
from minesweeper.web.storage.tables import VERSION, metadata, versions

FILE_NAME = "server.sqlite3"
# SQLite has one writer at a time. Threads that queue for one connection are woken at once,
# where threads with a connection each would sleep and poll for the file's lock.
CONNECTIONS = {"sqlite": 1, "postgresql": 4}
_DRIVERS = {
    "sqlite": "sqlite",
    "sqlite+pysqlite": "sqlite",
    "postgres": "postgresql+psycopg",
    "postgresql": "postgresql+psycopg",
    "postgresql+psycopg": "postgresql+psycopg",
}
_SCHEMA_LOCK = 0x4D494E45  # any number that all servers agree on


def open_database(address: str | None) -> Engine:
    """The database at `address`, or the default file, with its tables made if it is new."""
    url = _default_url() if address is None else _checked_url(address)
    engine = _sqlite(url) if url.drivername == "sqlite" else _engine(url, connect_timeout=10)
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
        url = make_url(address)
        url = url.set(drivername=_DRIVERS[url.drivername])
    except (ArgumentError, KeyError, ValueError):
        raise InputError(
            "the database must be sqlite:///FILE or postgresql://USER:PASSWORD@HOST/NAME"
        ) from None
    if url.drivername == "sqlite" and url.database in (None, "", ":memory:"):
        raise InputError("an SQLite database needs a file, as in sqlite:///games.sqlite3")
    return url


def _sqlite(url: URL) -> Engine:
    engine = _engine(url, timeout=20)

    @event.listens_for(engine, "connect")
    def configure(connection: sqlite3.Connection, _record: object) -> None:
        connection.execute("PRAGMA foreign_keys = ON")
        connection.execute("PRAGMA synchronous = NORMAL")

    return engine


def _engine(url: URL, **driver_options: int) -> Engine:
    size = CONNECTIONS[url.get_backend_name()]
    return create_engine(url, pool_size=size, max_overflow=0, connect_args=driver_options)


def _prepare(connection: Connection) -> None:
    """Servers may start together, so they take turns at this."""
    if connection.dialect.name == "sqlite":
        connection.exec_driver_sql("BEGIN IMMEDIATE")
    else:
        connection.execute(select(func.pg_advisory_xact_lock(_SCHEMA_LOCK)))
    versions.create(connection, checkfirst=True)
    found = connection.scalar(select(versions.c.version))
    if found is None:
        metadata.create_all(connection)
        connection.execute(versions.insert().values(version=VERSION))
    elif found != VERSION:
        raise InputError(f"its schema is version {found}, and this release knows only {VERSION}")

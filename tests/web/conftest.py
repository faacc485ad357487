import os
import secrets
from contextlib import ExitStack

import pytest
from fastapi.testclient import TestClient
from sqlalchemy import NullPool, create_engine, make_url

from minesweeper.web.app import create_app
from minesweeper.web.options import Options
from tests.system import require
from tests.web.players import Player
from tests.web.servers import postgresql_cluster


@pytest.fixture(scope="session")
def cluster():
    if address := os.environ.get("MINESWEEPER_TEST_DATABASE"):
        yield address
        return
    require("initdb")
    with postgresql_cluster() as address:
        yield address


@pytest.fixture
def postgresql(cluster):
    """The address of an empty schema, so that no test sees another's games."""
    url, schema = make_url(cluster).set(drivername="postgresql+psycopg"), f"t{secrets.token_hex(4)}"
    with create_engine(url, poolclass=NullPool).begin() as connection:
        connection.exec_driver_sql(f"CREATE SCHEMA {schema}")
    url = url.update_query_dict({"options": f"-csearch_path={schema}"})
    return url.render_as_string(hide_password=False)


@pytest.fixture
def sqlite(tmp_path):
    return f"sqlite:///{tmp_path / 'games.sqlite3'}"


@pytest.fixture(params=["sqlite", pytest.param("postgresql", marks=pytest.mark.slow)])
def database(request):
    return request.getfixturevalue(request.param)


@pytest.fixture
def player_of():
    """Makes a player with a worker of their own, inside this process."""
    with ExitStack() as running:

        def make(database, **options):
            app = create_app(Options(database, **options))
            return Player(running.enter_context(TestClient(app)), app.state.site.engine)

        yield make


@pytest.fixture
def player(player_of, sqlite):
    return player_of(sqlite)

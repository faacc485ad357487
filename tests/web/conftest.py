import os
from contextlib import ExitStack

import pytest
from fastapi.testclient import TestClient

from minesweeper.web.app import create_app
from minesweeper.web.options import Options
from tests.system import require
from tests.web.players import Player
from tests.web.servers import postgresql_cluster


@pytest.fixture(scope="session")
def postgresql():
    if address := os.environ.get("MINESWEEPER_TEST_DATABASE"):
        yield address
        return
    require("initdb")
    with postgresql_cluster() as address:
        yield address


@pytest.fixture
def sqlite(tmp_path):
    return f"sqlite:///{tmp_path / 'games.sqlite3'}"


@pytest.fixture(params=["sqlite", "postgresql"])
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

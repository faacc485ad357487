import pytest

from minesweeper.engine.logic import load_logic
from minesweeper.records.store import GameStore


@pytest.fixture
def logic(logic_file):
    return load_logic(logic_file)


@pytest.fixture
def new_store(logic):
    """Each store stands for one window."""
    stores = []

    def make():
        stores.append(GameStore(logic))
        return stores[-1]

    yield make
    for store in stores:
        store.release()


@pytest.fixture
def store(new_store):
    return new_store()

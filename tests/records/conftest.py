import pytest

from minesweeper.engine.logic import load_logic
from minesweeper.records.store import GameStore


@pytest.fixture
def logic(logic_file):
    return load_logic(logic_file)


@pytest.fixture
def new_keeper(logic):
    """Each keeper stands for one window."""
    keepers = []

    def make():
        keepers.append(GameStore(logic))
        return keepers[-1]

    yield make
    for store in keepers:
        store.set_aside()


@pytest.fixture
def store(new_keeper):
    return new_keeper()

import pytest

from minesweeper.engine.logic import load_logic
from minesweeper.records.keeper import Keeper


@pytest.fixture
def logic(logic_file):
    return load_logic(logic_file)


@pytest.fixture
def new_keeper(logic):
    """Each keeper stands for one window."""
    keepers = []

    def make():
        keepers.append(Keeper(logic))
        return keepers[-1]

    yield make
    for keeper in keepers:
        keeper.set_aside()


@pytest.fixture
def keeper(new_keeper):
    return new_keeper()

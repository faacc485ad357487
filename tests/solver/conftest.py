import pytest

from minesweeper.solver import proof
from minesweeper.solver.odds import budget


@pytest.fixture
def stopped_clock(monkeypatch):
    """Only counted work limits the solver, however busy the machine is."""
    monkeypatch.setattr(budget, "monotonic", lambda: 0.0)
    monkeypatch.setattr(proof, "monotonic", lambda: 0.0)

"""A sample of the mutation test; `python -m scripts.mutate` runs it all."""

import pytest

from minesweeper.engine.paths import SHIPPED_LOGIC
from scripts.mutate import mutants, trial


@pytest.fixture(scope="module")
def everyone():
    return mutants(SHIPPED_LOGIC.read_text(encoding="utf-8"))


@pytest.mark.parametrize("part", range(1, 7))
def test_a_mutant_loses_marks_exactly_where_the_oracle_finds_it_broken(part, everyone):
    for mutant in (mutant for mutant in everyone if mutant.reaches == {part}):
        broken, lost = trial(mutant)
        assert lost == broken, mutant.change
        if broken:
            return
    pytest.fail("no mutant broke this part")


def test_a_mutant_that_raises_at_the_top_level_breaks_only_the_part_that_needs_it(everyone):
    mutant = next(each for each in everyone if "range(SIZE * SIZE) -> SIZE * SIZE" in each.change)
    assert trial(mutant) == ({3}, {3})

"""A sample of the mutation test; `python -m scripts.mutate` runs it all."""

import pytest

from scripts.mutate import mutants, trial
from tests.course.gallery import BASE, solution

pytestmark = [pytest.mark.slow, pytest.mark.usefixtures("reused_workers")]


@pytest.fixture(scope="module")
def everyone():
    return mutants(solution())


@pytest.mark.parametrize("part", range(1, 7))
def test_a_mutant_loses_marks_exactly_where_the_oracle_finds_it_broken(part, everyone):
    for mutant in (mutant for mutant in everyone if mutant.reaches == {part}):
        broken, lost, _ = trial(mutant)
        assert lost == broken, mutant.change
        if broken:
            return
    pytest.fail("no mutant broke this part")


def test_a_mutant_that_raises_at_the_top_level_breaks_only_the_part_that_needs_it():
    part3 = "CELLS_3 = list(range(2**8))\n" + BASE[3].replace(
        "blank_index):", "blank_index, _=CELLS_3):"
    )
    changed = mutants(solution(part3=part3))
    mutant = next(each for each in changed if "range(2 ** 8) -> 2 ** 8" in each.change)
    assert trial(mutant)[:2] == ({3}, {3})

from dataclasses import replace
from itertools import combinations
from random import Random

from minesweeper.engine.position import Position
from minesweeper.solver import contradiction
from minesweeper.solver.contradiction import numbers_at_fault, possible_mine_counts
from tests.solver.oracle import hidden_cells, scattered, showing, touching


def counts_by_trying_all(position, numbers):
    """The sizes of the layouts in which these open cells are right."""
    hidden = hidden_cells(position)
    around = {cell: touching(position.rows, position.cols, cell) for cell in numbers}
    return [
        count
        for count in range(len(hidden) + 1)
        if any(
            all(len(around[it].intersection(mines)) == position.numbers[it] for it in numbers)
            for mines in combinations(hidden, count)
        )
    ]


def mistyped(position, random):
    numbers = list(position.numbers)
    cell = random.choice([it for it, number in enumerate(numbers) if number is not None])
    numbers[cell] = min(abs(numbers[cell] + random.choice((-1, 1))), 8)
    return replace(position, numbers=tuple(numbers)), cell


def test_the_numbers_at_fault_cannot_all_hold_and_none_is_spare():
    random, sizes = Random(1), set()
    for _ in range(250):
        position, _ = mistyped(scattered(random, 4, 4, random.randint(2, 5), 8)[0], random)
        opened = [it for it, number in enumerate(position.numbers) if number is not None]
        counts, at_fault = counts_by_trying_all(position, opened), numbers_at_fault(position)
        assert possible_mine_counts(position) == counts
        assert bool(at_fault) == (not counts)
        if at_fault:
            assert not counts_by_trying_all(position, at_fault)
            for spared in at_fault:
                assert counts_by_trying_all(position, set(at_fault) - {spared})
        sizes.add(len(at_fault))
    assert sizes >= {0, 1, 2, 3, 4}


def test_on_expert_the_mistyped_number_is_among_a_few_marked():
    random, found = Random(2), 0
    for _ in range(10):
        mines = set(random.sample(range(480), 99))
        position, slip = mistyped(showing(16, 30, mines, set(range(240)) - mines), random)
        if at_fault := numbers_at_fault(position):
            found += 1
            assert slip in at_fault and len(at_fault) < 12
    assert found >= 8


def test_with_no_budget_nothing_is_claimed(monkeypatch):
    position = Position.from_text("1#0", 1)
    assert numbers_at_fault(position) == (0, 2)
    monkeypatch.setattr(contradiction, "_EFFORT", (0, 1))
    assert numbers_at_fault(position) == () and possible_mine_counts(position) is None

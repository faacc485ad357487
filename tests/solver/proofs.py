"""Checks a proof by trying every layout, and makes positions to check."""

from random import Random

from minesweeper.solver.odds import analyse
from tests.solver.oracle import hidden_cells, scattered, showing, touching


def proves(position, clues, with_count, cell, mine):
    """Whether every layout that fits just these numbers agrees about `cell`."""
    hidden = set(hidden_cells(position))
    rules = [
        (touching(position.rows, position.cols, clue) & hidden, position.numbers[clue])
        for clue in sorted(clues)
    ]
    rules.insert(0, ({cell}, int(not mine)))
    cells = list(dict.fromkeys(cell for around, _ in rules for cell in sorted(around)))
    elsewhere = len(hidden) - len(cells)

    def fits(done, mines):
        undecided = set(cells[done:])
        if not all(0 <= n - len(around & mines) <= len(around & undecided) for around, n in rules):
            return False
        if not undecided:
            return not with_count or 0 <= position.mines - len(mines) <= elsewhere
        return fits(done + 1, mines) or fits(done + 1, mines | {cells[done]})

    return not fits(0, frozenset())


def is_tight(position, proof):
    """Whether no number can be left out, nor the mine count. The clues have to prove it."""
    clues, with_count, claim = set(proof.clues), proof.uses_mine_count, (proof.cell, proof.mine)
    assert proves(position, clues, with_count, *claim), position
    if with_count and proves(position, clues, False, *claim):
        return False
    return not any(proves(position, clues - {it}, with_count, *claim) for it in clues)


def game_positions(rows, cols, mines, first):
    """Each position of a game that digs all it can prove, and is lucky when it must guess."""
    opened, digging = set(), [first]
    while True:
        for cell in digging:
            if cell not in opened:
                opened.add(cell)
                if not touching(rows, cols, cell) & mines:
                    digging += touching(rows, cols, cell)
        if len(opened) + len(mines) == rows * cols:
            return
        position = showing(rows, cols, mines, opened)
        yield position
        digging = list(analyse(position).safe) or [min(set(hidden_cells(position)) - mines)]


def played(seed, rows, cols, mine_count):
    first, *mines = Random(seed).sample(range(rows * cols), mine_count + 1)
    return game_positions(rows, cols, frozenset(mines), first)


def small_positions(seed):
    """One position of scattered numbers, and those of one game, all small enough to enumerate."""
    random = Random(seed)
    rows, cols = random.choice([(1, 9), (2, 7), (3, 5), (4, 4), (5, 3)])
    mine_count = random.randint(1, rows * cols // 3)
    open_count = random.randint(1, (rows * cols - mine_count) // 2)
    yield scattered(random, rows, cols, mine_count, open_count)[0]
    yield from played(seed, rows, cols, mine_count)

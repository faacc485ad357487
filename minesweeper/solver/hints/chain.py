"""Reasons forward from the clues as a person would, always by the easiest rule that works."""

from collections import defaultdict
from collections.abc import Collection, Iterable, Iterator

from minesweeper.solver.hints.clues import NOTHING, Clue, by_cell, covered
from minesweeper.solver.hints.deduction import Deduction, Rule, is_telling
from minesweeper.solver.odds.budget import Budget

MAX_RIVALS = 100  # last steps whose proofs are compared
MAX_PACKINGS = 12


class Chain:
    def __init__(self, clues: Collection[Clue], budget: Budget) -> None:
        self.known: dict[int, bool] = {}
        self._left = {clue: clue for clue in clues}  # each clue, given what is known
        self._budget = budget
        self._touching = by_cell(clues)
        self._unread = dict.fromkeys(clues)  # dicts, as sets that keep their order
        self._uncompared = dict.fromkeys(clues)
        self._reasons: dict[int, list[Deduction]] = defaultdict(list)
        self._order: dict[Deduction, int] = {}

    def reach(self, cells: frozenset[int], count: Clue | None = None) -> list[Deduction]:
        """The easiest steps that decide one of `cells`, or none if the rules run out first."""
        for steps in self.rounds(count):
            if last := [step for step in steps if cells & step.decided]:
                return self._easiest(last)
        return []

    def refute(self, cell: int, mine: bool, count: Clue | None) -> list[Deduction]:
        """The easiest steps to a contradiction if `cell` were as supposed, or none."""
        self._learn({cell: mine})
        for steps in self.rounds(count):
            if last := [step for step in steps if step.impossible]:
                return self._easiest(last)
        return []

    def unsettled(self) -> list[Clue]:
        """What is left of each clue that still has undecided cells."""
        return [clue for clue in self._left.values() if clue.cells]

    def steps_behind(self, cells: Iterable[int]) -> list[Deduction]:
        """Few steps that decide all these known cells, in the order they were taken."""
        wanted, done, steps = set(cells), set[int](), []
        while wanted:
            if reasons := self._reasons.get(wanted.pop()):  # a supposed cell has none
                self._budget.spend(10 * len(reasons))
                step = max(reasons, key=lambda it: (len(it.decided & wanted), -len(it.uses)))
                steps.append(step)
                first_decided = {cell for cell in step.decided if step in self._reasons[cell]}
                done |= first_decided
                wanted -= first_decided
                wanted |= step.uses.keys() - done
        return sorted(steps, key=self._order.__getitem__)

    def _easiest(self, last_steps: list[Deduction]) -> list[Deduction]:
        rivals = sorted(last_steps, key=lambda step: len(step.uses))[:MAX_RIVALS]
        proofs = ([*self.steps_behind(step.uses), step] for step in rivals)
        return min(proofs, key=lambda proof: sum(step.rule for step in proof))

    def rounds(self, count: Clue | None = None) -> Iterator[list[Deduction]]:
        """All the steps of the easiest rule that works; then the same, given what they decide."""
        while steps := [*self._read()] or [*self._compare()] or [*self._count(count)]:
            yield steps
            learned: dict[int, bool] = {}
            for step in steps:
                self._order[step] = len(self._order)
                for cell in step.decided:
                    mine = cell in step.mines
                    if cell not in self.known and learned.setdefault(cell, mine) == mine:
                        self._reasons[cell].append(step)
            self._learn(learned)

    def _learn(self, learned: dict[int, bool]) -> None:
        self.known |= learned
        changed = dict.fromkeys(clue for cell in learned for clue in self._touching[cell])
        self._left |= {clue: clue.given(self.known) for clue in changed}
        self._unread |= changed
        self._uncompared |= changed

    def _read(self) -> Iterator[Deduction]:
        clues, self._unread = self._unread, {}
        self._budget.spend(50 * len(clues))
        for clue in clues:
            _, cells, mines = self._left[clue]
            if mines < 0 or (cells and mines == 0):
                yield Deduction.compare(NOTHING, clue, self.known)
            elif mines > len(cells) or (cells and mines == len(cells)):
                yield Deduction.compare(clue, NOTHING, self.known)

    def _compare(self) -> Iterator[Deduction]:
        clues, self._uncompared = self._uncompared, {}
        pairs: dict[tuple[Clue, Clue], None] = {}
        for clue in clues:
            for cell in self._left[clue].cells:
                for other in self._touching[cell]:
                    pairs[clue, other] = pairs[other, clue] = None
        self._budget.spend(20 * len(pairs))
        for needy, limit in pairs:
            if is_telling(self._left[needy], self._left[limit]):
                yield Deduction.compare(needy, limit, self.known)

    def _count(self, count: Clue | None) -> Iterator[Deduction]:
        if count is None:
            return
        rest = count.given(self.known)
        clues = self.unsettled()
        self._budget.spend(len(count.cells) + 10 * MAX_PACKINGS * len(clues))
        for pack in (NOTHING, *_packings(clues)):
            for rule, needy, limit in (
                (Rule.MINES_RUN_OUT, pack, rest),
                (Rule.CELLS_RUN_OUT, rest, pack),
            ):
                if is_telling(needy, limit):
                    yield Deduction(rule, needy, limit, dict(self.known))
                    return


def _packings(clues: list[Clue]) -> Iterator[Clue]:
    """Some sets of clues that share no cell, each added up into one clue."""
    most_mines = sorted(clues, key=lambda clue: (-clue.mines, len(clue.cells)))
    most_safe = sorted(clues, key=lambda clue: (clue.mines - len(clue.cells), len(clue.cells)))
    for first in most_mines[:MAX_PACKINGS]:
        for order in (most_mines, most_safe):
            pack, taken = [], set[int]()
            for clue in (first, *order):
                if taken.isdisjoint(clue.cells):
                    pack.append(clue)
                    taken |= clue.cells
            numbers = tuple(sorted(number for clue in pack for number in clue.numbers))
            yield Clue(numbers, covered(pack), sum(clue.mines for clue in pack))

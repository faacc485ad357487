"""Puts deductions into frames: one short sentence each, and the cells that it means."""

from collections.abc import Collection, Iterable, Mapping, Sequence
from dataclasses import replace

from minesweeper.engine.geometry import neighbour_table
from minesweeper.engine.position import Position
from minesweeper.engine.wording import plural
from minesweeper.solver.deduction import (
    COUNTING,
    NOTHING,
    Clue,
    Deduction,
    Known,
    Rule,
    technique_of,
)
from minesweeper.solver.frames import (
    MAX_NAMED,
    Frame,
    Mark,
    Technique,
    amount,
    in_words,
    numbers_at,
    places,
    worded,
)
from minesweeper.solver.proof import Proof

MAX_STEPS = 5  # of a longer run, the early ones are summed up
LAST_STEPS = 2


class Narrator:
    """Keeps what the reader knows so far, so that no sentence rests on anything else."""

    def __init__(self, position: Position, known: Known) -> None:
        self.position = position
        self.frames: list[Frame] = []
        self.technique = Technique.ALL_FOUND  # the hardest so far
        self._known = dict(known)
        self._certain: dict[int, bool] | None = None  # while supposing: what was known before
        self._around = neighbour_table(position.rows, position.cols)

    def say(
        self,
        sentence: str,
        numbers: Iterable[int] = (),
        *,
        area: Collection[int] = (),
        label: str = "",
        also: Iterable[int] = (),
        marks: Mapping[int, Mark] | None = None,
        counts: bool = False,
    ) -> None:
        """Add a frame that lights these numbers, the hidden cells they touch, and `also` these."""
        position, numbers = self.position, list(numbers)
        touched = (cell for number in numbers for cell in self._around[number])
        cells = sorted(it for it in {*touched, *area, *also} if position.numbers[it] is None)
        certain = self._known if self._certain is None else self._certain
        frame = replace(
            worded(position, sentence),
            marks={it: self._mark(it) for it in cells}
            | dict.fromkeys(numbers, Mark.CLUE)
            | dict(marks or {}),
            area=tuple(sorted(area)),
            label=label,
            mines=tuple(cell for cell in cells if certain.get(cell)),
            safe=tuple(cell for cell in cells if certain.get(cell) is False),
            uses_mine_count=counts,
        )
        self.frames.append(frame)

    def _mark(self, cell: int) -> Mark:
        mine, is_flagged = self._known.get(cell), cell in self.position.flags
        if mine is not None and self._certain is not None and cell not in self._certain:
            return Mark.SUPPOSED_MINE if mine else Mark.SUPPOSED_SAFE
        if mine is None:
            return Mark.HIDDEN  # even under a flag, which no sentence counts until it is proven
        return (Mark.FLAG if is_flagged else Mark.MINE) if mine else Mark.SAFE

    def _learn(self, cells: Iterable[int], mine: bool) -> None:
        self._known |= dict.fromkeys(cells, mine)

    # Whole arguments

    def prove(self, proof: Proof) -> None:
        cell, where = proof.cell, places(self.position, [proof.cell])
        wanted = {cell}.union(*(step.uses for step in proof.steps + proof.refutation))
        truth, opposite = ("a mine", "safe") if proof.mine else ("safe", "a mine")
        self.run(proof.steps, wanted)
        if proof.refutation:
            self._certain = dict(self._known)
            self._learn([cell], not proof.mine)
            self.say(f"suppose [the outlined cell|{where}] were {opposite}.", area=[cell])
            self.run(proof.refutation, wanted, shown=[cell])
            self._known, self._certain = self._certain | {cell: proof.mine}, None
            self.technique = Technique.SUPPOSING
            self.say(f"that cannot be, so [the cell|{where}] is {truth}.", also=[cell])
        elif cell not in self._known:
            self._learn([cell], proof.mine)
            counts = proof.uses_mine_count
            self.technique = Technique.COUNTING if counts else Technique.EVERY_LAYOUT
            fits = f"fits {self._the_numbers(proof.clues)}"
            if counts:
                fits += " and the mines left"
            sentence = f"in every layout that {fits}, [this cell|{where}] is {truth}."
            self.say(sentence, proof.clues, also=[cell], counts=counts)

    def run(
        self, steps: Sequence[Deduction], wanted: Collection[int], shown: Collection[int] = ()
    ) -> None:
        """Safe cells that are not `wanted` may go unmentioned. `shown` cells stay in sight."""
        first = len(self.frames)
        if len(steps) > MAX_STEPS:
            counting = (n for n, step in enumerate(steps) if step.rule in COUNTING)
            cut = max(next(counting, len(steps) - LAST_STEPS), len(steps) - MAX_STEPS)
            self._sum_up(steps[:cut])
            steps = steps[cut:]
        for whole in steps:
            step = self.reduced(whole)
            if not (step.decided or step.impossible):
                continue
            self.technique = max(
                self.technique, technique_of(self.position, step), key=Technique.hardness
            )
            if step.rule in COUNTING:
                self._count(step)
            elif step.rule is Rule.ONE_NUMBER:
                self._one_number(step)
            elif step.mines:
                self._overlap(step, wanted)
            else:
                self._inside(step)
            if step.impossible:
                break
        kept = {cell: self._mark(cell) for cell in shown}
        self.frames[first:] = [
            replace(frame, marks={**kept, **frame.marks}) for frame in self.frames[first:]
        ]

    def reduced(self, step: Deduction) -> Deduction:
        """The same comparison, with all that the reader knows taken out."""

        def left(clue: Clue) -> Clue:
            if not clue.numbers:
                return NOTHING
            (number,), numbers = clue.numbers, self.position.numbers
            hidden = frozenset(cell for cell in self._around[number] if numbers[cell] is None)
            return Clue(clue.numbers, hidden, numbers[number] or 0).given(self._known)

        if step.rule in COUNTING:
            return step
        return Deduction(step.rule, left(step.needy), left(step.limit), step.uses)

    def mirror(self, first: Deduction, second: Deduction) -> None:
        """The second half of a 1-2-1 or a 1-2-2-1."""
        self._learn(second.mines, True)
        two, one = second.numbers
        mine = f"[a second mine|a mine at {places(self.position, second.mines)}]"
        sentence = f"in the same way, from the other end, the <{one}> and the <{two}> force {mine}."
        shared = second.needy.cells & second.limit.cells
        self.say(sentence, first.numbers + second.numbers, area=shared, label="at most 1")

    # Single deductions

    def _sum_up(self, steps: Sequence[Deduction]) -> None:
        mines = {cell for step in steps for cell in step.mines} - self._known.keys()
        self._learn(mines, True)
        self._learn((cell for step in steps for cell in step.safe), False)
        numbers = sorted({number for step in steps for number in step.numbers})
        found = amount(len(mines), "mine") if mines else "these cells"
        where = f"[|, at {places(self.position, mines)}]" if 0 < len(mines) <= MAX_NAMED else ""
        sentence = f"one step at a time, {self._the_numbers(numbers)} settle {found}{where}."
        counts = any(step.rule in COUNTING for step in steps)
        self.say(sentence, numbers, also=mines, counts=counts)

    def _one_number(self, step: Deduction) -> None:
        (number,) = step.numbers
        the, found = f"the <{number}>", self._found(number)
        if step.impossible:
            trouble = "touch too many mines" if step.limit.numbers else "have no room for its mines"
            self.say(f"but then {the} would {trouble}.", step.numbers)
            return
        if step.safe:
            has = f"already has its {found}" if found else "touches no mines"
            sentence = f"{the} {has}, so {self._are_safe(step.safe)}."
        else:
            count = len(step.mines)
            if any(cell in self._known for cell in self._around[number]):
                has = f"needs {self._needs(step.needy)} and has only {amount(count, 'cell')} left"
            else:
                has = f"touches only {amount(count, 'hidden cell')}"
                if technique_of(self.position, step) is Technique.CORNER:
                    has += ", at its corner"
            sentence = f"{the} {has}, so {self._are_mines(step.mines)}."
        self._learn(step.safe, False)
        self._learn(step.mines, True)
        self.say(sentence if self._certain is None else f"then {sentence}", step.numbers)

    def _inside(self, step: Deduction) -> None:
        """Every cell of the needy number touches the other number too."""
        (needy, limit), area = step.numbers, step.needy.cells
        label = f"exactly {step.needy.mines}"
        sentence = (
            f"the <{needy}> needs {self._needs(step.needy)}, somewhere in {self._outlined(area)}."
        )
        self.say(sentence, [needy], area=area, label=label)
        other = self._the_other(limit, needy)
        if step.impossible:
            sentence = f"but {other} touches those cells too, so it would have too many mines."
        else:
            those = "that mine also completes" if step.needy.mines == 1 else "those also complete"
            rest = (
                f", which already has {found}"
                if (found := self._found(limit, counted=True))
                else ""
            )
            sentence = f"{those} {other}{rest}, so {self._are_safe(step.safe)}."
            self._learn(step.safe, False)
        self.say(sentence, step.numbers, area=area, label=label)

    def _overlap(self, step: Deduction, wanted: Collection[int]) -> None:
        (needy, limit), most = step.numbers, step.limit.mines
        area, label = step.needy.cells & step.limit.cells, f"at most {most}"
        allows = f"allows at most {self._needs(step.limit)} in {self._outlined(area)}"
        if found := self._found(limit, counted=True):
            allows = f"has {found}, so it {allows}"
        self.say(f"the <{limit}> {allows}.", [limit], area=area, label=label)

        needs = f"{self._the_other(needy, limit)} needs {self._needs(step.needy)}"
        if step.impossible:
            sentence = f"but {needs}, so it would have no room for its mines."
        else:
            count, where = len(step.mines), places(self.position, step.mines)
            others = "its cell" if count == 1 else f"its {in_words(count)} cells"
            others += " outside the outline"
            sentence = (
                f"{needs}, so [{others}|{where}] must be {'mines' if count > 1 else 'a mine'}."
            )
            self._learn(step.mines, True)
        self.say(sentence, step.numbers, area=area, label=label)

        if not step.impossible and not step.safe.isdisjoint(wanted):
            self._learn(step.safe, False)
            rest = "last mine is" if most == 1 else f"last {in_words(most)} mines are"
            fills = f"which completes the <{limit}>, so {self._are_safe(step.safe)}"
            sentence = (
                f"[the <{needy}>'s|its] {rest} [in the outline|among the shared cells], {fills}."
            )
            self.say(sentence, step.numbers, area=area, label=f"exactly {most}")

    def _count(self, step: Deduction) -> None:
        is_rest_safe = step.rule is Rule.MINES_RUN_OUT
        pack, rest = (step.needy, step.limit) if is_rest_safe else (step.limit, step.needy)
        total, found = self.position.mines, self.position.mines - rest.mines
        mines = [cell for cell, mine in self._known.items() if mine]
        if rest.mines < 0:
            sentence = f"but that makes {amount(found, 'mine')}, and the board has only {total}."
            self.say(sentence, also=mines, counts=True)
            return
        counted = f"the board has {total or 'no'} {plural(total, 'mine')}"
        if found:
            verb = "is" if found == 1 else "are"
            state = f"{verb} found" if self._certain is None else "would be placed"
            counted += f" and {found} {state}, which leaves {rest.mines or 'none'}"
        if pack.numbers:
            self.say(f"{counted}.", also=mines, counts=True)
            needs = "needs" if len(pack.numbers) == 1 else "between them need"
            whole = {1: "that mine", 2: "both"}.get(rest.mines, f"all {rest.mines}")
            share = whole if pack.mines == rest.mines else f"{pack.mines} of them"
            share = f"{pack.mines} mines" if pack.mines > rest.mines else share
            sentence = f"{self._the_numbers(pack.numbers)} {needs} {share}"
            sentence += f", in {self._outlined(pack.cells)}."
            self.say(sentence, pack.numbers, area=pack.cells, label=f"exactly {pack.mines}")
        left, cells = rest.mines - pack.mines, step.decided
        if step.impossible:
            outcome = "there are too few mines" if is_rest_safe else "too few cells are left"
        else:
            outcome = self._are_safe(cells) if is_rest_safe else self._are_mines(cells)
            self._learn(cells, not is_rest_safe)
        if not pack.numbers:
            self.say(f"{counted}, so {outcome}.", also=[*mines, *cells], counts=True)
        elif step.impossible:
            self.say(f"but then {outcome}.", pack.numbers, also=cells, counts=True)
        else:
            leaves = f"that leaves {amount(left, 'mine')} for {amount(len(cells), 'other cell')}"
            leaves = leaves if left else "no mine is left for any other cell"
            self.say(f"{leaves}, so {outcome}.", pack.numbers, also=cells, counts=True)

    # Phrases

    def _found(self, number: int, counted: bool = False) -> str:
        """The known mines that a number touches: 'flag', 'two mines', or nothing."""
        mines = [cell for cell in self._around[number] if self._known.get(cell)]
        noun = "flag" if all(self._mark(cell) is Mark.FLAG for cell in mines) else "mine"
        if len(mines) == 1 and not counted:
            return noun
        return amount(len(mines), noun) if mines else ""

    def _needs(self, clue: Clue) -> str:
        is_reduced = clue.mines != self.position.numbers[clue.numbers[0]]
        return amount(clue.mines, "more mine" if is_reduced else "mine")

    def _the_other(self, number: int, earlier: int) -> str:
        is_twin = self.position.numbers[number] == self.position.numbers[earlier]
        return f"the [other |]<{number}>" if is_twin else f"the <{number}>"

    def _the_numbers(self, numbers: Sequence[int]) -> str:
        if len(numbers) == 1:
            return f"the <{numbers[0]}>"
        return f"[the marked numbers|{numbers_at(self.position, numbers) or 'the numbers'}]"

    def _outlined(self, cells: Collection[int]) -> str:
        count = f"{in_words(len(cells))} " if 1 < len(cells) <= MAX_NAMED else ""
        return f"[the {count}outlined {plural(len(cells), 'cell')}|{self._where(cells)}]"

    def _are_safe(self, cells: Collection[int]) -> str:
        verb = "is" if len(cells) == 1 else "are"
        verb = verb if self._certain is None else "would be"
        return f"[the ticked {plural(len(cells), 'cell')}|{self._where(cells)}] {verb} safe"

    def _are_mines(self, cells: Collection[int]) -> str:
        if len(cells) == 1:
            return f"[that cell|{self._where(cells)}] is a mine"
        return f"[{'both' if len(cells) == 2 else 'all of them'}|{self._where(cells)}] are mines"

    def _where(self, cells: Collection[int]) -> str:
        if len(cells) <= 8:
            return places(self.position, cells)
        return f"{len(cells)} cells (among them {places(self.position, sorted(cells)[:1])})"

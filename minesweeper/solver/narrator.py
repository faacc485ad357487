"""Puts deductions into frames: one short sentence each, and the cells that it means."""

import re
from collections.abc import Collection, Iterable, Iterator, Mapping, Sequence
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
    added_up,
    is_telling,
    technique_of,
)
from minesweeper.solver.frames import (
    MAX_NAMED,
    Badge,
    Frame,
    Mark,
    Technique,
    amount,
    in_words,
    number_at,
    numbers_at,
    places,
)
from minesweeper.solver.proof import Case, Proof

MAX_STEPS = 5  # of a longer run of certain, simple steps, the early ones are summed up
LAST_STEPS = 2
SHAPES = 4  # circle, square, diamond, hexagon, each in a colour of its own
_NUMBER = re.compile(r"<(\d+)>")
_CHOICE = re.compile(r"\[(.*?)\|(.*?)\]")
_MOOD = re.compile(r"\{(.*?)/(.*?)\}")


class Narrator:
    """Keeps what the reader knows so far, so that no sentence rests on anything else."""

    def __init__(self, position: Position, known: Known) -> None:
        self.position = position
        self._frames: list[Frame] = []
        self._shapes: dict[int, int] = {}  # of the numbers that have been named
        self.technique = Technique.ALL_FOUND  # the hardest so far
        self._known = dict(known)
        self._certain: dict[int, bool] | None = None  # while supposing: what was known before
        self._around = neighbour_table(position.rows, position.cols)

    @property
    def frames(self) -> tuple[Frame, ...]:
        """Under the name of the technique. A number keeps its shape from the first to the last."""
        return tuple(
            replace(
                frame,
                title=self.technique,
                shapes={cell: self._shapes.get(cell, 0) for cell in frame.clues},
            )
            for frame in self._frames
        )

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
        """Add a frame that lights these numbers, the hidden cells they touch, and `also` these.

        In `sentence`, <7> stands for the number in cell 7, [a|b] is a if drawn and b if spoken,
        and {a/b} is a as a fact and b while supposing.
        """
        position, numbers = self.position, list(numbers)
        touched = position.around(numbers)
        cells = sorted(cell for cell in {*touched, *area, *also} if position.numbers[cell] is None)
        certain = self._known if self._certain is None else self._certain
        words, spoken = self._worded(sentence)
        frame = Frame(
            title="",
            text="".join(word if isinstance(word, str) else str(word.digit) for word in words),
            words=words,
            spoken=spoken,
            dims=True,
            marks={cell: self._mark(cell) for cell in cells}
            | dict.fromkeys(numbers, Mark.CLUE)
            | dict(marks or {}),
            area=tuple(sorted(area)),
            label=label,
            mines=tuple(cell for cell in cells if certain.get(cell)),
            safe=tuple(cell for cell in cells if certain.get(cell) is False),
            uses_mine_count=counts,
        )
        self._frames.append(frame)

    def _worded(self, sentence: str) -> tuple[tuple[str | Badge, ...], str]:
        """As it is drawn, and as it is spoken."""
        sentence = _MOOD.sub(r"\1" if self._certain is None else r"\2", sentence)
        drawn, spoken = (_CHOICE.sub(side, sentence) for side in (r"\1", r"\2"))
        drawn, spoken = (text[:1].upper() + text[1:] for text in (drawn, spoken))
        pieces = enumerate(_NUMBER.split(drawn))
        words = tuple(self._badge(int(piece)) if index % 2 else piece for index, piece in pieces)
        return words, _NUMBER.sub(lambda found: number_at(self.position, int(found[1])), spoken)

    def _badge(self, cell: int) -> Badge:
        shape = self._shapes.setdefault(cell, len(self._shapes) % SHAPES)
        return Badge(self.position.numbers[cell] or 0, shape)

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
        supposed = proof.refutation.all_steps if proof.refutation else []
        wanted = {cell}.union(*(step.uses for step in (*proof.steps, *supposed)))
        truth, steps = _state(proof.mine), proof.steps
        counting = (n for n, step in enumerate(steps) if step.rule in COUNTING)
        cut = next(counting, len(steps) - LAST_STEPS)
        if len(steps) > MAX_STEPS and cut > 1:
            self._sum_up(steps[:cut])
            steps = steps[cut:]
        self.run(steps, wanted)
        if proof.refutation:
            self._certain = dict(self._known)
            self._suppose(proof.refutation, "suppose CELL were", wanted, [])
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

    def _suppose(self, case: Case, opening: str, wanted: set[int], shown: list[int]) -> None:
        """The `shown` cells were supposed before this one. They all stay in sight."""
        first, shown = len(self._frames), [*shown, case.cell]
        self._learn([case.cell], case.mine)
        this = f"[the outlined cell|{self._where([case.cell])}]"
        self.say(f"{opening.replace('CELL', this)} {_state(case.mine)}.", area=[case.cell])
        self.run(case.steps, wanted)
        kept = {cell: self._mark(cell) for cell in shown}
        self._frames[first:] = [
            replace(frame, marks=kept | {**frame.marks}) for frame in self._frames[first:]
        ]
        known, openings = self._known, ("suppose also that CELL were", "so CELL would have to be")
        for inner, words in zip(case.cases, openings, strict=False):
            self._known = dict(known)
            self._suppose(inner, words, wanted, shown)

    def run(self, steps: Sequence[Deduction], wanted: Collection[int]) -> None:
        """Safe cells that are not `wanted` may go unmentioned."""
        for step in (part for whole in steps for part in self._untold(whole)):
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

    def _untold(self, whole: Deduction) -> Iterator[Deduction]:
        """What a step adds to all that the reader knows. Tell each part before taking the next."""
        while True:
            step = self._reduced(whole)
            if not (step.decided or step.impossible):
                return
            # By now one of two numbers may be enough by itself.
            sides = (step.needy, NOTHING), (NOTHING, step.limit)
            alone = [Deduction(Rule.ONE_NUMBER, *side, {}) for side in sides if is_telling(*side)]
            if step.rule is not Rule.TWO_NUMBERS or not alone:
                yield step
                return
            yield max(alone, key=lambda part: part.impossible)

    def _reduced(self, step: Deduction) -> Deduction:
        numbers = self.position.numbers

        def whole(number: int) -> Clue:
            hidden = frozenset(cell for cell in self._around[number] if numbers[cell] is None)
            return Clue((number,), hidden, numbers[number] or 0)

        def left(clue: Clue, is_count: bool) -> Clue:
            if is_count:
                hidden = frozenset(self.position.hidden)
                return Clue((), hidden, self.position.mines).given(self._known)
            return added_up([whole(number).given(self._known) for number in clue.numbers])

        needy = left(step.needy, step.rule is Rule.CELLS_RUN_OUT)
        limit = left(step.limit, step.rule is Rule.MINES_RUN_OUT)
        return Deduction(step.rule, needy, limit, step.uses)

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
        self.say(sentence, numbers, also=mines)

    def _one_number(self, step: Deduction) -> None:
        (number,) = step.numbers
        the, found = f"the <{number}>", self._found(number)
        if step.impossible:
            trouble = "touch too many mines" if step.limit.numbers else "have no room for its mines"
            self.say(f"but then {the} would {trouble}.", step.numbers)
            return
        if step.safe:
            has = f"{{already has/would have}} its {found}" if found else "touches no mines"
            sentence = f"{the} {has}, so {self._are_safe(step.safe)}."
        else:
            count = len(step.mines)
            if any(cell in self._known for cell in self._around[number]):
                has = (
                    f"{self._needs(step.needy)} and {{has/have}} only {amount(count, 'cell')} left"
                )
            else:
                has = f"touches only {amount(count, 'hidden cell')}"
                if technique_of(self.position, step) is Technique.CORNER:
                    has += ", at its corner"
            sentence = f"{the} {has}, so {self._are_mines(step.mines)}."
        self._learn(step.safe, False)
        self._learn(step.mines, True)
        self.say("{/then }" + sentence, step.numbers)

    def _inside(self, step: Deduction) -> None:
        """Every cell of the needy number touches the other number too."""
        (needy, limit), area = step.numbers, step.needy.cells
        label = f"exactly {step.needy.mines}"
        needs = self._needs(step.needy)
        sentence = f"{{/then }}the <{needy}> {needs}, somewhere in {self._outlined(area)}."
        self.say(sentence, [needy], area=area, label=label)
        other = self._the_other(limit, needy)
        if step.impossible:
            sentence = f"but {other} touches those cells too, so it would have too many mines."
        else:
            those = "that mine {also completes/would complete}"
            if step.needy.mines > 1:
                those = "those {also/would} complete"
            found = self._found(limit, counted=True)
            rest = f", which {{already has/would already have}} {found}" if found else ""
            sentence = f"{those} {other}{rest}, so {self._are_safe(step.safe)}."
            self._learn(step.safe, False)
        self.say(sentence, step.numbers, area=area, label=label)

    def _overlap(self, step: Deduction, wanted: Collection[int]) -> None:
        (needy, limit), most = step.numbers, step.limit.mines
        area, label = step.needy.cells & step.limit.cells, f"at most {most}"
        allows = (
            f"{{allows/would allow}} at most {self._owed(step.limit)} in {self._outlined(area)}"
        )
        if found := self._found(limit, counted=True):
            allows = f"{{has/would have}} {found}, so it {allows}"
        self.say(f"{{/then }}the <{limit}> {allows}.", [limit], area=area, label=label)

        needs = f"{self._the_other(needy, limit)} {self._needs(step.needy)}"
        if step.impossible:
            sentence = f"but {needs}, so it would have no room for its mines."
        else:
            count, where = len(step.mines), places(self.position, step.mines)
            others = "its cell" if count == 1 else f"its {in_words(count)} cells"
            others += " outside the outline"
            mines = "mines" if count > 1 else "a mine"
            sentence = f"{needs}, so [{others}|{where}] {{must/would}} be {mines}."
            self._learn(step.mines, True)
        self.say(sentence, step.numbers, area=area, label=label)

        if not step.impossible and not step.safe.isdisjoint(wanted):
            self._learn(step.safe, False)
            rest = "mine {is/would be}" if most == 1 else in_words(most) + " mines {are/would be}"
            fills = f"which {{completes/would complete}} {self._the_other(limit, needy)}"
            where = "[in the outline|among the shared cells]"
            sentence = f"its last {rest} {where}, {fills}, so {self._are_safe(step.safe)}."
            self.say(sentence, step.numbers, area=area, label=f"exactly {most}")

    def _count(self, step: Deduction) -> None:
        is_rest_safe = step.rule is Rule.MINES_RUN_OUT
        pack, rest = (step.needy, step.limit) if is_rest_safe else (step.limit, step.needy)
        total, found = self.position.mines, self.position.mines - rest.mines
        mines = [cell for cell, mine in self._known.items() if mine]
        if rest.mines < 0:
            sentence = (
                f"but that would make {amount(found, 'mine')}, and the board has only {total}."
            )
            self.say(sentence, also=mines, counts=True)
            return
        counted = f"the board has {total or 'no'} {plural(total, 'mine')}"
        if found:
            state = ("{is" if found == 1 else "{are") + " found/would be placed}"
            counted += f" and {found} {state}, which {{leaves/would leave}} {rest.mines or 'none'}"
        if pack.numbers:
            self.say(f"{counted}.", also=mines, counts=True)
            needs = "{needs/would need}"
            if len(pack.numbers) > 1:
                needs = "between them {need/would need}"
            whole = {1: "that mine", 2: "both"}.get(rest.mines, f"all {rest.mines}")
            share = whole if pack.mines == rest.mines else f"{pack.mines} of them"
            share = f"{pack.mines} mines" if pack.mines > rest.mines else share
            sentence = f"{self._the_numbers(pack.numbers)} {needs} {share}"
            sentence += f", in {self._outlined(pack.cells)}."
            self.say(sentence, pack.numbers, area=pack.cells, label=f"exactly {pack.mines}")
        left, cells = rest.mines - pack.mines, step.decided
        if step.impossible:
            room = f"only {amount(len(cells), 'other cell')}" if cells else "no other cell"
            outcome = f"there would be {room} for {amount(left, 'more mine')}"
            outcome = "there would be too few mines" if is_rest_safe else outcome
        else:
            outcome = self._are_safe(cells) if is_rest_safe else self._are_mines(cells)
            self._learn(cells, not is_rest_safe)
        if not pack.numbers:
            self.say(f"{counted}, so {outcome}.", also=[*mines, *cells], counts=True)
        elif step.impossible:
            self.say(f"but then {outcome}.", pack.numbers, also=cells, counts=True)
        else:
            share = f"{amount(left, 'mine')} for {amount(len(cells), 'other cell')}"
            leaves = "that {leaves/would leave} " + share
            leaves = leaves if left else "no mine {is/would be} left for any other cell"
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
        return "{needs/would need} " + self._owed(clue)

    def _owed(self, clue: Clue) -> str:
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
        verb = "{is/would be}" if len(cells) == 1 else "{are/would be}"
        return f"[the ticked {plural(len(cells), 'cell')}|{self._where(cells)}] {verb} safe"

    def _are_mines(self, cells: Collection[int]) -> str:
        if len(cells) == 1:
            return f"[that cell|{self._where(cells)}] {{is/would be}} a mine"
        these = "both" if len(cells) == 2 else "all of them"
        return f"[{these}|{self._where(cells)}] {{are/would be}} mines"

    def _where(self, cells: Collection[int]) -> str:
        if len(cells) <= 8:
            return places(self.position, cells)
        return f"{len(cells)} cells (among them {places(self.position, sorted(cells)[:1])})"


def _state(mine: bool) -> str:
    return "a mine" if mine else "safe"

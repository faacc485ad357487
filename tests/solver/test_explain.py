"""`explain`, against brute force and on positions that can be checked by eye."""

import re
from collections import Counter
from dataclasses import replace
from random import Random
from statistics import median

import pytest

from minesweeper import InputError, NotInBoard, Position, analyse, explain
from minesweeper.play.display import hint_pages
from minesweeper.solver.frames import Mark
from tests.solver.oracle import all_layouts, hidden_cells, showing, touching
from tests.solver.proofs import played, small_positions


def explained(text, mines, **options):
    return explain(Position.from_text(text, mines), **options)


def follows(position, clues, with_count, given, claim):
    """Whether every layout that fits these numbers and `given` cells also fits the `claim`.

    The claim is some cells, and the numbers of mines that they may hold.
    """
    hidden = set(hidden_cells(position))
    rules = [
        (touching(position.rows, position.cols, it) & hidden, {position.numbers[it]})
        for it in sorted(clues)
    ]
    rules += [({cell}, {int(mine)}) for cell, mine in given.items()]
    rules = [(set(claim[0]), set(range(len(claim[0]) + 1)) - set(claim[1])), *rules]
    cells = list(dict.fromkeys([*given, *(it for around, _ in rules for it in sorted(around))]))
    elsewhere = len(hidden) - len(cells)

    def has_counterexample(done, mines):
        undecided = set(cells[done:])
        for around, allowed in rules:
            held, room = len(around & mines), len(around & undecided)
            if not any(held <= count <= held + room for count in allowed):
                return False
        if not undecided:
            return not with_count or 0 <= position.mines - len(mines) <= elsewhere
        return any(has_counterexample(done + 1, mines | more) for more in (set(), {cells[done]}))

    return not has_counterexample(0, set())


def assert_each_frame_follows(position, step, known):
    """From the `known` mines, and the numbers that this frame and earlier ones light."""
    clues, counts, given, supposed = set(), False, dict.fromkeys(known, True), {}
    for frame in step.frames:
        clues |= set(frame.clues)
        counts |= frame.uses_mine_count
        assert (
            len(frame.text.split()) <= 25
            and frame.text.count(".") - len(re.findall(r"\d\.\d", frame.text)) == 1
        )
        assert not re.search(r"\b(row|column)s?\b", frame.text)
        lit = {(position.numbers[cell], frame.shapes[cell]) for cell in frame.clues}
        assert all(word in lit for word in frame.words if not isinstance(word, str))
        marks = {Mark.SUPPOSED_MINE: True, Mark.SUPPOSED_SAFE: False}
        guessed = {cell: marks[it] for cell, it in frame.marks.items() if it in marks}
        if frame.text.startswith("So the outlined cell would"):  # the last supposition broke
            while supposed.popitem()[0] != frame.area[0]:
                pass
        if frame.text.startswith(("Suppose", "So the outlined cell would")):
            supposed[frame.area[0]] = guessed[frame.area[0]]
        near = {it for clue in clues for it in touching(position.rows, position.cols, clue)}
        facts = given if counts else {cell: given[cell] for cell in near & given.keys()}
        certain = dict.fromkeys(frame.mines, True) | dict.fromkeys(frame.safe, False)
        for claims, basis in (certain, facts), (guessed, facts | supposed):
            for cell, mine in claims.items():
                if cell not in given:
                    assert follows(position, clues, counts, basis, ([cell], [mine])), position
        if bound := re.fullmatch(r"(at most|exactly) (\d+)", frame.label):
            allowed = range(int(bound[2]) + 1) if bound[1] == "at most" else [int(bound[2])]
            basis = facts | supposed if guessed else facts
            assert follows(position, clues, counts, basis, (frame.area, allowed)), position
        if frame.text.startswith("But"):
            assert follows(position, clues, counts, facts | supposed, ([], [])), position
        given |= certain


def check(position, flagging, safe, mines):
    step = explain(position, flagging=flagging)
    known = position.flags & mines if flagging else mines
    assert_each_frame_follows(position, step, known)
    cells = set(step.cells)
    assert cells and (step.action == "unflag") == bool(position.flags & safe)
    assert step.action != "flag" or flagging
    right = {"dig": safe, "flag": mines - position.flags, "unflag": safe & position.flags}
    assert cells <= right[step.action] if step.action in right else not (safe or cells & mines)
    return step


@pytest.mark.slow
@pytest.mark.parametrize("flagging", [True, False])
def test_small_boards_with_any_flags_agree_with_every_layout(flagging):
    random, seen = Random(1), Counter()
    for bare in (position for seed in range(250) for position in small_positions(seed)):
        layouts, hidden = all_layouts(bare), set(hidden_cells(bare))
        safe, mines = hidden.difference(*layouts), hidden.intersection(*layouts)
        for share in 0, 0.3:
            flags = {it for it in hidden if random.random() < (0.8 if it in mines else share)}
            step = check(replace(bare, flags=frozenset(flags)), flagging, safe, mines)
            seen[step.action] += 1
    assert min(seen[action] for action in ("dig", "unflag", "guess")) > 100


def following(seed, rows, cols, count, flagging):
    """Each position of a game that follows the steps, and is lucky when it must guess."""
    first, *mines = Random(seed).sample(range(rows * cols), count + 1)
    mines, opened, flags, digging = frozenset(mines), set(), set(), [first]
    while True:
        for cell in digging:
            if cell not in opened:
                opened.add(cell)
                digging += () if touching(rows, cols, cell) & mines else touching(rows, cols, cell)
        if len(opened) + count == rows * cols:
            return
        position = replace(showing(rows, cols, mines, opened), flags=frozenset(flags))
        step = explain(position, near=digging[0] if digging else None, flagging=flagging)
        yield position, step
        flags |= set(step.cells) if step.action == "flag" else set()
        digging = [] if step.action == "flag" else [it for it in step.cells if it not in mines]
        if step.action == "guess" and not digging:
            digging = [min(set(hidden_cells(position)) - mines)]


@pytest.mark.slow
@pytest.mark.parametrize("flagging", [True, False])
def test_whole_games_take_few_short_frames_that_each_follow(flagging):
    steps = []
    for seed, shape in enumerate([(16, 16, 40)] * 3 + [(16, 30, 99)] * 3):
        for position, step in following(seed, *shape, flagging):
            steps.append(step)
            if not any(it.uses_mine_count for it in step.frames):
                known = position.flags if flagging else analyse(position).mines
                assert_each_frame_follows(position, step, known)
    assert sum(len(step.frames) <= 3 for step in steps) >= 0.98 * len(steps)
    assert median(sum(len(it.text.split()) for it in step.frames) for step in steps) <= 20


@pytest.mark.slow
def test_hard_steps_follow_too():
    seen = Counter()
    for position in (position for seed in range(150) for position in played(seed, 6, 6, 9)):
        analysis = analyse(position)
        flagged = replace(position, flags=analysis.mines)
        seen[check(flagged, True, analysis.safe, analysis.mines).technique] += 1
    assert seen["Supposing"] > 5 and seen["Counting the mines"] > 5


def test_a_flag_on_a_provable_mine_is_not_proved_again():
    step = explained("1F1##", 2)
    assert (step.action, step.cells) == ("dig", (3,))
    (frame,) = step.frames
    assert frame.text == "The 1 already has its flag, so the ticked cell is safe."
    assert (
        frame.spoken == "The 1 at row 1, column 3 already has its flag, so row 1, column 4 is safe."
    )
    assert (frame.clues, frame.mines, frame.safe) == ((2,), (1,), (3,))


def test_without_flags_the_mine_is_drawn_in():
    assert explained("1#1##", 2).action == "flag"
    (frame,) = explained("1#1##", 2, flagging=False).frames
    assert (frame.marks[1], frame.safe) == (Mark.MINE, (3,))


def test_an_unproven_flag_is_not_relied_on():
    assert explained("F#/11", 1).action == "guess"
    assert explained("F#/11", 1).cells == (1,)


def test_the_nearest_step_is_taken():
    assert [explained("#1000001#", 2, near=cell).cells for cell in (2, 6)] == [(0,), (8,)]


@pytest.mark.parametrize(
    ("board", "mines", "technique", "action", "cells"),
    [
        ("#10/110/000", 1, "A corner", "flag", (0,)),
        ("####/11##", 2, "The 1-1 pattern", "dig", (2, 6)),
        ("###/121", 2, "The 1-2-1 pattern", "flag", (0, 2)),
        ("####/1221", 2, "The 1-2-2-1 pattern", "flag", (1, 2)),
        ("#####/##1##/F212F/11011", 5, "A hole", "dig", (1, 2, 3)),
        ("1##/###", 1, "Counting the mines", "dig", (2, 5)),
        ("##/11", 1, "A 50/50", "guess", (0,)),
        ("##/##", 1, "The first dig", "guess", (0,)),
    ],
)
def test_techniques_have_their_names(board, mines, technique, action, cells):
    step = explained(board, mines)
    assert (step.technique, step.action, step.cells) == (technique, action, cells)


def test_bad_questions_are_refused():
    with pytest.raises(NotInBoard):
        explained("1#", 1, near=2)
    with pytest.raises(InputError, match="nothing left to dig"):
        explained("1F", 1)


def test_a_guess_at_a_flagged_cell_says_to_take_the_flag_off():
    step = explained("01###/12#3#/F32F#/###F#", 6, near=3)
    assert (step.action, step.cells) == ("guess", (18,))
    assert step.frames[-1].text.endswith("take it off first.")


def test_before_the_first_dig_no_page_speaks_of_guessing():
    position = Position.from_text("###/###", 1)
    (page,) = hint_pages(explain(position), position)
    assert page.text.startswith("The first dig is safe")

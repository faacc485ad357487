"""The stored and the unseen cases, against an independent oracle."""

import pytest

from minesweeper.course.cases import Cases, public_cases
from minesweeper.course.judges import JUDGES
from minesweeper.course.reference import FaultyReference, bomb_cases, reference_cases, solved_cases
from minesweeper.course.rubric import MARKS
from minesweeper.course.worker.protocol import grid_from
from minesweeper.engine.paths import SHIPPED_LOGIC
from tests.course import oracle
from tests.course.gallery import BASE, CORRECT, solution

pytestmark = pytest.mark.usefixtures("reused_workers")


def test_every_known_answer_is_right(class_cases):
    for case in class_cases.all:
        given, expected = case.given, case.expected
        if case.part == 2:
            assert grid_from(expected) == oracle.numbered(given["bombs"])
        elif case.part == 3:
            assert set(expected) == oracle.patch(grid_from(given["grid"]), given["start"])
        elif case.part == 4:
            pressed = [flag == "1" for flag in given["pressed"]]
            assert expected == oracle.is_won(pressed, given["bombs"])
            assert not (expected and any(pressed[bomb] for bomb in given["bombs"])), "not marked"
        elif case.part == 5:
            assert expected == [str(field) for field in given["game"]]
        elif case.part == 6:
            wins = oracle.ranked_wins(given["file"])
            assert oracle.times(expected) == oracle.times(wins[:5])
            assert set(expected) <= set(wins)


def test_the_stored_cases_are_up_to_date():
    fresh = Cases((*bomb_cases(), *solved_cases(SHIPPED_LOGIC, seed="public")))
    assert fresh == public_cases(), "run python -m scripts.public_cases"


def test_the_checks_of_a_part_add_up_to_its_marks():
    for part, judge in JUDGES.items():
        assert sum(check.marks for check in judge.checks.values()) == MARKS[part]
        assert all(public_cases().of(part, check) for check in judge.checks)


def test_every_check_with_known_answers_has_unseen_cases(class_cases):
    for part in range(2, 7):
        for check in JUDGES[part].checks:
            assert len(class_cases.of(part, check)) > len(public_cases().of(part, check))


def test_cases_survive_being_stored(class_cases):
    assert Cases.from_json(class_cases.to_json()) == class_cases


def test_memorising_the_public_cases_earns_little(marked, class_cases):
    def remembered(part, key):
        return {key(case.given): case.expected for case in public_cases().all if case.part == part}

    source = f"""
def number_values(grid, bomb_positions):
    known = {remembered(2, lambda given: str(given["bombs"]))}
    return [cell if cell == "b" else int(cell) for cell in known[str(sorted(bomb_positions))]]
def check_win_condition(pressed_buttons, bomb_positions):
    known = {remembered(4, lambda given: given["pressed"] + str(given["bombs"]))}
    return known["".join(str(int(p)) for p in pressed_buttons) + str(sorted(bomb_positions))]
def get_top_five_scores():
    return {remembered(6, lambda given: given["file"])}[open("high_scores.csv").read()]
"""
    assert marked(source, parts=[2, 4, 6]).total == 30
    assert marked(source, parts=[2, 4, 6], cases=class_cases).total == 0


def test_a_reference_in_another_style_gives_cases_that_ours_passes(tmp_path, marked):
    styles = {f"part{part}": [e.source for e in CORRECT if e.part == part][3] for part in (3, 5)}
    ranked = next(entry.source for entry in CORRECT if entry.name.startswith("with ranks"))
    reference = tmp_path / "model.py"
    reference.write_text(solution(**styles, part6=ranked), encoding="utf-8")
    assert marked(SHIPPED_LOGIC.read_bytes(), cases=reference_cases(reference)).total == 60


def test_a_reference_below_full_marks_is_refused_with_the_reason(tmp_path):
    reference = tmp_path / "model.py"
    reference.write_text(solution(part4=BASE[4].replace("range(256)", "range(255)")))
    with pytest.raises(FaultyReference, match=r"59/60\. Part 4 .* cell 255 not pressed"):
        reference_cases(reference)

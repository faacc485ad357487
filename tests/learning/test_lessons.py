"""Each board needs its technique and no harder one, by a solver that shares no code with ours."""

from itertools import combinations, product

import pytest

from minesweeper.engine.board import Face
from minesweeper.engine.errors import NotInBoard
from minesweeper.learning.exercise import Exercise, Goal
from minesweeper.learning.lessons import BOARDS, LESSONS, lesson_on
from minesweeper.learning.puzzle import ORIENTATIONS, Puzzle
from minesweeper.play.game import Action
from minesweeper.solver.frames import Mark, Page
from minesweeper.solver.odds import analyse
from tests.solver.oracle import touching


class Solver:
    """Each rule gives the cells that are the same in every layout that fits what it looks at."""

    def __init__(self, puzzle):
        self.rows, self.cols, self.mines = puzzle.rows, puzzle.cols, puzzle.where("*", "F")
        self.open, self.hidden = set(puzzle.where(".")), set(puzzle.where("#", "*"))

    def around(self, cell):
        return touching(self.rows, self.cols, cell)

    def shown(self, cell):
        return len(self.around(cell) & self.mines)

    def needs(self, cell):
        return len(self.around(cell) & self.hidden & self.mines)

    @property
    def numbers(self):
        return sorted(it for it in self.open if self.around(it) & self.hidden)

    def layouts(self, numbers):
        found, seen = [frozenset()], set()
        for number in numbers:
            around = self.around(number) & self.hidden
            found = [
                mines.union(more)
                for mines in found
                if (wanted := self.needs(number) - len(mines & around)) >= 0
                for more in combinations(around - seen, wanted)
            ]
            seen |= around
        return found, seen

    def decided(self, numbers):
        layouts, seen = self.layouts(numbers)
        return {cell for cell in seen if len({cell in it for it in layouts}) == 1}

    def by_one(self):
        return set().union(*(self.decided([it]) for it in self.numbers))

    def by_two(self, fits=lambda a, b: True):
        pairs = (it for it in combinations(self.numbers, 2) if fits(*it))
        return set().union(*map(self.decided, pairs))

    def by_pattern(self, count, *digits):
        def fits(a, b):
            return b - a in (1, self.cols) and sorted((count(a), count(b))) == list(digits)

        return self.by_two(fits)

    def by_row_of(self, *digits):
        rows = (
            [start + n * step for n in range(len(digits))]
            for start, step in product(self.numbers, (1, self.cols))
        )
        fitting = (it for it in rows if {*it} <= self.open and tuple(map(self.shown, it)) == digits)
        return set().union(*map(self.decided, fitting))

    def by_hole(self):
        def is_within(a, b):
            inner, outer = sorted((self.around(it) & self.hidden for it in (a, b)), key=len)
            return inner < outer and b - a in (1, self.cols)

        return self.by_two(is_within)

    def by_counting(self):
        layouts, seen = self.layouts(self.numbers)
        far, left = self.hidden - seen, len(self.hidden & self.mines)
        layouts = [it for it in layouts if 0 <= left - len(it) <= len(far)]
        is_far_known = {left - len(it) for it in layouts} in ({0}, {len(far)})
        near = {cell for cell in seen if len({cell in it for it in layouts}) == 1}
        return near | far if is_far_known else near

    def clears(self, rules):
        while self.hidden - self.mines:
            if not (cells := next(filter(None, (rule(self) for rule in rules)), None)):
                return False
            self.hidden -= cells
            self.open |= cells - self.mines
        return True


RULES = {
    "numbers": lambda it: it.by_one() - it.mines,
    "chords": lambda it: it.by_one() - it.mines,
    "flags": Solver.by_one,
    "1-1": lambda it: it.by_pattern(it.shown, 1, 1),
    "1-2": lambda it: it.by_pattern(it.shown, 1, 2),
    "1-2-1": lambda it: it.by_row_of(1, 2, 1),
    "1-2-2-1": lambda it: it.by_row_of(1, 2, 2, 1),
    "reduction": lambda it: it.by_pattern(it.needs, 1, 1) | it.by_pattern(it.needs, 1, 2),
    "holes": Solver.by_hole,
    "pairs": Solver.by_two,
    "counting": Solver.by_counting,
    "supposing": lambda it: it.decided(it.numbers),
}
# What must decide nothing at the start. A 1-2-1 holds a 1-2, so there it is one number.
TOO_EASY = dict.fromkeys(["1-1", "1-2", "1-2-1", "1-2-2-1", "reduction", "holes"], "flags") | {
    "flags": "numbers",
    "pairs": "flags",
    "counting": "pairs",
    "supposing": "pairs",
}


def boards(name):
    return [LESSONS[name].exercise(number, seed=14).puzzle for number in range(BOARDS)]


@pytest.mark.slow
@pytest.mark.parametrize("name", RULES)
def test_each_board_needs_its_technique_and_no_harder_one(name):
    taught = [RULES[it] for it in list(RULES)[: list(RULES).index(name) + 1]]
    for puzzle in boards(name):
        solver = Solver(puzzle)
        assert RULES[name](solver), puzzle
        assert name not in TOO_EASY or not RULES[TOO_EASY[name]](solver), puzzle
        assert solver.clears(taught), puzzle


def test_counting_boards_cannot_be_cleared_by_their_numbers_alone():
    assert not any(Solver(it).clears([RULES["supposing"]]) for it in boards("counting"))


def test_guessing_boards_have_no_certain_cell_and_both_good_and_poor_guesses():
    lesson = LESSONS["guessing"]
    assert set(LESSONS) == {*RULES, lesson.name}
    for number, puzzle in enumerate(boards(lesson.name)):
        assert not Solver(puzzle).by_counting()
        moods = set()
        for cell in puzzle.where("#", "*"):
            exercise = lesson.exercise(number, seed=14)
            exercise.play(Action.DIG, cell)
            moods.add(exercise.mood)
        assert {"solved", "wrong"} <= moods


@pytest.mark.parametrize("name", LESSONS)
def test_a_lesson_holds_in_any_rotation_and_its_boards_differ(name):
    first, *fresh = boards(name)
    assert all(LESSONS[name].suits(first.oriented(way)) for way in range(ORIENTATIONS))
    assert len({it.position for it in (first, *fresh)}) == BOARDS


@pytest.mark.parametrize("name", RULES)
def test_right_moves_solve_a_lesson(name):
    exercise = LESSONS[name].exercise(0, seed=0)
    for _ in range(len(exercise.puzzle)):
        solver = Solver(exercise.puzzle)
        if LESSONS[name].goal is Goal.CLEAR_BY_CHORDS:
            moves = [(Action.DIG, it) for it in solver.numbers if not solver.needs(it)]
        else:
            cells = solver.by_counting()
            moves = [(Action.FLAG if it in solver.mines else Action.DIG, it) for it in cells]
        for move in moves:
            exercise.play(*move)
    assert exercise.solved
    assert exercise.is_clean


@pytest.mark.parametrize(
    ("action", "cell", "words", "mark"),
    [
        (Action.DIG, 8, "is a mine. Here is why", Mark.DUG),
        (Action.DIG, 2, "chance of a mine", Mark.DUG),
        (Action.FLAG, 7, "is safe. Here is why", Mark.WRONG_FLAG),
    ],
)
def test_a_wrong_move_shows_why_and_is_taken_back(action, cell, words, mark):
    puzzle = Puzzle.from_text("*#*###/*#**#*/....../......")
    exercise = Exercise(puzzle, Goal.CLEAR, Page("Task", "Dig."), "Well done.")
    assert not exercise.play(action, cell)
    page = exercise.pager.page
    assert (exercise.puzzle, exercise.mood, exercise.is_clean) == (puzzle, "wrong", False)
    assert words in page.text and page.marks[cell] is mark
    assert any(it.shapes for it in exercise.pager.pages), "it points at the numbers"


@pytest.mark.slow
@pytest.mark.parametrize("name", RULES)
def test_a_wrong_move_gets_what_its_first_page_promises_by_what_has_been_taught(name):
    lesson, order = LESSONS[name], list(LESSONS.values())
    for number, puzzle in enumerate(boards(name)):
        for cell in puzzle.where("#", "*"):
            exercise = lesson.exercise(number, seed=14)
            exercise.hint()
            hint, is_mine = exercise.pager.pages, puzzle.cells[cell] == "*"
            exercise.play(Action.DIG if is_mine else Action.FLAG, cell)
            first, *rest = exercise.pager.pages
            if "Here is why" in first.text:
                assert rest[-1].marks[cell] is (Mark.MINE if is_mine else Mark.SAFE)
                assert len(rest) <= max(3, len(hint))
            else:
                assert tuple(rest) == hint
            assert all(order.index(lesson_on(it.title)) <= order.index(lesson) for it in rest)


@pytest.mark.parametrize("name", RULES)
def test_doing_what_each_hint_ends_on_wins_the_board(name):
    orders = {"Dig": Mark.SAFE, "Flag": Mark.MINE, "Click": Mark.CLUE}
    for number in range(BOARDS):
        exercise = LESSONS[name].exercise(number, seed=14)
        while not exercise.solved:
            exercise.hint()
            last, before = exercise.pager.pages[-1], exercise.puzzle
            verb = last.text.split(". ")[-1].split()[0]
            for cell in (it for it, mark in last.marks.items() if mark is orders[verb]):
                exercise.play(Action.FLAG if verb == "Flag" else Action.DIG, cell)
            assert exercise.puzzle != before
        assert exercise.mines_left == 0 and Face.HIDDEN not in exercise.view.faces


@pytest.mark.parametrize("name", ["1-2", "1-2-1", "1-2-2-1"])
def test_the_hint_for_a_pattern_of_mines_goes_on_to_a_safe_cell(name):
    exercise = LESSONS[name].exercise(0, seed=0)
    exercise.hint()
    assert Mark.SAFE in exercise.pager.pages[-1].marks.values()


@pytest.mark.parametrize("name", ["numbers", "flags"])
def test_the_first_lessons_draw_a_numbers_eight_neighbours(name):
    exercise = LESSONS[name].exercise(0, seed=0)
    (number,) = exercise.pager.page.shapes
    around = Solver(exercise.puzzle).around(number)
    assert len(around) == 8 and set(exercise.pager.page.area) == around | {number}


def test_the_guessing_lesson_explains_its_safest_cell_with_the_true_risk():
    exercise = LESSONS["guessing"].exercise(0, seed=0)
    risk = analyse(exercise.position).risk
    safest = min(exercise.position.hidden, key=risk.__getitem__)
    (page,) = (it for it in exercise.pager.pages if it.area == (safest,))
    assert f"{risk[safest]:.1%}" in page.text


def test_the_chord_lesson_asks_for_a_chord_in_place_of_a_safe_dig():
    exercise = LESSONS["chords"].exercise(0, seed=0)
    assert not exercise.play(Action.DIG, 6)
    assert (exercise.pager.page.title, exercise.is_clean) == ("Try a chord", True)


def test_a_cell_off_the_board_is_refused():
    with pytest.raises(NotInBoard, match="4x5"):
        LESSONS["numbers"].exercise(0, seed=0).play(Action.DIG, 20)


def test_the_orientations_are_the_eight_symmetries_of_a_square():
    turned = {str(Puzzle.from_text(".#/F*").oriented(way)) for way in range(ORIENTATIONS)}
    assert turned == {".#/F*", "F./*#", "*F/#.", "#*/.F", "#./*F", ".F/#*", "F*/.#", "*#/F."}

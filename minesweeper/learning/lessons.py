"""The lessons: for each technique a board that is shown, then fresh ones that need it."""

from dataclasses import dataclass, replace
from functools import lru_cache
from random import Random
from typing import NamedTuple

from minesweeper.engine.position import Position
from minesweeper.learning.exercise import Exercise, Goal, next_move_pages
from minesweeper.learning.puzzle import FLAG, HIDDEN, MINE, OPEN, ORIENTATIONS, Puzzle
from minesweeper.learning.reasons import deciding, easiest, hardest_needed, with_evident_mines
from minesweeper.play.game import Game
from minesweeper.solver.frames import Mark, Page, Technique
from minesweeper.solver.guessing import is_endgame
from minesweeper.solver.hints import explain
from minesweeper.solver.odds import analyse

BOARDS = 4
CHANGES = 20  # that turn the first board into a fresh one
MAX_TRIES = 600
_TASKS = {
    Goal.CLEAR: "Dig every safe cell.",
    Goal.CLEAR_AND_FLAG: "Flag every mine, and dig the rest.",
    Goal.CLEAR_BY_CHORDS: "Clear the board, but click only numbers.",
    Goal.GUESS: "No cell is certain. Dig one with a low risk.",
}
# The lessons speak of a mouse. A touch screen shows these words in place of those.
TOUCH_WORDS = {"Right-click": "Hold a finger on", "Click": "Tap", "click": "tap"}


class Note(NamedTuple):
    """One page of a lesson's idea."""

    text: str
    cell: int | None = None  # that it is about. A number is outlined with all that it counts.

    def page(self, title: str, puzzle: Puzzle) -> Page:
        if self.cell is None:
            return Page(title, self.text)
        if puzzle.cells[self.cell] != OPEN:
            return Page(title, self.text, {self.cell: Mark.HIDDEN}, area=(self.cell,))
        area = tuple(sorted((self.cell, *puzzle.around(self.cell))))
        return Page(title, self.text, {self.cell: Mark.CLUE}, shapes={self.cell: 0}, area=area)


@dataclass(frozen=True)
class Lesson:
    name: str  # stored, so it never changes
    title: str
    summary: str
    idea: tuple[Note, ...]
    techniques: tuple[Technique, ...]  # the easiest first
    board: str
    goal: Goal = Goal.CLEAR

    def exercise(self, number: int, seed: int) -> Exercise:
        """Board 0 is the one that is shown."""
        task = Page("Your turn", f"{self.summary}\n{_TASKS[self.goal]}")
        opening: list[Page] = []
        if number:
            puzzle = _fresh(self, seed, number)
        else:
            puzzle = Puzzle.from_text(self.board)
            opening = [note.page(self.title, puzzle) for note in self.idea]
            if self.goal is Goal.GUESS:  # the best guess weighs more than the risk
                opening.append(task)
            else:
                opening += next_move_pages(puzzle.position, self.goal)
        return Exercise(puzzle, self.goal, task, self.summary, opening, self.techniques[-1])

    def suits(self, puzzle: Puzzle) -> bool:
        """Whether nothing easier gives a first move, and nothing harder is ever needed."""
        position = puzzle.position
        if not (puzzle.could_arise and MINE in puzzle.cells and puzzle.cells.count(HIDDEN) >= 4):
            return False
        first = easiest(position)
        if first and first.technique not in self.techniques:
            return False
        analysis = analyse(position)
        if not position.flags <= analysis.mines:
            return False
        if self.goal is Goal.GUESS:
            risks = sorted(analysis.risk[cell] for cell in puzzle.where(HIDDEN, MINE))
            is_clear = 0 < risks[0] <= 0.2 and risks[len(risks) // 2] >= risks[0] + 0.1
            # In an endgame, a guess is judged by more than the risk that this lesson teaches.
            return is_clear and not first and not is_endgame(position)
        if not first:
            return False
        hinted = explain(position, near=min(first.cells))
        return hinted.technique in self.techniques and hardest_needed(puzzle) in self.techniques


@lru_cache(maxsize=256)
def _fresh(lesson: Lesson, seed: int, number: int) -> Puzzle:
    """Changes a cell or two at a time, and keeps whatever still suits the lesson."""
    random, puzzle, changes = Random(f"{seed} {number}"), Puzzle.from_text(lesson.board), 0
    first = puzzle.position
    for _ in range(MAX_TRIES):
        changed = puzzle
        for cell in random.sample(range(len(puzzle)), random.randint(1, 2)):
            # Only along their edge, so that the open cells stay together as in a game.
            is_open = {changed.cells[other] == OPEN for other in changed.around(cell)}
            symbols = [OPEN] if True in is_open else []
            if False in is_open:
                symbols += [HIDDEN, HIDDEN, MINE, FLAG]
            changed = changed.with_cells([cell], random.choice(symbols))
        is_crowded = changed.position.mines > first.mines + 2
        if changed != puzzle and not is_crowded and lesson.suits(changed):
            puzzle, changes = changed, changes + 1
            if changes >= CHANGES and puzzle.position.numbers != first.numbers:
                break
    seen = {first, *(_fresh(lesson, seed, earlier).position for earlier in range(1, number))}
    ways = random.sample(range(ORIENTATIONS), ORIENTATIONS)
    return min(map(puzzle.oriented, ways), key=lambda turned: turned.position in seen)


_LESSONS = (
    Lesson(
        "numbers",
        "What a number means",
        "A number that has all its mines makes its other cells safe.",
        (
            Note(
                "A number counts the mines in the eight cells around it. This 2 touches two, and "
                "each has a flag on it.",
                6,
            ),
            Note("You win by digging every cell that has no mine. Click a cell to dig it."),
        ),
        (Technique.ALL_FOUND,),
        "..###/..F##/..F##/..##*",
    ),
    Lesson(
        "flags",
        "Flagging",
        "A number with no cell to spare shows you its mines.",
        (
            Note(
                "Of the eight cells around this 1, only one is hidden. So that one is its mine.", 7
            ),
            Note("A flag marks a mine, so that you do not dig it. Right-click a cell to flag it."),
        ),
        (Technique.NO_SPARE_CELL, Technique.CORNER),
        "....../....../..*#**/..####",
        Goal.CLEAR_AND_FLAG,
    ),
    Lesson(
        "chords",
        "Chording",
        "Click a number that has all its flags to dig around it.",
        (
            Note(
                "Once a number has all its flags, one click on the number digs every other cell "
                "around it. That is called a chord."
            ),
        ),
        (Technique.ALL_FOUND,),
        "#####*/######/.F..F./......",
        Goal.CLEAR_BY_CHORDS,
    ),
    Lesson(
        "1-1",
        "The 1-1 pattern",
        "From a wall, a 1 and a 1 make the third cell safe.",
        (
            Note(
                "When no number is enough on its own, compare two. The first 1's mine is also the "
                "second 1's mine."
            ),
        ),
        (Technique.ONE_ONE,),
        "######/#*##*#/....../......",
    ),
    Lesson(
        "1-2",
        "The 1-2 pattern",
        "Beside a 1, the far cell of a 2 is a mine.",
        (
            Note(
                "A 2 can share only one mine with the 1 beside it. Its other mine must be in the "
                "cell that the 1 cannot reach."
            ),
        ),
        (Technique.ONE_TWO,),
        "######/*#**#*/....../......",
    ),
    Lesson(
        "1-2-1",
        "The 1-2-1 pattern",
        "The mines face the 1s, and the cell that faces the 2 is safe.",
        (
            Note(
                "This is the 1-2 pattern from both ends at once. Learn it by sight, and you need "
                "not work it out."
            ),
        ),
        (Technique.ONE_TWO_ONE,),
        "#####/*#*#*/...../.....",
    ),
    Lesson(
        "1-2-2-1",
        "The 1-2-2-1 pattern",
        "The mines face the 2s, and the cells that face the 1s are safe.",
        (Note("Two 1-2 patterns again, back to back. This time the mines are in the middle."),),
        (Technique.ONE_TWO_TWO_ONE,),
        "####/####/#**#/..../....",
    ),
    Lesson(
        "reduction",
        "Reduction",
        "Take its flags away from a number, and a pattern shows.",
        (
            Note(
                "A 2 that has one flag needs one more mine, so it acts as a 1. Count only what "
                "each number still needs."
            ),
        ),
        (Technique.REDUCED_ONE_ONE, Technique.REDUCED_ONE_TWO),
        "...*#/...##/..F*#/...##",
    ),
    Lesson(
        "holes",
        "Holes",
        "If a hole's mines are all beside it, the cells beyond are safe.",
        (
            Note(
                "A hole is an open cell in a wall of hidden ones. The number in front of it can "
                "tell you that a mine is just left or right of the hole."
            ),
        ),
        (Technique.HOLE,),
        "#####/##.*#/...../*...*/#...#",
    ),
    Lesson(
        "pairs",
        "Any two numbers",
        "Ask how many mines two numbers can share.",
        (
            Note(
                "Every pattern so far compared two numbers. That works for any two that touch the "
                "same hidden cells, whatever their size and place."
            ),
        ),
        (Technique.TWO_NUMBERS,),
        "#*.#*#/.....#/....*#/....##",
    ),
    Lesson(
        "counting",
        "Counting the mines",
        "Near the end, the number of mines left is a clue too.",
        (
            Note(
                "When the numbers say no more, look at the counter. If they need every mine that "
                "is left, all other cells are safe."
            ),
        ),
        (Technique.COUNTING,),
        "#####/#####/#**##/..*##/..###",
    ),
    Lesson(
        "supposing",
        "Supposing",
        "Suppose a mine, and follow it. If a number breaks, the cell is safe.",
        (
            Note(
                "When no two numbers are enough, imagine a mine in one cell, and see what the "
                "numbers would then force, one after another."
            ),
        ),
        (Technique.SUPPOSING, Technique.EVERY_LAYOUT),
        "###*#/#*###/..**#/..###",
    ),
    Lesson(
        "guessing",
        "Guessing well",
        "Dig where few mines are spread over many cells.",
        (
            Note("The 1 has one mine in eight cells, so each risks about 1 in 8.", 6),
            Note("The 3 has three mines in eight cells, so most of them risk about 3 in 8.", 18),
            Note(
                "This cell touches both. The 1 keeps its risk low, and a mine here would leave few "
                "ways to place the rest. So it risks least: 9.7%.",
                12,
            ),
        ),
        (Technique.FIFTY_FIFTY, Technique.SAFEST, Technique.WAY_ON),
        "*####/#.##*/#####/*##.*/#*#**",
        Goal.GUESS,
    ),
)
LESSONS = {lesson.name: lesson for lesson in _LESSONS}


def lesson_on(technique: Technique) -> Lesson:
    return next(lesson for lesson in _LESSONS if technique in lesson.techniques)


def lesson_after(game: Game) -> Lesson:
    """It teaches what showed the mine, or else the safe cell that was missed, or else guessing."""
    position = replace(game.position_before_loss, flags=frozenset())  # they may be wrong
    return _lesson_for(position, game.exploded[0])


@lru_cache(maxsize=32)  # the site asks each time that a lost game is fetched
def _lesson_for(position: Position, mine: int) -> Lesson:
    position = with_evident_mines(position)
    reason = deciding(position, mine) or easiest(position)
    return lesson_on(reason.technique if reason else Technique.SAFEST)

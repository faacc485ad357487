"""Grades and verdicts, against every layout."""

from collections import Counter

import pytest

from minesweeper import Game, Settings, best_move, explain
from minesweeper.engine.errors import InputError, NotInBoard
from minesweeper.engine.position import Position
from minesweeper.solver.frames import Mark
from minesweeper.solver.grading import Assessment, grade, verdict
from tests.solver.oracle import all_layouts, hidden_cells, showing, wins_by_first_dig
from tests.solver.proofs import small_positions
from tests.solver.test_explain import follows

# The second cell is a mine, the fourth is safe, and one of the last two is a mine.
ROW = Position.from_text("1#1###", 2)


def true_risks(position):
    layouts = all_layouts(position)
    return {
        cell: sum(cell in mines for mines in layouts) / len(layouts)
        for cell in hidden_cells(position)
    }


def spoken(found):
    return "\n".join(frame.spoken for frame in found.frames)


def marked(loss, mark):
    """The cells that any of its frames marks so."""
    return {cell for frame in loss.frames for cell in frame.marks if frame.marks[cell] is mark}


@pytest.mark.slow
def test_every_dig_is_graded_and_explained_as_brute_force_says(monkeypatch):
    for module in ("odds.budget", "proof"):  # a busy machine must not cut a proof short
        monkeypatch.setattr(f"minesweeper.solver.{module}.monotonic", lambda: 0.0)
    seen = Counter()
    for position in (position for seed in range(60) for position in small_positions(seed)):
        risks = true_risks(position)
        lowest = min(risks.values())
        for cell, risk in risks.items():
            guesses = {"forced_guess", "poor_guess"} if lowest else {"needless_guess"}
            expected = {0: {"safe"}, 1: {"mine"}}.get(risk, guesses | {"fifty_fifty"})
            move, loss = grade(position, [cell]), verdict(position, cell)
            seen[move.assessment] += 1
            assert move.assessment is loss.assessment and move.assessment in expected
            assert (move.cell, move.risk, move.lowest_risk) == pytest.approx((cell, risk, lowest))
            assert cell in marked(loss, Mark.DUG)
            assert all(risks[safe] == 0 for safe in marked(loss, Mark.SAFE))
            mines = {mine for frame in loss.frames for mine in frame.mines} - {cell}
            assert all(risks[mine] == 1 for mine in mines)
            if loss.assessment in (Assessment.MINE, Assessment.NEEDLESS_GUESS):
                counts = any(frame.uses_mine_count for frame in loss.frames)
                claim = ([cell], [1]) if risk == 1 else (loss.frames[-1].safe, [0])
                clues = marked(loss, Mark.CLUE)
                assert follows(position, clues, counts, dict.fromkeys(mines, True), claim)
    assert all(seen[kind] > 50 for kind in ("safe", "forced_guess", "needless_guess", "mine"))


@pytest.mark.parametrize(
    ("cells", "assessment", "worst"),
    [([3], "safe", 3), ([3, 4, 5], "needless_guess", 4), ([4, 1, 3], "mine", 1)],
)
def test_a_chord_is_as_bad_as_its_worst_cell(cells, assessment, worst):
    move = grade(ROW, cells)
    assert (move.assessment, move.cell) == (assessment, worst)


def test_a_logic_error_says_why_the_cell_was_a_mine():
    loss = verdict(ROW, 1)
    assert (loss.assessment.as_a_loss, marked(loss, Mark.CLUE)) == ("Logic error", {0})
    assert spoken(loss).splitlines() == [
        "Row 1, column 2 had to be a mine, and the numbers showed it.",
        "The 1 at row 1, column 1 touches only one hidden cell, so row 1, column 2 is a mine.",
    ]


def test_a_needless_guess_shows_the_safe_cell():
    loss = verdict(ROW, 5)
    assert loss.assessment.as_a_loss == "Needless guess"
    assert (marked(loss, Mark.SAFE), marked(loss, Mark.MINE)) == ({3}, {1})
    assert "had a risk of 50%, but row 1, column 4 was certainly safe." in spoken(loss)


def test_an_endgame_guess_is_judged_by_its_chance_of_winning_and_not_by_its_risk():
    position = Position.from_text("1##/###/###", 2)
    wins = wins_by_first_dig(position)
    assert (wins[8], wins[2], max(wins.values()), len(all_layouts(position))) == (9, 11, 11, 15)
    safest, best = verdict(position, 8), verdict(position, 2)
    assert (safest.assessment.as_a_loss, marked(safest, Mark.GUESS)) == ("Poor guess", {2})
    assert spoken(safest).splitlines() == [
        "Row 3, column 3 was the safest, at 20%, but its number tells too little.",
        "With perfect play, row 1, column 3 wins the game 73.3% of the time, and yours wins 60%.",
    ]
    assert (best.assessment.as_a_loss, marked(best, Mark.GUESS)) == ("Bad luck", set())
    for text in spoken(best), explain(position).frames[-1].text:
        assert text.endswith("wins the game 73.3% of the time.")


@pytest.mark.parametrize(
    ("text", "mines"),
    [
        ("01###/12###/##3##/#####", 6),  # these two are at the edge of the search's budget
        ("01###/12###/##3##/#####", 7),
        ("002#F/014##/01###", 5),  # the best guess is flagged
    ],
)
def test_following_a_hint_is_no_poor_guess(text, mines):
    position = Position.from_text(text, mines)
    step = explain(position, flagging=False)
    assert step.action == "guess"
    assert not grade(position, step.cells).assessment.is_mistake


@pytest.fixture
def no_endgame(monkeypatch):
    monkeypatch.setattr("minesweeper.solver.guessing.MOST_LAYOUTS", 0)
    verdict.cache_clear()
    yield
    verdict.cache_clear()


def test_before_the_endgame_a_forced_guess_is_set_beside_the_safest(no_endgame):
    position = Position.from_text("1##/###/###", 2)
    careless, careful = verdict(position, 1), verdict(position, 8)
    assert (careless.assessment.as_a_loss, careful.assessment.as_a_loss) == (
        "Poor guess",
        "Bad luck",
    )
    assert spoken(careless).startswith("You had to guess, but row 1, column 2 risked 33.3% and row")
    assert spoken(careless).endswith("risked only 20%.")
    assert not marked(careful, Mark.GUESS)
    assert spoken(careful) == "You had to guess, and row 3, column 3 was the safest, at 20%."


def can_be_told_apart(position, cell):
    """False if each layout has a twin, with `cell` the other way, that looks the same."""
    layouts = all_layouts(position)

    def are_twins(one, other):
        rest = set(range(len(position.numbers))) - one - other
        shown = [showing(position.rows, position.cols, it, rest) for it in (one, other)]
        return (cell in one) != (cell in other) and shown[0] == shown[1]

    return not all(any(are_twins(one, other) for other in layouts) for one in layouts)


@pytest.mark.slow
def test_mistakes_are_those_that_brute_force_finds(no_endgame):
    seen = Counter()
    for position in (position for seed in range(60) for position in small_positions(seed)):
        risks = true_risks(position)
        lowest = min(risks.values())
        for cell, risk in risks.items():
            found = grade(position, [cell]).assessment
            seen[found] += 1
            if found is Assessment.FIFTY_FIFTY:
                assert risk == 0.5
                assert not can_be_told_apart(position, cell)
            elif lowest and risk < 1:
                is_reckless = 1 - risk < 0.9 * (1 - lowest) - 1e-9 and cell != best_move(position)
                assert found is (Assessment.POOR_GUESS if is_reckless else Assessment.FAIR_GUESS)
    assert all(seen[kind] > 10 for kind in Assessment if kind is not Assessment.WRONG_FLAG)


@pytest.mark.parametrize(
    ("seed", "cell", "title", "is_mistake"),
    [(54, 0, "Bad luck", False), (41, 33, "Poor guess", True)],
)
def test_the_verdict_can_differ_from_what_was_provable(seed, cell, title, is_mistake):
    game = Game(Settings(9, 9, 10, seed=seed))
    game.dig(40)
    loss = verdict(game.position, cell)
    assert (loss.assessment.as_a_loss, loss.assessment.is_mistake) == (title, is_mistake)


def test_a_mine_under_a_proven_safe_cell_is_blamed_on_the_numbers():
    assert verdict(ROW, 3).assessment.as_a_loss == "Wrong numbers"


@pytest.mark.parametrize(
    ("cells", "error"), [([], InputError), ([6], NotInBoard), ([3, -1], NotInBoard)]
)
def test_a_move_needs_cells_on_the_board(cells, error):
    with pytest.raises(error):
        grade(ROW, cells)

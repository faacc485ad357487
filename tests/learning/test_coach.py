import pytest

from minesweeper.learning import coach
from minesweeper.learning.coach import Tally
from tests.learning.players import played
from tests.records.games import recorded


def advice(games, weak=None, **habit):
    return coach.advise([coach.tallies(coach.decisions(played(n, weak, **habit))) for n in games])


@pytest.mark.slow
@pytest.mark.parametrize(
    ("weak", "habit", "word"),
    [("1-1", {"misses": 0.7}, "missed"), ("reduction", {"slowness": 8}, "slow")],
)
def test_it_names_a_planted_weakness(weak, habit, word):
    found = advice(range(30), weak, **habit)
    assert found.focus.name == weak
    assert word in found.text


def test_it_names_nothing_for_an_even_player():
    found = advice(range(30))
    assert found.focus is None
    assert len(found.lines) > 5


def test_it_waits_for_enough_games():
    game = {"1-2": Tally(5, missed=5), "numbers": Tally(50, seconds=25)}
    assert coach.advise([game] * 9) == (
        "Play one more game, and the coach will have enough to go on.",
        None,
        [],
    )
    found = coach.advise([game] * 10)
    assert found.focus.name == "1-2"
    assert [(it.lesson.name, *it[1:]) for it in found.lines] == [
        ("numbers", 500, 0, 0.5),
        ("1-2", 50, 50, None),
    ]


@pytest.mark.parametrize(
    ("moves", "expected"),
    [
        ("dig 18, dig 8", {"1-1": Tally(1, seconds=1)}),
        ("dig 18, flag 8", {"1-1": Tally(1, missed=1)}),
    ],
)
def test_a_move_is_put_down_to_the_technique_that_decides_it(moves, expected):
    record = recorded("*.*.../.*..*./....../......", moves)
    assert coach.tallies(coach.decisions(record)) == expected


def test_the_coach_says_why_it_passes_over_a_technique_that_was_missed_more():
    games = [{"numbers": coach.Tally(100), "1-1": coach.Tally(10, n % 5 > 0)} for n in range(10)]
    found = coach.advise([*games, {"holes": coach.Tally(4, 3)}])
    assert found.focus.name == "1-1"
    assert "8%, against 0%" in found.text and "Holes went worse, but came up only 4" in found.text

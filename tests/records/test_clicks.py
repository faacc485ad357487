from dataclasses import replace
from random import Random

import pytest

from minesweeper.engine.settings import Settings
from minesweeper.play.clicks import ClickComparison, Waste, compare_clicks, wasted_clicks
from minesweeper.play.game import Action, Game, Move, Status
from minesweeper.play.record import Timeline
from minesweeper.play.review import review
from minesweeper.solver.frames import Mark
from tests.records.games import CORNERS, loss, recorded, win


def careless_win(seed):
    """Any click that does not lose, on a small board."""
    random = Random(seed)
    game = Game(Settings(5, 6, random.randint(2, 7), seed=seed, first_click="safe"))
    moves = [Move(Action.DIG, random.randrange(30), 0.0)]
    moves[0].apply(game)
    while not game.over:
        action = random.choices(list(Action), (1, 3, 9))[0]
        move = Move(action, cell := random.randrange(30), 0.0)
        is_fatal = game.mines.intersection([cell] if action == "dig" else game.chord_targets(cell))
        is_wrong_flag = action == "flag" and cell not in game.mines | game.position.flags
        if not is_fatal and not (is_wrong_flag and random.random() < 0.8):
            move.apply(game)
            moves.append(move)
    return replace(win(), settings=game.settings, mines=game.mines, moves=tuple(moves))


def test_a_game_still_wins_without_its_wasted_clicks():
    kinds = set()
    for record in map(careless_win, range(40)):
        wasted = wasted_clicks(record, Timeline(record))
        kept = tuple(move for index, move in enumerate(record.moves) if index not in wasted)
        assert replace(record, moves=kept).played_out().status is Status.WON
        kinds.update(wasted.values())
    assert kinds == set(Waste)


@pytest.mark.parametrize(
    ("moves", "wasted"),
    [
        ("dig 2, dig 6", {}),
        ("dig 2, flag 1, chord 2, dig 6", {1: Waste.IDLE, 2: Waste.IDLE}),
        ("dig 2, flag 0, dig 6", {1: Waste.UNUSED_FLAG}),
        ("dig 2, flag 3, flag 3, dig 6", {1: Waste.UNDONE, 2: Waste.UNDONE}),
        ("dig 2, dig 3, dig 6", {1: Waste.EARLY}),
        ("dig 2, flag 0, chord 1, dig 6", {1: Waste.UNUSED_FLAG, 2: Waste.EARLY}),
        ("dig 1, flag 0, chord 1, chord 3", {}),
    ],
)
def test_each_wasted_click_has_its_reason(moves, wasted):
    assert review(recorded(CORNERS, moves)).wasted == wasted


def test_the_review_marks_and_explains_a_wasted_click():
    found = review(record := recorded(CORNERS, "dig 2, flag 0, dig 6"))
    (timeline := Timeline(record)).seek(1)
    assert found.steps[1].text == "A wasted click: no chord needed this flag."
    (page,) = found.waste_pages
    assert page.marks == found.why(1, timeline.position)[-1].marks == {0: Mark.WASTED}
    assert 1 not in found.mistakes


def test_a_lost_game_has_no_wasted_clicks():
    assert review(loss()).waste_pages == []


def test_the_short_solution_is_a_record_that_wins():
    found = compare_clicks(recorded(CORNERS, "dig 2, flag 0, dig 6"))
    assert found.text == "3 clicks; 2 would do, and no fewer."
    assert found.solution.played_out().status is Status.WON


@pytest.mark.parametrize(
    ("used", "exact", "words"),
    [
        (5, False, "5 clicks; 2 would do."),
        (2, True, "perfect"),
        (2, False, "you matched"),
        (1, False, "1 click: you beat"),
    ],
)
def test_the_player_gets_the_credit(used, exact, words):
    assert words in ClickComparison(used, win(), exact).text


def test_what_waste_does_not_explain_is_put_down_to_the_route():
    seven_for_two = ClickComparison(7, win(), exact=True)
    assert seven_for_two.savings(2) == "2 wasted; a better route saves 3 more."
    assert seven_for_two.savings(5) == "5 wasted."

from dataclasses import replace
from itertools import combinations
from random import Random

import pytest

from minesweeper.engine.errors import InputError
from minesweeper.engine.geometry import neighbour_table
from minesweeper.engine.settings import Settings
from minesweeper.play.game import Action, Move
from minesweeper.play.record import Timeline
from minesweeper.play.review import review
from minesweeper.records.history import Entry
from tests.records.games import CORNERS, random_game, recorded


def grades(record):
    return [step.judgement and step.judgement.assessment for step in review(record).steps]


def risks_by_listing_every_layout(position):
    around = neighbour_table(position.rows, position.cols)
    hidden = [cell for cell, number in enumerate(position.numbers) if number is None]
    clues = [(around[cell], n) for cell, n in enumerate(position.numbers) if n is not None]
    layouts = [
        mines
        for mines in map(set, combinations(hidden, position.mines))
        if all(len(mines.intersection(cells)) == number for cells, number in clues)
    ]
    return {cell: sum(cell in mines for mines in layouts) / len(layouts) for cell in hidden}


@pytest.mark.parametrize("seed", range(40))
def test_grades_agree_with_listing_every_layout(seed):
    random = Random(seed)
    symbols = "".join(random.sample("***" + "." * 13, 16))
    safe = [cell for cell in random.sample(range(16), 16) if symbols[cell] == "."]
    digs = [*safe[: random.randint(1, 13)], symbols.index("*")]
    layout = "/".join(symbols[start : start + 4] for start in range(0, 16, 4))
    record = recorded(layout, ",".join(f"dig {cell}" for cell in digs))
    game = record.new_game()
    record.moves[0].apply(game)
    for step in review(record).steps[1:]:
        risks, it = risks_by_listing_every_layout(game.position), step.judgement
        if not step.move.apply(game):
            assert it is None
            continue
        risk, lowest = risks[step.move.cell], min(risks.values())
        guesses = {"forced_guess", "poor_guess"} if lowest else {"needless_guess"}
        assert it.assessment in {0: {"safe"}, 1: {"mine"}}.get(risk, guesses | {"fifty_fifty"})
        assert (it.risk, it.lowest_risk) == pytest.approx((risk, lowest))


def test_flags_and_idle_clicks_have_no_grade():
    record = recorded(CORNERS, "dig 1, dig 1, chord 1, flag 0, dig 0")
    assert grades(record) == ["safe", None, None, None, None]


def test_a_chord_is_graded_by_its_riskiest_cell_and_flags_prove_nothing():
    step = review(recorded(CORNERS, "dig 1, flag 0, chord 1")).steps[-1]
    assert step.text == "Fair guess: its chance of winning was 73.3%, and the best 73.3%."


def reasons(record, index):
    timeline = Timeline(record)
    timeline.seek(index)
    return review(record).why(index, timeline.position)


def test_a_fatal_chord_is_blamed_on_the_flag_at_the_move_that_placed_it():
    record = recorded(CORNERS, "dig 1, flag 2, flag 2, flag 2, flag 8, chord 1")
    found = review(record)
    assert (found.mistakes, found.summary, found.accuracy) == ((3,), "1 wrong flag", 50)
    assert Entry.of(record, record.played_out()).verdict == "wrong_flag"
    for index in (3, 5):
        first = reasons(record, index)[0]
        assert (first.title, first.marks[2], first.marks[0]) == ("Wrong flag", "wrong_flag", "dug")


def test_a_move_is_explained_by_its_own_cell():
    record = recorded("*.*..../.......", "dig 6, dig 9, dig 7, dig 8, dig 2")
    assert reasons(record, 0)[0].text == "The first dig is always safe."
    pages = reasons(record, 4)
    assert (pages[0].title, pages[-1].marks[2]) == ("Logic error", "mine")


def test_a_safe_dig_with_a_longer_proof_opens_on_its_own_cell():
    first, *why = reasons(recorded(".*.*.", "dig 0, dig 2, dig 4"), 2)
    assert (first.text, first.marks) == ("This cell was certainly safe. Here is why.", {4: "safe"})
    assert (why[0].marks[3], why[-1].marks[4]) == ("mine", "safe")


@pytest.mark.parametrize("seed", range(12))
def test_every_move_of_a_careless_game_has_a_reason(seed):
    record = random_game(seed)
    found, timeline = review(record), Timeline(record)
    for index, step in enumerate(found.steps):
        timeline.seek(index)
        pages = found.why(index, timeline.position)
        assert all(page.text for page in pages)
        if step.judgement and step.assessment:
            assert any(step.judgement.cell in page.marks for page in pages)
    assert (found.accuracy == 100) == (found.summary == "No mistakes") == (not found.mistakes)


def test_a_first_dig_with_no_protection_is_a_guess():
    assert grades(recorded(CORNERS, "dig 0")) == ["forced_guess"]
    fixed = replace(recorded(CORNERS, "dig 1"), settings=Settings(3, 3, 2))
    assert grades(fixed) == ["forced_guess"]


def test_mistakes_and_the_five_longest_pauses_are_marked():
    record = recorded(CORNERS, "dig 2, dig 3," + "flag 8," * 6 + "dig 0")
    times = [0, 9, 11, 11.5, 14.5, 18.5, 23.5, 29.5, 29.6]
    moves = tuple(move._replace(seconds=at) for move, at in zip(record.moves, times, strict=True))
    it = review(replace(record, moves=moves, seconds=29.6))
    assert it.hesitations == (1, 4, 5, 6, 7)
    assert it.mistakes[-1] == it.marks[-1] == 8
    assert it.assessments["mine"] == 1


def test_a_review_that_outlasts_its_limit_is_refused(monkeypatch):
    monkeypatch.setattr("minesweeper.play.review.TIME_LIMIT", -1)
    with pytest.raises(InputError, match="too tangled"):
        review(recorded(CORNERS, "dig 1"))


def test_a_game_that_was_never_dug_has_an_empty_review():
    record = replace(recorded(CORNERS, ""), mines=None, moves=(Move(Action.FLAG, 0, 0.0),))
    assert review(record).to_dict()["review"] == []
    assert Timeline(record).seek(1) == [0]


@pytest.mark.parametrize("seed", range(15))
def test_the_timeline_shows_what_playing_that_far_shows(seed):
    record = random_game(seed)
    timeline = Timeline(record)
    for made in [len(record.moves), 0, *Random(seed).choices(range(len(record.moves)), k=6)]:
        before = bytes(timeline.board.faces)
        changed = timeline.seek(made)
        game = replace(record, moves=record.moves[:made]).played_out()
        for part in "position", "status", "exploded", "mines_left", "over":
            assert getattr(timeline, part) == getattr(game, part)
        assert {i for i, was in enumerate(before) if game.board[i] != was} <= set(changed)


def test_the_timeline_stops_at_its_ends():
    timeline = Timeline(recorded(CORNERS, "dig 1, flag 0, chord 1"))
    assert set(timeline.seek(99)) == set(timeline.seek(-1)) == {0, 1, 2, 3, 4, 5}

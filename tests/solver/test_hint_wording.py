"""What hints say, on positions that can be checked by eye."""

from dataclasses import replace

import pytest

from benchmarks.positions import QuickGame
from benchmarks.sentences import faults, hard_steps, lacks_a_reason
from minesweeper.engine.geometry import cell_name
from minesweeper.engine.position import Position
from minesweeper.play.display import hint_pages
from minesweeper.records.codes import decode
from minesweeper.solver.frames import Frame, Mark, percent, places
from minesweeper.solver.hints import Explainer, explain
from minesweeper.solver.odds import ImpossiblePosition, analyse
from tests.solver.proofs import played
from tests.solver.test_explain import assert_each_frame_follows

pytestmark = pytest.mark.usefixtures("stopped_clock")


def hint_for(text, mines):
    """Its pages, as they are spoken to a player who does without flags."""
    position = Position.from_text(text, mines)
    return [page.spoken for page in hint_pages(explain(position, flagging=False), position)]


@pytest.mark.parametrize(
    ("board", "mines", "words"),
    [
        ("######/#12###/#00###", 5, "touches no mines"),
        ("####/1221", 2, "allows at most one mine in row 1, columns 3 and 4"),
        ("#####/###21/##310/##100", 5, ", which already has one mine, so"),
        ("###/121", 2, "must be a mine"),
        ("1##/###", 1, "The board has 1 mine."),
        ("##/##", 0, "The board has no mines"),
        ("######/#2##3#/##212#/##1011/##3210/####10", 9, "Suppose"),
        ("##/11", 1, "it is a true 50/50"),
    ],
)
def test_the_reasoning_is_spoken(board, mines, words):
    assert words in " ".join(hint_for(board, mines))


@pytest.mark.parametrize(
    "code",
    [
        "MS2-PMRGYZLWMVWCEORCNBQXEZBCPUFJP3CAGVZAKSDC6H34PPPYSGE5DM3VWMENDNI6PGMKORQP5U3AEUI",
        "MS2-PMRGYZLWMVWCEORCNBQXEZBCPUFJO3DW55VK3GNRCZDHJFGSRKLO34R2JNNYRABK73EXQ6AX45Q6YEQ",
        "MS2-PMRGYZLWMVWCEORCNBQXEZBCPUFJP3EHOS5Z5KCR7BYQYIPYCUAWZYY5ETGCOGZ37XJ2N4RKX7EDP7Q",
    ],
    ids=["twelve pages", "summed up", "every layout"],
)
def test_every_hint_of_an_awkward_board_is_short_and_gives_its_reason(code):
    settings, mines, near = decode(code)
    game, flags = QuickGame(*settings.shape, 0, near, layout=mines), frozenset()
    while not game.won:
        step = explain(replace(game.position, flags=flags), near)
        assert len(step.frames) <= 7 and not lacks_a_reason(step.frames)
        assert not list(faults(step.frames))
        near = step.cells[-1]
        if step.action == "flag":
            flags |= set(step.cells)
        else:
            game.dig(set(step.cells))


@pytest.mark.slow
@pytest.mark.parametrize("flagging", [True, False])
def test_the_hard_steps_of_hard_boards_are_short_and_give_their_reasons(flagging):
    long = set()
    for seed in range(100):
        for position in hard_steps("expert", seed):
            shown = position if flagging else replace(position, flags=frozenset())
            frames = explain(shown, flagging=flagging).frames
            assert not lacks_a_reason(frames) and not list(faults(frames))
            if len(frames) > 7:
                long.add(seed)
    assert len(long) <= 2


@pytest.mark.slow
def test_the_argument_for_any_provable_cell_is_well_formed():
    proofs = 0
    for position in (position for seed in range(50) for position in played(seed, 6, 6, 10)):
        analysis = analyse(position)
        for cell in analysis.safe | analysis.mines:
            frames = Explainer(position, cell, analysis).why([cell], cell in analysis.mines).frames
            assert not list(faults(frames)), position
            assert cell in (frames[-1].mines if cell in analysis.mines else frames[-1].safe)
            proofs += 1
    assert proofs > 2000


@pytest.mark.parametrize(
    ("text", "fault"),
    [
        ("The 3's last no mines are there.", "a count of nothing"),
        ("The 3 would need two more mine.", "a wrong plural"),
        ("The 3 {needs/would need} one mine.", "markup"),
        ("Then the 3 already has its mine.", "supposed, but stated as fact"),
        ("Then the 3 would need one mine, so that cell would be a mine.", "told before"),
    ],
)
def test_the_check_of_form_finds_faults(text, fault):
    opening = "Suppose it were a mine."
    frames = [Frame("", it, {0: Mark.SUPPOSED_MINE}) for it in (opening, text)]
    assert f"{fault}: {text}" in faults(frames)


def test_where_one_supposition_is_not_enough_a_second_cell_is_tried_both_ways():
    position = Position.from_text("12#11#/#21122/22112#/##1##2/#222##/######", 10)
    narrator = Explainer(position).why([29], mine=True)
    assert "Suppose also that the outlined cell were a mine." in [it.text for it in narrator.frames]
    assert_each_frame_follows(position, narrator, ())
    assert 29 in narrator.frames[-1].mines


def test_counting_asks_the_player_to_look_at_the_counter():
    assert hint_for("##/##", 0)[1] == "Count the mines that are left."


def test_a_long_count_sums_up_the_mines_already_found():
    position = Position.from_text("1#1" * 20 + "1##", 21)
    narrator = Explainer(position).why([62], mine=False)
    assert [frame.spoken for frame in narrator.frames] == [
        "One step at a time, 21 numbers (among them those at row 1, columns 1, 4, 7, 10, 13 and 16)"
        " settle 21 mines.",
        "The board has 21 mines and 21 are found, which leaves none, so row 1, column 63 is safe.",
    ]


def test_the_first_two_pages_keep_the_cell_back():
    for position in played(0, 16, 30, 99):
        step = explain(position, flagging=False)
        if step.action == "dig":
            name = cell_name(step.cells[0], 30)
            for page in hint_pages(step, position)[:2]:
                assert not any(name + after in page.spoken for after in " ,;.")


def test_a_wrong_flag_is_pointed_out():
    nudge, *_, last = hint_for("1F1F#", 2)
    assert nudge.startswith("One of your flags is wrong")
    assert last == "So the flag at row 1, column 4 is wrong: take it off."


def test_an_impossible_position_is_refused():
    with pytest.raises(ImpossiblePosition):
        hint_for("2#", 1)


@pytest.mark.parametrize(
    ("risk", "text"),
    [
        (0, "0%"),
        (1e-9, "under 0.1%"),
        (1 / 3, "33.3%"),
        (0.1, "10%"),
        (0.99999, "over 99.9%"),
        (1, "100%"),
    ],
)
def test_only_a_certainty_reads_as_one(risk, text):
    assert percent(risk) == text


@pytest.mark.parametrize(
    ("cells", "text"),
    [
        ([5], "row 2, column 2"),
        ([2, 0, 1], "row 1, columns 1, 2 and 3"),
        ([1, 5], "rows 1 and 2, column 2"),
        ([0, 1, 7], "row 1, columns 1 and 2, and row 2, column 4"),
        ([0, 5, 10], "row 1, column 1; row 2, column 2; and row 3, column 3"),
    ],
)
def test_cells_are_listed_compactly(cells, text):
    assert places(Position.from_text("####/####/####", 1), cells) == text

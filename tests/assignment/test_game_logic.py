"""Two tests for each part: a small example, and the full check that gives your marks.

To write a test of your own, copy an example, give it a new name that starts with test_, and
change the values. `assert` fails the test if what follows it is false. Your own tests never
change your marks.

`logic` holds the six functions of your game_logic.py. It stops an endless loop, and gives
Parts 5 and 6 a scratch file in place of your high_scores.csv.
"""

import datetime


def test_part1_example(logic):
    bombs = logic.define_bomb_positions(set(), 3, list(range(256)))

    # The cells are random, so we can only say how many there are, and that they are on the board.
    assert len(bombs) == 3
    assert min(bombs) >= 0
    assert max(bombs) <= 255


def test_part1_define_bomb_positions(check):
    check(1)


def test_part2_example(logic):
    grid = [0] * 256
    grid[0] = "b"  # one bomb, in the top left corner

    logic.number_values(grid, {0})

    assert grid[0] == "b"
    assert grid[1] == 1  # to its right
    assert grid[16] == 1  # below it
    assert grid[17] == 1  # below and to the right
    assert grid[2] == 0  # too far away


def test_part2_number_values(check):
    check(2)


def test_part3_example(logic):
    # A wall of bombs cuts the top row off from the zeros further down.
    zeros = [0] * 16
    numbers = [2] + [3] * 14 + [2]
    wall = ["b"] * 16
    grid = zeros + numbers + wall + numbers + zeros * 12

    blanks = logic.find_blanks(grid, 0)

    assert 1 in blanks  # the next cell
    assert 15 in blanks  # the far end of the top row
    assert 16 not in blanks  # a number
    assert 64 not in blanks  # a zero, but beyond the wall


def test_part3_find_blanks(check):
    check(3)


def test_part4_example(logic):
    bombs = set(range(40))  # on cells 0 to 39
    pressed = [False] * 40 + [True] * 216  # all the rest are open

    assert logic.check_win_condition(pressed, bombs)

    pressed[100] = False  # now one safe cell is still hidden

    assert not logic.check_win_condition(pressed, bombs)


def test_part4_check_win_condition(check):
    check(4)


def test_part5_example(logic):
    logic.score_rows = [["Ada", "2021-04-08", "30", "True"]]  # the file before the call

    logic.write_score("Ben", datetime.date(2021, 4, 9), 12, False)

    assert logic.score_rows == [
        ["Ada", "2021-04-08", "30", "True"],
        ["Ben", "2021-04-09", "12", "False"],
    ]


def test_part5_write_score(check):
    check(5)


def test_part6_example(logic):
    logic.score_rows = [
        ["Ada", "2021-04-08", "30", "True"],
        ["Ben", "2021-04-09", "12", "False"],  # the fastest game, but a loss
        ["Cy", "2021-04-10", "25", "True"],
    ]

    best = logic.get_top_five_scores()

    # With endswith, because your strings may start with "1: " and "2: ".
    assert len(best) == 2
    assert best[0].endswith("Cy - WIN - 25 seconds | 2021-04-10")
    assert best[1].endswith("Ada - WIN - 30 seconds | 2021-04-08")


def test_part6_get_top_five_scores(check):
    check(6)

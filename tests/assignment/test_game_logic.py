"""One test for each part of the assignment. The checks themselves are in minesweeper/course."""


def test_part1_define_bomb_positions(check):
    check(1)


def test_part2_number_values(check):
    check(2)


def test_part3_find_blanks(check):
    check(3)


def test_part4_check_win_condition(check):
    check(4)


def test_part5_write_score(check):
    check(5)


def test_part6_get_top_five_scores(check):
    check(6)

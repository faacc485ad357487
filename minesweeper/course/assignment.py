"""The fixed facts of the exercise."""

SIDE = 16
CELLS = SIDE * SIDE
BOMB = "b"
SCORES_FILE = "high_scores.csv"

FUNCTIONS = {
    1: "define_bomb_positions",
    2: "number_values",
    3: "find_blanks",
    4: "check_win_condition",
    5: "write_score",
    6: "get_top_five_scores",
}
PARTS = tuple(FUNCTIONS)

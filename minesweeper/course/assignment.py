"""The fixed facts of the exercise."""

SIDE = 16
CELLS = SIDE * SIDE
BOMB = "b"
LOGIC_FILE = "game_logic.py"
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
PARAMETERS = {
    1: ("positions", "number", "possibilities"),
    2: ("grid", "bomb_positions"),
    3: ("grid", "blank_index"),
    4: ("pressed_buttons", "bomb_positions"),
    5: ("name", "date", "seconds", "is_win"),
    6: (),
}

_VALUES: dict[str, int | str] = {BOMB: BOMB, **{str(count): count for count in range(9)}}


def grid_from(text: str) -> list[int | str]:
    """A grid is stored as one character for each cell."""
    return list(map(_VALUES.__getitem__, text))

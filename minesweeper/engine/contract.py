"""What a game_logic.py must provide, and the limits that it runs under.

The game and the checks both take these from here. It imports nothing, because it is also loaded
beside a student's code, and on Gradescope under Python 3.10.
"""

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
PART_OF = {function: part for part, function in FUNCTIONS.items()}
PARAMETERS = {
    1: ("positions", "number", "possibilities"),
    2: ("grid", "bomb_positions"),
    3: ("grid", "blank_index"),
    4: ("pressed_buttons", "bomb_positions"),
    5: ("name", "date", "seconds", "is_win"),
    6: (),
}

MAX_SOURCE_BYTES = 1_000_000
# A correct search that queues every neighbour of an empty board goes about 1,000 calls deep.
RECURSION_LIMIT = 4_000
MAX_PRINTED = 20_000  # characters a call: enough to debug with, too few to flood a console
MOVE_SECONDS = 2.2  # in the game: leaves time to start the child and show the fault within 3 s
GAME_STEPS = 5_000_000  # a call: more than the checks allow for any case

"""The assignment, restated without the checks or game_logic.py, and tried on inputs of its own.

`python -m tests.course.oracle FILE PART` exits with 0 if that part of the file behaves as set.
"""

import ast
import csv
import datetime
import io
import os
import random
import sys
import tempfile
from contextlib import suppress
from pathlib import Path

SCORES = Path("high_scores.csv")
POINTS = {complex(*divmod(cell, 16)): cell for cell in range(256)}
BESIDE, TOUCHING = (
    [{POINTS[p + step] for step in steps if p + step in POINTS} for p in POINTS]
    for steps in ([1, -1, 1j, -1j], [1, -1, 1j, -1j, 1 + 1j, 1 - 1j, -1 + 1j, -1 - 1j])
)


def numbered(bombs):
    bombs = set(bombs)
    return ["b" if cell in bombs else len(TOUCHING[cell] & bombs) for cell in range(256)]


def patch(grid, start):
    found = [start]
    for cell in found:
        found += [other for other in BESIDE[cell] if grid[other] == 0 and other not in found]
    return set(found)


def is_won(pressed, bombs):
    return set(range(256)) == {cell for cell in range(256) if pressed[cell]} | set(bombs)


def rows_of(text):
    return list(csv.reader(io.StringIO(text)))


def ranked_wins(text):
    wins = sorted((int(s), name, day) for name, day, s, won in rows_of(text) if won == "True")
    return [f"{name} - WIN - {seconds} seconds | {day}" for seconds, name, day in wins]


def times(lines):
    return [line.split(" - WIN - ")[1].split()[0] for line in lines]


def _game(rng):
    name = rng.choice(["Al", "Bo Li", "Zoë", "O'Hara", "x_1", "UPDATE_ME"])
    day = datetime.date(2000, 1, 1) + datetime.timedelta(rng.randrange(12_000))
    return [name, day, rng.randrange(rng.choice([5, 200, 5000])), rng.random() < 0.6]


def _scores(rng):
    games = [_game(rng) for _ in range(rng.randint(1, 15))]
    text = "".join(",".join(map(str, game)) + "\n" for game in games)
    SCORES.write_text(text, encoding="utf-8")
    return text


def try_part1(logic, rng):
    used = []
    for number in [*range(100), *[40] * 300]:
        bombs = logic["define_bomb_positions"](set(), number, list(range(256)))
        assert isinstance(bombs, set) and len(bombs) == number
        used += bombs
    assert set(used) == set(range(256)) and max(map(used.count, range(256))) < 150


def try_part2(logic, rng):
    drawn = [rng.sample(range(256), number) for number in range(0, 257, 4)]
    for bombs in [[cell] for cell in range(256)] + drawn:
        grid = ["b" if cell in bombs else 0 for cell in range(256)]
        assert (logic["number_values"](grid, set(bombs)) or grid) == numbered(bombs)


def try_part3(logic, rng):
    for number in [*range(60)] * 5:
        grid = numbered(rng.sample(range(256), number))
        start = rng.choice([cell for cell in range(256) if grid[cell] == 0])
        given = list(grid)
        assert {start, *logic["find_blanks"](given, start)} == patch(grid, start)
        assert given == grid


def try_part4(logic, rng):
    for cell in range(256):
        bombs = set(rng.sample(range(256), cell % 100))
        for flipped in ({cell} - bombs, set(), set(rng.sample(range(256), 30))):
            pressed = [(other not in bombs) != (other in flipped) for other in range(256)]
            if not (is_won(pressed, bombs) and flipped & bombs):  # that case is not marked
                assert logic["check_win_condition"](list(pressed), bombs) == is_won(pressed, bombs)


def try_part5(logic, rng):
    for turn in range(100):
        before, game = _scores(rng), _game(rng)
        if turn % 10 < 2:
            SCORES.write_text(before := "")
        if turn % 10 == 0:
            SCORES.unlink()
        try:
            logic["write_score"](*game)
        except Exception:
            assert not before  # the assignment does not speak of an empty or missing file
            continue
        after = SCORES.read_text(encoding="utf-8")
        assert after.endswith("\n") and rows_of(after) == [*rows_of(before), list(map(str, game))]


def try_part6(logic, rng):
    for _ in range(60):
        text = _scores(rng)
        wins, lines = ranked_wins(text), logic["get_top_five_scores"]()
        assert times(lines) == times(wins[:5])
        assert all(lines.count(line) <= wins.count(line) for line in lines)
        assert SCORES.read_text(encoding="utf-8") == text


def load(path):
    """A top-level line that raises breaks only the parts that need it."""
    logic = {"__name__": "game_logic", "__file__": str(path)}
    for statement in ast.parse(path.read_bytes()).body:
        with suppress(Exception):
            exec(compile(ast.Module([statement], []), path, "exec"), logic)
    return logic


if __name__ == "__main__":
    path = Path(sys.argv[1]).resolve()
    with tempfile.TemporaryDirectory() as scratch:
        os.chdir(scratch)
        globals()[f"try_part{sys.argv[2]}"](load(path), random.Random(0))
        os.chdir(path.parent)

"""The peer of `benchmarks.marking`: the same cases as an instructor's own pytest file.

It is run in a folder with a game_logic.py and cases.json. It says only pass or fail, and guards
against nothing.
"""

import datetime
import json
from pathlib import Path

import game_logic

CASES = json.loads(Path("cases.json").read_bytes())["cases"]
SCORES = Path("high_scores.csv")


def cases(part):
    chosen = (case for case in CASES if case["part"] == part and not case["optional"])
    return [(case["given"], case["expected"]) for case in chosen]


def grid_from(text):
    return [cell if cell == "b" else int(cell) for cell in text]


def test_part1():
    for given, _ in cases(1):
        bombs = game_logic.define_bomb_positions(set(), given["number"], list(range(256)))
        assert len(bombs) == given["number"] and bombs <= set(range(256))


def test_part2():
    for given, expected in cases(2):
        grid = ["b" if cell == "b" else 0 for cell in expected]
        game_logic.number_values(grid, set(given["bombs"]))
        assert grid == grid_from(expected)


def test_part3():
    for given, expected in cases(3):
        assert {*game_logic.find_blanks(grid_from(given["grid"]), given["start"])} == {*expected}


def test_part4():
    for given, expected in cases(4):
        pressed = [flag == "1" for flag in given["pressed"]]
        assert game_logic.check_win_condition(pressed, set(given["bombs"])) == expected


def test_part5():
    for given, expected in cases(5):
        SCORES.write_text(given["file"], "utf-8")
        name, date, seconds, is_win = given["game"]
        game_logic.write_score(name, datetime.date.fromisoformat(date), seconds, is_win)
        assert SCORES.read_text("utf-8") == given["file"] + ",".join(expected) + "\n"


def test_part6():
    for given, expected in cases(6):
        SCORES.write_text(given["file"], "utf-8")
        assert game_logic.get_top_five_scores() == expected

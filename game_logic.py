"""The rules of Minesweeper, in six functions.

The 16x16 board is one flat list, from cell 0 at top left to 255 at bottom right: see grid.xlsx.
"""

from __future__ import annotations

import csv
import datetime
import random
import re
import sys
from pathlib import Path

SIZE = 16
BOMB = "b"
SCORES_FILE = "high_scores.csv"
FORMULA = r"['\s]*[=+@-]"  # a spreadsheet would run a name that starts so, unless ' is put first

# Each step is (rows down, columns right).
STRAIGHT_STEPS = [(-1, 0), (1, 0), (0, -1), (0, 1)]
DIAGONAL_STEPS = [(-1, -1), (-1, 1), (1, -1), (1, 1)]


def neighbours(index: int, steps: list[tuple[int, int]]) -> list[int]:
    """Return the cells one step away from `index`, leaving out steps that fall off the board."""
    row, col = divmod(index, SIZE)
    found = []
    for down, right in steps:
        if 0 <= row + down < SIZE and 0 <= col + right < SIZE:
            found.append((row + down) * SIZE + col + right)
    return found


# Worked out once, because a large opening asks for them thousands of times.
STRAIGHT_NEIGHBOURS = [neighbours(index, STRAIGHT_STEPS) for index in range(SIZE * SIZE)]


# Part 1
def define_bomb_positions(positions: set[int], number: int, possibilities: list[int]) -> set[int]:
    """Return `positions`, filled with `number` different random picks from `possibilities`."""
    if len(positions) >= number:
        return positions
    pick = random.choice(possibilities)
    positions.add(pick)
    possibilities.remove(pick)  # so that it cannot be picked twice
    return define_bomb_positions(positions, number, possibilities)


# Part 2
def number_values(grid: list[int | str], bomb_positions: set[int]) -> list[int | str]:
    """Fill `grid` with "b" on each bomb, and elsewhere the number of bombs next to the cell."""
    counts = [0] * len(grid)
    for bomb in bomb_positions:
        for cell in neighbours(bomb, STRAIGHT_STEPS + DIAGONAL_STEPS):
            counts[cell] += 1
    for index in range(len(grid)):
        grid[index] = BOMB if index in bomb_positions else counts[index]
    return grid


# Part 3
def find_blanks(grid: list[int | str], blank_index: int) -> list[int]:
    """Return the zero cells joined to `blank_index` by steps north, south, east and west."""
    return collect_blanks(grid, [blank_index], set(), [])


def collect_blanks(
    grid: list[int | str], to_visit: list[int], visited: set[int], blanks: list[int]
) -> list[int]:
    """Visit one cell, then leave the rest of `to_visit` to the next call."""
    if not to_visit:
        return blanks
    index = to_visit.pop(0)
    visited.add(index)
    if grid[index] == 0:
        blanks.append(index)
        for cell in STRAIGHT_NEIGHBOURS[index]:
            if cell not in visited and cell not in to_visit:
                to_visit.append(cell)
    return collect_blanks(grid, to_visit, visited, blanks)


# Part 4
def check_win_condition(pressed_buttons: list[bool], bomb_positions: set[int]) -> bool:
    """Return True when every cell without a bomb is pressed, and no bomb is."""
    for index, pressed in enumerate(pressed_buttons):
        is_safe = index not in bomb_positions
        if pressed != is_safe:
            return False
    return True


# Part 5
def write_score(name: str, date: datetime.date, seconds: int, is_win: bool) -> None:
    """Add one game to the end of the score file: name, date, seconds, True or False."""
    if re.match(FORMULA, name):
        name = "'" + name
    with open(SCORES_FILE, "a", encoding="utf-8", newline="") as file:  # "a" keeps what is there
        if saved_lines()[-1] != "":  # an editor has left the last line unfinished
            file.write("\n")
        dialect = "unix" if ";" in name else "excel"  # "unix" adds quotes, or a ; might split it
        writer = csv.writer(file, dialect, lineterminator="\n")
        writer.writerow([name, date.isoformat(), int(seconds), is_win])


# Part 6
def get_top_five_scores() -> list[str]:
    """Return the five fastest wins in the score file as lines of text, fastest first."""
    wins = []
    for number, row in enumerate(csv.reader(saved_lines()), start=1):
        is_game = len(row) >= 4 and row[2].isdecimal() and row[3].lower() in ("true", "false")
        if is_game and row[3].lower() == "true":
            name = row[0][1:] if re.match("'" + FORMULA, row[0]) else row[0]
            wins.append((int(row[2]), name, row[1]))
        is_header = number == 1 and not re.search("[0-9]", "".join(row))
        if any(row) and not is_game and not is_header:
            print(f"{SCORES_FILE}: line {number} was left out: {row}", file=sys.stderr)
    wins.sort(key=lambda win: win[0])  # by seconds alone, so a tie keeps the earlier game first
    return [f"{name} - WIN - {seconds} seconds | {date}" for seconds, name, date in wins[:5]]


def saved_lines() -> list[str]:
    path = Path(SCORES_FILE)  # "utf-8-sig" skips the mark that Excel puts at the start of a file
    return path.read_text("utf-8-sig", errors="replace").split("\n") if path.exists() else [""]

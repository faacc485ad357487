"""The rules of Minesweeper, in six functions.

The board is 16x16, held as one flat list of 256 cells. Cell 0 is top left, 15 is top right
and 255 is bottom right: open grid.xlsx to see the map.
"""

from __future__ import annotations

import csv
import datetime
import os
import random
import re
import sys
from contextlib import suppress
from typing import TextIO

SIZE = 16
BOMB = "b"
SCORES_FILE = "high_scores.csv"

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
    with open(SCORES_FILE, "a", encoding="utf-8", newline="") as file:  # "a" keeps what is there
        write_row(file, name, date.isoformat(), int(seconds), is_win)


# Part 6
def get_top_five_scores() -> list[str]:
    """Return the five fastest wins in the score file as lines of text, fastest first."""
    wins = []
    for name, date, seconds, is_win in read_rows():
        if is_win:
            wins.append((seconds, name, date))
    wins.sort(key=lambda win: win[0])  # by seconds alone, so a tie keeps the earlier game first
    lines = []
    for seconds, name, date in wins[:5]:
        lines.append(f"{name} - WIN - {seconds} seconds | {tidy_date(date)}")
    return lines


# ------------------------------------------------------------------------------------------
# The assignment ends here. Below are one writer and one reader, which keep Parts 5 and 6
# working after the score file has been saved from a spreadsheet or edited by hand.
# ------------------------------------------------------------------------------------------

MAX_FILE_BYTES = 10_000_000  # about 300,000 games
FORMULA = "'*[=+@-]"  # a spreadsheet would run a name that starts so, unless ' is put before it
# Excel writes TRUE and FALSE in its user's language.
WIN_WORDS = {"true", "yes", "1", "win", "wahr", "vrai", "verdadero", "vero", "waar"}
RESULT_WORDS = WIN_WORDS | {"false", "no", "0", "loss", "falsch", "faux", "falso", "onwaar"}
# In these spellings, a space stands for any of - / , and space.
DATE_SPELLINGS = [
    *["%Y %m %d", "%y %m %d", "%Y.%m.%d", "%Y%m%d", "%m %d %Y", "%m %d %y", "%b %d %Y", "%B %d %Y"],
    *["%d %m %Y", "%d %m %y", "%d.%m.%Y", "%d.%m.%y", "%d %b %Y", "%d %b %y", "%d %B %Y"],
]


def write_row(file: TextIO, name: str, date: str, seconds: int, is_win: bool) -> None:
    """Write the four cells with commas between them, on a line of their own."""
    earlier = saved_text()
    if "\0" in earlier:  # a row added to such a file would come out as nonsense
        raise OSError(f"{SCORES_FILE} is not UTF-8 text. Save it again as 'CSV UTF-8'")
    if earlier and not earlier.endswith("\n"):
        file.write("\n")
    name = " ".join(name.splitlines()).replace("\t", " ").strip()
    row = ["'" + name if re.match(FORMULA, name) else name, date, seconds, is_win]
    # Some spreadsheets split a name at a semicolon, unless it is in quotes.
    csv.writer(file, "unix" if ";" in name else "excel", lineterminator="\n").writerow(row)


def read_rows() -> list[tuple[str, str, int, bool]]:
    """Return (name, date, seconds, is_win) for each row, and warn of any that cannot be read."""
    text = saved_text()
    if "\ufffd" in text or "\0" in text:
        warn("some or all of it is not UTF-8 text. Save it again as 'CSV UTF-8'.")
    rows: list[tuple[str, str, int, bool]] = []
    for number, line in enumerate(text.split("\n"), start=1):
        try:
            if line.strip(' \t,;"') and "\0" not in line:
                rows.append(parse_row(line))
        except (ValueError, csv.Error) as cause:
            # A title or a header stands above the scores, and has no cell that is just a number.
            if rows or re.search(r"[,;\t][ \"]*\d+[ \"]*[,;\t]|true|false", line.lower()):
                warn(f"line {number} was left out: {cause}.")
    return rows


def parse_row(line: str) -> tuple[str, str, int, bool]:
    longest: list[str] = []
    for separator in ",;\t":  # whichever gives the row its four cells
        row = next(csv.reader([line.strip(" ")], delimiter=separator, skipinitialspace=True))
        cells = [cell.strip() for cell in row]
        while len(cells) > 4 and not cells[0]:  # empty columns to the left of the table
            cells.pop(0)
        if len(cells) >= 4 and cells[3].lower() in RESULT_WORDS:
            break
        longest = max(longest, cells, key=len)
    else:
        if len(longest) >= 4:
            raise ValueError(f"{longest[3]!r} is neither True nor False")
        raise ValueError(f"it has {len(longest)} of the 4 cells name, date, seconds, True or False")
    name, date, seconds, result = cells[:4]
    whole = re.fullmatch(r"(\d)[,.\s](\d{3})|(\d+)(?:[.,]00?)?", seconds)  # 1,204 or 30 or 30.0
    if not whole:
        raise ValueError(f"{seconds!r} is not a whole number of seconds")
    name = name[1:] if re.match("'" + FORMULA, name) else name
    return name, date, int("".join(whole.groups(""))), result.lower() in WIN_WORDS


def tidy_date(typed: str) -> str:
    """Return the date as YYYY-MM-DD, or as typed if it could mean two days, or none."""
    if re.fullmatch(r"\d{4}-\d\d-\d\d", typed):
        return typed
    if re.fullmatch(r"[3-6]\d{4}", typed):  # a spreadsheet's count of days, such as 44294
        return str(datetime.date(1899, 12, 30) + datetime.timedelta(days=int(typed)))
    words = re.sub(r"[-/, ]+", " ", re.sub(r"[ T]\d+:\d\d.*", "", typed))  # less any time of day
    readings = set()
    for spelling in DATE_SPELLINGS:
        with suppress(ValueError):
            readings.add(datetime.datetime.strptime(words, spelling).date().isoformat())
    if len(readings) == 1:
        return readings.pop()
    problem = "could be " + " or ".join(sorted(readings)) if readings else "is not a known spelling"
    warn(f"the date {typed!r} {problem}, so it is shown as typed. Write it as YYYY-MM-DD.")
    return typed


def saved_text() -> str:
    if not os.path.exists(SCORES_FILE):
        return ""
    if os.path.getsize(SCORES_FILE) > MAX_FILE_BYTES:
        raise OSError(f"{SCORES_FILE} is over {MAX_FILE_BYTES:,} bytes. Move old rows out of it")
    with open(SCORES_FILE, encoding="utf-8-sig", errors="replace") as file:
        return file.read()  # bytes that are not UTF-8 become U+FFFD


def warn(message: str) -> None:
    print(f"{SCORES_FILE}: {message}", file=sys.stderr)

"""No mark is lost to the machine or to a print, and no cause is named without evidence."""

import errno
import os
import shutil
import subprocess
import sys
from types import SimpleNamespace

import pytest

from minesweeper.cli import main
from minesweeper.course.rubric import Rubric
from minesweeper.engine.paths import SHIPPED_LOGIC
from tests.course.gallery import BASE, solution

pytestmark = pytest.mark.usefixtures("reused_workers")

PICK = "positions.add(random.choice(possibilities))"
AGAIN = "return define_bomb_positions(positions, number"
SCORES = BASE[5] + BASE[6]


def changed(part, *edits):
    source = BASE[part]
    for old, new in zip(edits[::2], edits[1::2], strict=True):
        assert old in source
        source = source.replace(old, new)
    return source


@pytest.mark.parametrize(
    ("part", "edits", "named"),
    [
        (1, [PICK, f"positions = {PICK}"], {"method-returns-none"}),
        (1, ["== number", ">= number", AGAIN, AGAIN + " - 1"], {"counts-down-and-compares"}),
        (1, [AGAIN, AGAIN + " - 1"], {"counts-down-and-compares"}),
        (1, ["== number", ">= number - 1"], {"bomb-count"}),
        (1, ["== number", "<= number"], {"bomb-count"}),
        (1, [AGAIN, "print('again')\n    " + AGAIN.removeprefix("return ")], {"no-return"}),
        (2, ["continue", "break"], {"miscount"}),
        (2, ["count = 0", "count = 1"], {"miscount"}),
        (2, ["count += 1", "count += 2"], {"miscount"}),
        (3, ["blanks.append(index)", "blanks.append(grid[index])"], {"values-for-indices"}),
        (3, ["[blank_index]", "[]"], {"nothing-found"}),
        (3, ["grid[index] == 0", "grid[index] == '0'"], {"nothing-found"}),
        (3, ["blanks.append(index)", "blanks.append(index + 1)"], {"stray-cell"}),
        (3, ["return blanks", "print(blanks); return"], {"printed-not-returned"}),
        (3, ["return blanks", "print('done'); return"], {"no-return"}),
        (4, ["return True", "return len(bomb_positions) > 0"], {"win-missed"}),
        (6, ["wins.sort()", "wins = wins.sort()"], {"method-returns-none"}),
        (6, ["wins.sort()", "wins.sort(reverse=True)"], {"wrong-order"}),
    ],
)
def test_only_the_real_cause_is_named(part, edits, named, marked):
    (result,) = marked(changed(part, *edits), parts=[part]).parts
    assert {failure.mistake.key for failure in result.failures} == named


@pytest.mark.parametrize("ending", ["return 'no'", "1 / 0", "while True: pass"])
def test_a_failure_has_the_prints_of_its_own_call(ending, marked):
    last = f"if not bomb_positions:\n        {ending}\n    for index"
    source = changed(4, "for index", f"print('bombs', len(bomb_positions))\n    {last}")
    assert marked(source, parts=[4]).parts[0].failures[0].printed == "bombs 0\n"


def test_a_flood_of_prints_is_cut_short(marked):
    source = changed(4, "for index", "print('é' * 10**6, 1); 1 / 0\n    for index")
    assert marked(source, parts=[4]).parts[0].failures[0].printed == "é" * 1000 + "..."


@pytest.mark.parametrize(
    ("lines", "marks"),
    [
        (["print([cell + 1 for cell in positions])"], 10),
        (["for cell in sorted(positions):", "    if cell: print(cell, end=' ')"], 10),
        (["text = ''", "for cell in positions: text += f'{cell} '", "print(text)"], 10),
        (["print(as_text(positions))"], 10),
        (["print([positions.add(cell) for cell in list(positions)])"], 3),
        (["kept = [cell for cell in positions]", "print(kept)", "positions = set(kept)"], 3),
    ],
)
def test_a_loop_counts_unless_it_only_feeds_print(lines, marks, marked):
    source = changed(1, "return positions", "\n        ".join([*lines, "return positions"]))
    source += "def as_text(cells):\n    return ' '.join(str(cell) for cell in cells)\n"
    assert marked(source, parts=[1]).total == marks


@pytest.mark.parametrize(
    ("path", "marks"),
    [
        ('"HIGH_scores.CSV"', [5, 10]),
        ('Path(__file__).with_name("High_Scores.csv")', [5, 10]),
        (r'r"D:\Uni\week 9\high_scores.csv"', [4, 9]),
        ('"C:/Uni/High_Scores.csv"', [4, 9]),
        ('Path("/Users/ola/uni") / "high_scores.csv"', [4, 9]),
    ],
)
def test_another_name_for_the_score_file_is_followed_with_a_note(path, marks, marked):
    source = "from pathlib import Path\n" + SCORES.replace('"high_scores.csv"', path)
    parts = marked(source, parts=[5, 6]).parts
    assert [(part.score, len(part.notes)) for part in parts] == [(mark, 1) for mark in marks]


def test_no_part_sees_the_files_of_another(marked):
    source = SCORES.replace("high_scores.csv", "scores.csv")
    assert "FileNotFoundError" in marked(source, parts=[5, 6]).parts[1].failures[0].happened


@pytest.mark.parametrize(("flush", "marks"), [("log.flush()", 15), ("pass", 14)])
def test_a_file_left_open_is_still_judged(flush, marks, marked):
    source = f"""{BASE[6]}
log = open("high_scores.csv", "a")
def write_score(name, date, seconds, is_win):
    print(name, date, seconds, is_win, sep=",", file=log)
    {flush}
"""
    assert marked(source, parts=[5, 6]).total == marks


def test_mark_stops_when_the_temporary_folder_fills(tmp_path, monkeypatch, capsys):
    (tmp_path / "ann.py").write_text(solution())
    real, out = shutil.disk_usage, tmp_path / "out"

    def usage(path):  # there is room for the reference, and none once the class is unpacked
        unpacked = "marking-" in str(path)
        return SimpleNamespace(free=600_000) if unpacked else real(path)

    (tmp_path / "scratch").mkdir()
    monkeypatch.setattr("tempfile.tempdir", str(tmp_path / "scratch"))
    monkeypatch.setattr(shutil, "disk_usage", usage)
    assert main(["mark", str(tmp_path / "ann.py"), "--out", str(out)]) != 0
    assert "it is full, with 600 kB free" in capsys.readouterr().err
    assert not [path for path in out.rglob("*") if path.is_file()]


def test_a_write_that_finds_no_room_gives_no_mark(marked):
    full = f"    raise OSError({errno.ENOSPC}, {os.strerror(errno.ENOSPC)!r})\n"
    (part,) = marked(changed(5, "    with open", f"{full}    with open"), parts=[5]).held
    assert "no room" in part.notes[0]


@pytest.mark.parametrize("hint", ["List[int]", "datetime.date", "'Nowhere'"])
def test_a_type_hint_with_no_import_costs_nothing(hint, marked):
    report = marked(changed(4, "bomb_positions):", f"bomb_positions: {hint}):"), parts=[4])
    assert report.total == 5
    assert len(report.notes) == (hint != "'Nowhere'")


@pytest.mark.parametrize(
    "edits",
    [
        ["def check", "import absent_library\ndef check", "return True", "absent_library.go()"],
        ["def check", "from absent_library import *\ndef check", "return True", "go()"],
        ["def check", "import absent_library as a\nGO = a.go\ndef check", "return True", "GO()"],
        ["return True", "import absent_library"],
    ],
)
def test_a_part_that_needs_an_absent_library_is_held(edits, marked):
    report = marked(changed(4, *edits) + BASE[5], parts=[4, 5], rubric=Rubric())
    assert [part.part for part in report.held] == [4]
    assert "It needs absent_library" in report.held[0].notes[0] and report.parts[1].score == 5


def test_an_absent_library_does_not_take_another_import_with_it(marked):
    assert marked(changed(1, "import random", "import absent_library, random")).total == 10


def test_a_misspelt_or_unused_import_holds_nothing(marked):
    report = marked(changed(1, "import random", "import randon\nimport absent_library"), parts=[1])
    assert not report.held and report.blocking_lines == (1,)


@pytest.mark.slow
def test_pytest_stops_when_the_temporary_folder_is_full(monkeypatch):
    start = (
        "import pytest, sys; from minesweeper.course import runner;"
        "runner.MIN_FREE_BYTES = 2**70; sys.exit(pytest.main(['tests/assignment']))"
    )
    monkeypatch.setenv("PYTEST_DISABLE_PLUGIN_AUTOLOAD", "1")
    run = subprocess.run(
        [sys.executable, "-c", start], cwd=SHIPPED_LOGIC.parent, capture_output=True, text=True
    )
    assert run.returncode == pytest.ExitCode.INTERNAL_ERROR
    assert "it is full" in run.stdout + run.stderr and "marks for" not in run.stdout

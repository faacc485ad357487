"""What the model answer does beyond the assignment: a score file that survives real use."""

import ast
import csv
import datetime
import runpy
from pathlib import Path
from types import SimpleNamespace

import pytest

from minesweeper.engine.paths import SHIPPED_LOGIC

logic = SimpleNamespace(**runpy.run_path(str(SHIPPED_LOGIC)))
DAY = datetime.date(2021, 4, 28)
CLEAN = "Ann,2021-04-28,30,True\nBo,2021-04-28,0,False\nCy,2021-04-28,9,True\n"
TOP = ["Cy - WIN - 9 seconds | 2021-04-28", "Ann - WIN - 30 seconds | 2021-04-28"]


@pytest.fixture
def scores(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    return Path("high_scores.csv")


def test_it_parses_as_python_3_7():
    tree = ast.parse(SHIPPED_LOGIC.read_text(encoding="utf-8"), feature_version=(3, 7))
    modules = [getattr(node, "module", None) for node in tree.body]
    assert "__future__" in modules  # without it, list[int] fails before 3.9


def test_a_class_can_be_shown_all_of_it():
    assert len(SHIPPED_LOGIC.read_bytes().splitlines()) <= 125


def test_a_file_from_release_1_is_read_and_added_to_in_the_same_form(scores, capsys):
    released = (Path(__file__).with_name("samples") / "high_scores-v1.csv").read_bytes()
    scores.write_bytes(released)
    assert logic.get_top_five_scores() == [
        f"{name} - WIN - {seconds} seconds | 2021-04-28"
        for name, seconds in [("=1+1", 3), ("Lee, Jo", 9), ("a;b", 12), ("Zoë", 30)]
    ]
    assert capsys.readouterr().err == ""
    games = [("Zoë", 30), ("Bo", 0), ("Lee, Jo", 9), ("=1+1", 3), ("a;b", 12)]
    for name, seconds in games:
        logic.write_score(name, DAY, seconds, seconds > 0)
    assert scores.read_bytes() == released * 2


def test_a_missing_or_empty_file_has_no_scores(scores):
    assert logic.get_top_five_scores() == []
    scores.touch()
    assert logic.get_top_five_scores() == []
    logic.write_score("Ann", DAY, 30, True)
    assert scores.read_bytes() == b"Ann,2021-04-28,30,True\n"


@pytest.mark.parametrize(
    "name",
    [
        "Lee, Jo",
        'Jo "J" Lee',
        "Zoë 李",
        "a;b;c;d",
        "=1+1",
        "+x",
        "-x",
        "@x",
        "'=x",
        "'t Hooft",
        "7",
    ],
)
def test_a_name_prints_as_typed_and_stays_text(scores, name):
    logic.write_score(name, DAY, 5, True)
    assert logic.get_top_five_scores() == [f"{name} - WIN - 5 seconds | 2021-04-28"]
    (row,) = csv.reader(scores.read_text(encoding="utf-8").splitlines())
    assert len(row) == 4
    assert row[0][0] not in "=+-@"


@pytest.mark.parametrize(
    "text",
    [
        CLEAN.rstrip(),
        "\ufeff" + CLEAN.replace("\n", "\r\n"),
        CLEAN.replace("\n", "\r"),
        CLEAN.replace("True", "TRUE").replace("False", "false"),
        CLEAN.replace("\n", "\n\n,,,\n"),
        "Name,Date,Seconds,Win\n" + CLEAN,
    ],
)
def test_a_file_saved_another_way_gives_the_same_scores_and_is_only_added_to(scores, capsys, text):
    scores.write_bytes(text.encode())
    assert logic.get_top_five_scores() == TOP
    logic.write_score("Di; Jr, III", DAY, 99, True)
    assert scores.read_bytes().startswith(text.encode())
    assert logic.get_top_five_scores() == [*TOP, "Di; Jr, III - WIN - 99 seconds | 2021-04-28"]
    assert capsys.readouterr().err == ""


@pytest.mark.parametrize("line", [1, 4])
@pytest.mark.parametrize("row", ["Di,2021-04-28,fast,True", "Di,2021-04-28,5,maybe", "Di,5,True"])
def test_an_unreadable_row_is_named(scores, capsys, row, line):
    scores.write_text(f"{row}\n{CLEAN}" if line == 1 else CLEAN + row, encoding="utf-8")
    assert logic.get_top_five_scores() == TOP
    assert f"line {line} was left out: ['Di'" in capsys.readouterr().err

import base64
from random import Random

import pytest

from minesweeper import Position
from minesweeper.cli import parse
from minesweeper.cli.options import chosen_board
from minesweeper.engine.errors import InputError
from minesweeper.engine.notations import mbf_bytes, mine_text, position_text, read_file, read_text
from minesweeper.engine.textboard import Layout

MBF = bytes([3, 2, 0, 2, 0, 0, 2, 1])
LAYOUT = Layout.from_text("*../..*")
HABITS = {
    "clean": str,
    "windows": lambda text: "\ufeff" + text.replace("\n", "\r\n"),
    "case": str.swapcase,
    "title": "From last night's game: 3/4 done?\n{}".format,
    "spacing": lambda text: "\n  " + text.replace("\n", " \t\n\n    ") + " \n\n",
    "post": "Hi!\n```text\n{}\n```\nIs it a 50/50?".format,
    "tildes": "~~~\n{}\n~~~".format,
}


@pytest.mark.parametrize("habit", HABITS)
@pytest.mark.parametrize(
    ("text", "ours", "mines"),
    [
        ("#F#\n121", "#F#\n121", None),
        ("Mines: 2\n#F#\n121", "#F#\n121", 2),
        ("#F#\n121\n2 mines", "#F#\n121", 2),
        ("3x2x2\nHF?\n121", "#F#\n121", 2),
        ("? ? !\n1 2 1\n. . .", "##F\n121\n000", None),
        (".1x\n.1*", "01#\n01F", None),
        ("1x2x1\nxxxxx", "1#2#1\n#####", None),
        ("5x1x1\n1F100", "1F100", 1),
        ("1F\n11\n00\n00", "1F\n11\n00\n00", None),
        ("1F 10 00 00", "1F100000", None),
        ("1F 10 00 01 F1 00", "1F100001F100", None),
        ("2x1x9\n8H", "8#", 9),
    ],
)
def test_a_position_reads_the_same_however_it_is_passed_on(text, ours, mines, habit):
    typed = read_text(HABITS[habit](text))
    assert (str(typed.position(0)), typed.mines) == (ours, mines)


@pytest.mark.parametrize("habit", HABITS)
@pytest.mark.parametrize(
    "text",
    [
        "*..\n..*",
        "`*../..*`",
        "03 02 00 02 00 00 02 01",
        "03 02 00 02\n02 01\n00 00",
        "?b=32&m=gg",
        "Try [this](https://example.org/zini/?m=gg&amp;b=0302).",
    ],
)
def test_a_layout_reads_the_same_however_it_is_passed_on(text, habit):
    assert read_text(HABITS[habit](text)) == LAYOUT


def test_pairs_that_could_be_cells_are_a_layout_if_they_make_one():
    assert read_text("10 10 00 01 0F 01") == Layout(16, 16, frozenset({31}))


def test_a_link_in_the_title_of_our_own_text_is_only_a_title():
    assert read_text("From https://example.org/?b=32&m=k0\n*../..*") == LAYOUT
    assert read_text("From https://example.org/?b=32&m=k0\n1#").numbers == (1, None)


@pytest.mark.parametrize(
    ("text", "cause"),
    [
        ("F1./11.", "'.' has two readings"),
        ("x../...", "'x' has two readings"),
        ("#../...", "'#' has two readings"),
        ("1x/??", "'x' has two readings"),
        ("5x1x2\nxxxxx", "5x1x2 has two readings"),
        ("Mines: 1\n3x1x2\nH2H", "two mine counts, 1 and 2"),
        ("```\n1#\n```\n```\n#1\n```", "more than one fenced"),
        ("?b=32&m=gg ?b=32&m=k0", "more than one link"),
        ("2x3x2\nHHH\n121", "says 2 wide and 3 high, but the board is 3 wide and 2 high"),
        ("3x2x2\nHHH\n12", "row 2 has 2 cells"),
        ("xab\nxxx\n121", "row 1 holds 'A'"),
        ("*x./...", "row 1 holds 'X'"),
        ("||:boom:||||:one:||\n||:one:||||:one:||", "not a board of plain symbols.*for a mine"),
        ("||:one:||" * 30, "not a board of plain symbols"),
        ("||💥||||1\ufe0f\u20e3||", "not a board of plain symbols.*for a mine"),
        ("*.\u200b./...", "not a board of plain symbols"),
        ("03 02 00 02 00 00", "has 6 bytes, but its mine count calls for 8"),
        ("03 02 00 01 00 02", "row 3, column 1 is off the board"),
        ("03 02 00 02 01 00 01 00", "row 1, column 2 is listed twice"),
        ("65 02 00 01 00 00", "columns must be a whole number from 1 to 100, not 101"),
        ("?b=4&m=g", "size is '4'"),
        ("?b=001101&m=g", "rows must be"),
        ("?b=1", "no mines"),
        ("?b=1&m=g000", "has 4 characters, but a board 9 wide and 9 high takes 17"),
        ("?b=32&m=gw", "holds 'w'"),
        ("?b=32&m=g1", "past the board's last cell"),
        ("x" * 101, "at most 100"),
        ("00 " * 40_000, "longer than"),
    ],
    ids=lambda value: value[:16],
)
def test_a_refusal_names_its_cause(text, cause):
    with pytest.raises(InputError, match=cause):
        read_text(text)


def test_what_is_written():
    position = Position.from_text("#F#/121", 2)
    assert position_text(position) == "Mines: 2\n#F#\n121\n"
    assert mine_text(position) == "3x2x2\nHFH\n121\n"
    assert mbf_bytes(LAYOUT) == MBF


@pytest.mark.parametrize(
    ("size", "rows", "cols"),
    [
        ("1", 9, 9),
        ("2", 16, 16),
        ("3", 16, 30),
        ("15", 5, 1),
        ("3102", 2, 31),
        ("100100", 100, 100),
    ],
)
def test_a_board_of_any_size_round_trips(size, rows, cols, tmp_path):
    random, cells = Random(size), rows * cols
    layout = Layout(rows, cols, frozenset(random.sample(range(cells), cells // 3)))
    (path := tmp_path / "board").write_bytes(mbf_bytes(layout))
    assert read_file(path) == read_text(mbf_bytes(layout).hex(" ")) == layout
    # A link's letters are the standard library's base32hex of the cells' bits.
    length = cells // 8 + 1
    packed = sum(1 << (8 * length - 1 - cell) for cell in layout.mines).to_bytes(length, "big")
    letters = base64.b32hexencode(packed).decode()[: (cells + 4) // 5]
    assert read_text(f"?b={size}&m={letters.lower()}") == layout

    text = "/".join("".join(random.choices("#F012345678", k=cols)) for _ in range(rows))
    position = Position.from_text(text, len(layout.mines))
    for write in (position_text, mine_text):
        typed = read_text(write(position))
        assert typed.position(typed.mines) == position


def layout_option(path, data):
    path.write_bytes(data)
    return chosen_board(parse(["console", "--layout", str(path)]))


@pytest.mark.parametrize(
    ("name", "data"),
    [("a.mbf", MBF), ("a.ABF", MBF), ("a.mbf", MBF.hex(" ").encode()), ("a.txt", b"?b=32&m=gg")],
)
def test_the_layout_option_reads_any_layout(tmp_path, name, data):
    settings, mines = layout_option(tmp_path / name, data)
    assert Layout(settings.rows, settings.cols, mines) == LAYOUT


@pytest.mark.parametrize(
    ("name", "data", "cause"),
    [
        ("cut.abf", MBF[:-1], "has 7 bytes"),
        ("a.mine", b"2x1x1\n1H", "is a position"),
        ("wide.txt", "*..".encode("utf-16"), "not UTF-8"),
        ("huge.mbf", bytes(400_001), "longer than"),
    ],
    ids=lambda value: value[:8] if isinstance(value, str) else "",
)
def test_the_layout_option_names_what_is_wrong_with_a_file(tmp_path, name, data, cause):
    with pytest.raises(InputError, match=cause):
        layout_option(tmp_path / name, data)


@pytest.mark.parametrize("text", ["1.1./..../.2.1", "F1/.."])
def test_dots_are_hidden_where_they_cannot_be_open(text):
    assert read_text(text) == read_text(text.replace(".", "#"))

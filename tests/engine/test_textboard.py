import pytest

from minesweeper import Position
from minesweeper.engine.textboard import Layout, read_board_file


@pytest.mark.parametrize(
    "text",
    [
        "1F#/###",
        "1f#\r\n###\r\n",
        "\ufeff\n 1 F # \n\n # # #\n",
        "1,F,#\n#,#,#",
        "My hard position 3/4\n1F#\n###",
        "1F#/\n###/",
    ],
)
def test_a_position_reads_the_same_however_it_is_typed(text):
    position = Position.from_text(text, mines=2)
    assert str(position) == "1F#\n###"
    assert (position.rows, position.cols, position.flags) == (2, 3, {1})


def test_a_layout_round_trips():
    layout = Layout.from_text("*../..*")
    assert layout == Layout(2, 3, frozenset({0, 5})) == Layout.from_text(str(layout))


@pytest.mark.parametrize(
    ("text", "cause"),
    [
        ("", "empty"),
        ("*../..", "row 2 has 2 cells, but row 1 has 3"),
        ("*x./...", "row 1 holds 'X'"),
        ("." * 101, "at most 100"),
        ("./" * 101, "at most 100"),
        (" " * 100_001, "longer than"),
    ],
    ids=lambda value: value[:12],
)
def test_a_bad_board_names_its_cause(text, cause):
    with pytest.raises(ValueError, match=cause):
        Layout.from_text(text)


def test_an_unreadable_file_names_its_cause(tmp_path):
    path = tmp_path / "board.txt"
    with pytest.raises(ValueError, match="cannot read"):
        read_board_file(path)
    path.write_text("*..", encoding="utf-16")
    with pytest.raises(ValueError, match="not UTF-8"):
        read_board_file(path)

"""Whatever a parser is given, it returns something usable or refuses in one short line."""

import base64
import json
import os
import zlib
from contextlib import contextmanager

import pytest
from hypothesis import example, given, settings
from hypothesis import strategies as st

from minesweeper.engine.errors import InputError
from minesweeper.engine.notations import mbf_bytes, mine_text, position_text, read_file, read_text
from minesweeper.engine.position import Position
from minesweeper.engine.textboard import Layout
from minesweeper.play.game import Game
from minesweeper.play.review import review
from minesweeper.records.codes import decode
from minesweeper.records.format import from_json, to_json
from minesweeper.solver.odds import analyse
from tests.records.games import SAMPLES

RECORD = (SAMPLES / "record-v1.json").read_bytes()
FIELDS = json.loads(RECORD)

fuzz = settings(
    max_examples=int(os.environ.get("FUZZ_EXAMPLES", 200)),
    derandomize=True,
    deadline=None,
    database=None,
    suppress_health_check=["too_slow"],
)
any_text = st.text(st.characters(exclude_categories=()))
scalars = st.none() | st.booleans() | st.integers(-1, 5) | st.integers() | st.floats() | any_text
values = st.recursive(
    scalars, lambda it: st.lists(it) | st.dictionaries(any_text, it), max_leaves=4
)
moves = st.fixed_dictionaries(
    {
        "action": st.sampled_from(["dig", "flag", "chord"]),
        "row": st.integers(0, 2),
        "col": st.integers(0, 3),
        "seconds": st.just(0),
    }
)
boards = st.text('*.#Ff0189/\n\r \t,;"abcß²\ufeff\x85\x00', max_size=40) | any_text


@contextmanager
def refused_in_one_line_if_at_all():
    try:
        yield
    except InputError as error:
        assert str(error).isprintable()
        assert len(str(error)) < 200


def open_and_review(text):
    with refused_in_one_line_if_at_all():
        record = from_json(text)
        assert from_json(to_json(record)) == record
        assert json.dumps(review(record).to_dict(), allow_nan=False)


@fuzz
@given(st.sampled_from(sorted(FIELDS)), values)
def test_a_record_with_any_value_in_a_field(key, value):
    open_and_review(json.dumps(FIELDS | {key: value}))


@pytest.mark.slow
@fuzz
@given(st.lists(moves, max_size=8), st.dictionaries(st.sampled_from([*FIELDS["moves"][0]]), values))
def test_a_record_with_any_moves(played, last):
    odd_one = [FIELDS["moves"][-1] | last] if last else []
    open_and_review(json.dumps(FIELDS | {"moves": played + odd_one}))


@fuzz
@given(st.integers(0, len(RECORD)), st.integers(0, 8), st.binary(max_size=4))
def test_a_record_with_any_bytes_spliced_in(at, cut, spliced):
    open_and_review(RECORD[:at] + spliced + RECORD[at + cut :])


@fuzz
@given(any_text | st.text("ABO0127=é- ").map("MS1-".__add__))
def test_any_text_as_a_code(text):
    with refused_in_one_line_if_at_all():
        assert decode(text).mines


@fuzz
@given(st.binary(max_size=12))
@example(b"")
def test_any_number_under_a_correct_checksum(body):
    letters = base64.b32encode(body + zlib.crc32(body).to_bytes(4, "little")).decode()
    with refused_in_one_line_if_at_all():
        board = decode(f"MS1-{letters.rstrip('=')}")
        assert board.start not in Game(board.settings, mines=board.mines).mines


@fuzz
@given(boards)
def test_any_text_as_a_layout(text):
    with refused_in_one_line_if_at_all():
        layout = Layout.from_text(text)
        assert Layout.from_text(str(layout)) == layout
        assert Game.from_layout(text).bbbv


@fuzz
@given(boards, st.integers(-1, 5))
def test_any_text_as_a_position(text, mines):
    with refused_in_one_line_if_at_all():
        position = Position.from_text(text, mines)
        assert Position.from_text(str(position), mines) == position


def read_and_write_back(read, source):
    with refused_in_one_line_if_at_all():
        board = read(source)
        if isinstance(board, Layout):
            assert read_text(str(board)) == board
            return
        position = board.position(board.mines or 0)
        for write in (position_text, mine_text):
            again = read_text(write(position))
            assert again.position(again.mines) == position


@pytest.mark.parametrize(
    "text",
    [
        "3x2x2\nH?F\n121\n",
        "03 02 00 02 00 00 02 01",
        "https://example.org/?b=0302&m=k0",
        "Mines: 2\n```\n. 1 x\n1 2 !\n```",
    ],
    ids=["mine", "hex", "link", "forum"],
)
@fuzz
@given(st.integers(0, 32), st.integers(0, 4), st.text("0129xHf?!.*`=& \n²", max_size=3) | any_text)
def test_a_notation_with_any_text_spliced_in(text, at, cut, spliced):
    read_and_write_back(read_text, text[:at] + spliced + text[at + cut :])


@fuzz
@given(st.integers(0, 8), st.integers(0, 2), st.binary(max_size=2))
def test_an_mbf_with_any_bytes_spliced_in(tmp_path_factory, at, cut, spliced):
    data = mbf_bytes(Layout.from_text("*../..*"))
    path = tmp_path_factory.getbasetemp() / "spliced.mbf"
    path.write_bytes(data[:at] + spliced + data[at + cut :])
    read_and_write_back(read_file, path)


@fuzz
@given(boards | st.lists(st.sampled_from(["00", "01", "1F", "11", " ", "\n"])).map("".join))
def test_our_own_text_is_not_taken_for_another_notation(text):
    with refused_in_one_line_if_at_all():
        ours = Position.from_text(text, 0)
        analyse(Position.from_text(text, len(ours.flags)))
        try:
            assert read_text(text).position(0) == ours
        except InputError as error:
            pytest.fail(str(error))

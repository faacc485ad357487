"""A record as JSON. docs/formats.md describes the fields."""

import json
from collections.abc import Iterable
from datetime import datetime
from enum import StrEnum
from typing import Any, TypeVar

from minesweeper.engine.errors import InputError
from minesweeper.engine.settings import Settings, whole_number
from minesweeper.engine.textboard import Layout
from minesweeper.play.game import Action, Game, Move, Status
from minesweeper.play.record import MAX_MOVES, Record, Unranked, checked_name, move_to_data

FORMAT = "minesweeper-record"
VERSION = 1
NOT_A_RECORD = "it is not a JSON record, nor named as an AVF, EVF, RMV or MVF replay"
MAX_BYTES = 20_000_000  # the longest game still fits after an editor has indented it
MAX_SECONDS = 1_000_000_000
YEARS = range(1969, 3000)  # a clock that was never set starts at 1970 in London

Data = dict[str, Any]
T = TypeVar("T")
Word = TypeVar("Word", bound=StrEnum)

_KINDS = {str: "text", list: "a list", int: "a whole number"}


class NewerVersion(InputError):
    """Data that a later release wrote. It must be left as it is."""


def to_json(record: Record) -> str:
    """One line for each field, row of the layout and move, so that people can read it too."""

    def laid_out(value: object) -> str:
        if isinstance(value, list) and value:
            return "[\n    " + ",\n    ".join(map(json.dumps, value)) + "\n  ]"
        return json.dumps(value)

    fields = (f'  "{key}": {laid_out(value)}' for key, value in to_data(record).items())
    return "{\n" + ",\n".join(fields) + "\n}\n"


def from_json(text: str | bytes) -> Record:
    """A record from outside, which is believed only once its moves have been played."""
    if len(text) > MAX_BYTES:
        raise InputError(f"a record is at most {MAX_BYTES:,} bytes")
    if not text.strip():
        raise InputError("it is empty")
    try:
        record = from_data(json.loads(text, parse_float=_number))
    except InputError:
        raise
    except json.JSONDecodeError as error:
        raise InputError(_why_not_json(error)) from None
    except UnicodeDecodeError:
        raise InputError(f"it is not UTF-8 text, so {NOT_A_RECORD}") from None
    except (ValueError, RecursionError):
        raise InputError("it holds a number too long, or nesting too deep, for a record") from None
    if checked_by_playing(record).over and record.seconds != (end := record.moves[-1].seconds):
        raise InputError(f'the game ends at {end} seconds, but "seconds" is {record.seconds}')
    return record


def to_data(record: Record) -> Data:
    settings, mines = record.settings, record.mines
    return {
        "format": FORMAT,
        "version": VERSION,
        "name": record.name,
        "started": record.started.isoformat(),
        **settings.to_data(),
        "seconds": record.seconds,
        "unranked": sorted(record.unranked),
        "layout": mines and str(Layout(settings.rows, settings.cols, mines)).splitlines(),
        "moves": [move_to_data(move, settings.cols) for move in record.moves],
    }


def from_data(data: object) -> Record:
    """Check every field, but play no move."""
    if not isinstance(data, dict) or data.get("format") != FORMAT:
        raise InputError(f'it is not a Minesweeper record, which has "format": "{FORMAT}"')
    version = _field(data, "version", int)
    if version > VERSION:
        raise NewerVersion(f"it is a version {version!r:.20} record: update Minesweeper to open it")
    whole_number("the version", version, 1, VERSION)
    for required in ("rows", "cols", "mines"):
        _field(data, required, int)
    settings = Settings.from_data(data)
    moves = _moves(_field(data, "moves", list), settings)
    reasons = _field(data, "unranked", list, default=[])
    return Record(
        settings=settings,
        mines=None if data.get("layout") is None else _mines(data["layout"], settings),
        moves=moves,
        seconds=_seconds(data, at_least=moves[-1].seconds if moves else 0),
        name=checked_name(_field(data, "name", str)),
        started=_moment(_field(data, "started", str)),
        unranked=frozenset(_word("unranked", reason, Unranked) for reason in reasons),
    )


def checked_by_playing(record: Record) -> Game:
    """The board after the last move, if every move could have been made."""
    game = record.new_game()
    for number, move in enumerate(record.moves, 1):
        if game.over:
            raise InputError(f"move {number} comes after the game was {game.status.value}")
        move.apply(game)
        if record.mines is None and game.status is not Status.READY:
            raise InputError(f'move {number} digs, but there is no "layout" to dig in')
    return game


def _number(text: str) -> float:
    """JSON has one kind of number, and some programs write 16 as 16.0."""
    number = float(text)
    return int(number) if number.is_integer() else number


def _why_not_json(error: json.JSONDecodeError) -> str:
    text = error.doc.strip()
    if not text.startswith("{"):
        return NOT_A_RECORD
    if text.count("{") > text.count("}"):
        return "it is cut short: the JSON stops before its end"
    return f"its JSON is broken at line {error.lineno}, column {error.colno}: {error.msg}"


def _field(data: Data, key: str, kind: type[T], default: T | None = None) -> T:
    if key not in data and default is None:
        raise InputError(f'"{key}" is missing')
    value = data.get(key, default)
    if type(value) is not kind:
        raise InputError(f'"{key}" must be {_KINDS[kind]}, not {value!r:.40}')
    return value


def _word(key: str, value: object, words: type[Word]) -> Word:
    try:
        return words(str(value).strip().lower())
    except ValueError:
        raise InputError(f'"{key}" takes {", ".join(words)}, not {value!r:.40}') from None


def _seconds(data: Data, at_least: float) -> float:
    seconds = data.get("seconds")
    if type(seconds) not in (int, float) or not 0 <= data["seconds"] <= MAX_SECONDS:
        raise InputError(f'"seconds" must be from 0 to {MAX_SECONDS:,}, not {seconds!r:.40}')
    rounded = round(float(data["seconds"]), 3)
    if rounded < at_least:
        raise InputError(f"the clock runs backwards, from {at_least} to {rounded} seconds")
    return rounded


def _moment(text: str) -> datetime:
    try:
        moment = datetime.fromisoformat(text.strip())
    except ValueError:
        moment = None
    if moment is None or moment.tzinfo is None or moment.year not in YEARS:
        raise InputError(f'"started" must be like 2026-04-08T14:30:00+02:00, not {text!r:.40}')
    return moment


def _mines(rows: object, settings: Settings) -> frozenset[int]:
    if not isinstance(rows, list) or not all(isinstance(row, str) for row in rows):
        raise InputError('"layout" must be a list of rows, each of them text')
    try:
        layout = Layout.from_text("/".join(rows))
    except InputError as error:
        raise InputError(f'in "layout", {error}') from None
    found = (layout.rows, layout.cols, len(layout.mines))
    if found != settings.shape:
        shape = "{}x{} with {} mines".format
        raise InputError(f"the layout is {shape(*found)}, not {shape(*settings.shape)}")
    return layout.mines


def _moves(items: Iterable[object], settings: Settings) -> tuple[Move, ...]:
    moves: list[Move] = []
    for number, item in enumerate(items, 1):
        if number > MAX_MOVES:
            raise InputError(f"a game has at most {MAX_MOVES:,} moves")
        try:
            moves.append(_move(item, settings, after=moves[-1].seconds if moves else 0))
        except InputError as error:
            raise InputError(f"move {number}: {error}") from None
    return tuple(moves)


def _move(item: object, settings: Settings, after: float) -> Move:
    if not isinstance(item, dict):
        raise InputError('it must hold "action", "row", "col" and "seconds"')
    row = whole_number('"row"', item.get("row"), 0, settings.rows - 1)
    col = whole_number('"col"', item.get("col"), 0, settings.cols - 1)
    action = _word("action", item.get("action"), Action)
    return Move(action, row * settings.cols + col, _seconds(item, at_least=after))

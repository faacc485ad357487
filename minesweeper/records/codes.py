"""A board and its starting cell as a short line of text that survives a chat message.

The board is one whole number. That, and its CRC-32, are written in base 32. Version 2 puts a
line of JSON first, and is written only for settings that the number has no digit for.
"""

import base64
import json
import re
import zlib
from contextlib import suppress
from itertools import accumulate
from math import comb

from minesweeper.engine.errors import InputError
from minesweeper.engine.settings import Settings
from minesweeper.play.game import Status
from minesweeper.play.record import Record, SharedBoard

MAX_TEXT = 10_000  # characters; the largest board takes about 2,020
_SIDES = 100  # part of the format, even if boards come to be larger
_GAP = r"[\s\u00ad\u200b\ufeff]*"
_CODE = re.compile(rf"(?<![A-Z])M{_GAP}S{_GAP}([0-9]{{1,3}}){_GAP}[-‐‑–](.*)", re.DOTALL)
_MAX_LINES = 60  # of a wrapped code that has other words after it
_MISTYPED = "this board code is mistyped or incomplete: copy it again"


def encode(record: Record) -> str:
    settings, game = record.settings, record.new_game()
    start = None
    for move in record.moves:
        if move.apply(game) and game.status is not Status.READY:
            start = move.cell
            break
    if start is None or record.mines is None:
        raise InputError("a board has no code until its first dig")
    if start in record.mines:
        raise InputError("this game began on a mine, so it has no starting cell to share")
    return encode_board(SharedBoard(settings, record.mines, start))


def encode_board(board: SharedBoard) -> str:
    settings, mines, start = board
    number = _rank(mines, settings.cells)
    for digit, base in (
        (start, settings.cells),
        (settings.mines, settings.cells),
        (settings.no_guess, 2),
        (settings.first_click == "safe", 2),
        (settings.cols - 1, _SIDES),
        (settings.rows - 1, _SIDES),
    ):
        number = number * base + digit
    version, body = 1, number.to_bytes((number.bit_length() + 7) // 8, "little")
    if more := {name: value for name, value in settings.variant.items() if name != "no_guess"}:
        version, body = 2, json.dumps(more, separators=(",", ":")).encode() + b"\n" + body
    return f"MS{version}-{_to_letters(body, version)}"


def is_in(text: str) -> bool:
    """Whether the text has the beginning of a code."""
    return bool(_CODE.search(text[:MAX_TEXT].upper()))


def decode(text: str) -> SharedBoard:
    """Letter case, spaces, line breaks, and words around the code do not matter."""
    if len(text) > MAX_TEXT:
        raise InputError(f"a board code is at most {MAX_TEXT:,} characters")
    if not (code := _CODE.search(text.upper())):
        raise InputError("this is not a board code, which begins with MS1- or MS2-")
    if (version := int(code[1])) not in (1, 2):
        raise InputError(f"this is a version {version} board code: check it, or update Minesweeper")
    more, body = {}, _from_words(code[2], version)
    if version == 2:
        line, _, body = body.partition(b"\n")
        try:
            more = {**json.loads(line)}
        except (ValueError, TypeError, RecursionError):
            raise InputError(_MISTYPED) from None
    number, last_row = divmod(int.from_bytes(body, "little"), _SIDES)
    number, last_col = divmod(number, _SIDES)
    number, only_safe = divmod(number, 2)
    number, no_guess = divmod(number, 2)
    cells = (last_row + 1) * (last_col + 1)
    number, count = divmod(number, cells)
    rank, start = divmod(number, cells)
    if not count or rank >= comb(cells, count) or start in (mines := _unrank(rank, count, cells)):
        raise InputError("this board code does not describe a board that can be played")
    plain = Settings(last_row + 1, last_col + 1, count, "safe" if only_safe else "opening")
    data = plain.to_data() | more | plain.type_data | {"no_guess": bool(no_guess)}
    return SharedBoard(Settings.from_data(data), mines, start)


def _to_letters(body: bytes, version: int) -> str:
    check = zlib.crc32(body, version - 1).to_bytes(4, "little")  # catches a wrong version too
    return base64.b32encode(body + check).decode().rstrip("=")


def _from_words(text: str, version: int) -> bytes:
    """A space may be inside the code or after it. Only the checksum tells which."""
    words = re.findall(r"(?:[^\W_]|=)+", text)
    for letters in accumulate(words[:_MAX_LINES]):
        with suppress(InputError):
            return _from_letters(letters, version)
    return _from_letters("".join(words), version)


def _from_letters(letters: str, version: int) -> bytes:
    letters = letters.translate(str.maketrans("018", "OIB"))  # base 32 has only the look-alikes
    try:
        body = base64.b32decode(letters + "=" * (-len(letters) % 8))[:-4]
    except ValueError:
        raise InputError(_MISTYPED) from None
    if _to_letters(body, version) != letters:
        raise InputError(_MISTYPED)
    return body


def _rank(mines: frozenset[int], cells: int) -> int:
    """This layout's place among all that have as many mines: the shortest way to name it."""
    rank, left, ways = 0, len(mines), comb(cells, len(mines))
    for cell in reversed(range(cells)):
        without = ways * (cell + 1 - left) // (cell + 1)  # the layouts that leave this cell safe
        if cell in mines:
            rank, left, ways = rank + without, left - 1, ways - without
        else:
            ways = without
    return rank


def _unrank(rank: int, count: int, cells: int) -> frozenset[int]:
    mines: set[int] = set()
    ways = comb(cells, count)
    for cell in reversed(range(cells)):
        without = ways * (cell + 1 - count + len(mines)) // (cell + 1)
        if rank >= without:
            mines.add(cell)
            rank, ways = rank - without, ways - without
        else:
            ways = without
    return frozenset(mines)

"""Replays from other Minesweeper programs, read by ms-toollib in a child process."""

import json
import subprocess
import sys
from datetime import UTC, datetime
from importlib.util import find_spec
from io import BytesIO
from pathlib import Path
from tempfile import TemporaryDirectory

from minesweeper.engine.errors import InputError
from minesweeper.engine.paths import read_packaged
from minesweeper.engine.settings import Settings
from minesweeper.play.game import Action, Move
from minesweeper.play.record import MAX_MOVES, MAX_NAME, Record
from minesweeper.records.format import YEARS, Data, checked_by_playing

SUFFIXES = (".avf", ".evf", ".rmv", ".mvf")
MAX_BYTES = 5_000_000  # more than half an hour of Arbiter, the least thrifty
TIME_LIMIT = 30
CLOCK_SLACK = 1.5  # seconds: some programs start their clock at 1

_CLONE = b"\x11Minesweeper Clone"  # then the years, author and version, each after its length
_ONLY_0_97 = "only those of Clone 0.97 can be read"


def read_replay(content: bytes, suffix: str, saved: float) -> Record:
    """The file's time, `saved`, dates a replay that carries no date of its own."""
    if len(content) > MAX_BYTES:
        raise InputError(f"a replay is at most {MAX_BYTES:,} bytes")
    if not content:
        raise InputError("it is empty")
    if suffix == ".mvf":
        _check_clone_version(content)
    found = _ask_reader(content, suffix)
    record = Record(
        settings=Settings(found["rows"], found["cols"], found["count"], first_click="safe"),
        mines=frozenset(found["mines"]),
        moves=_moves(found),
        seconds=round(found["seconds"], 3),
        name="".join(filter(str.isprintable, found["name"]))[:MAX_NAME].strip() or "Anonymous",
        started=_date(found["started"]) or _date(saved) or datetime.now(UTC),
    )
    game = checked_by_playing(record)
    if found["bbbv"] not in (0, game.bbbv):
        raise InputError(f"it claims a 3BV of {found['bbbv']}, but its board has {game.bbbv}")
    if not game.over:
        raise InputError("its moves stop before the game is won or lost")
    if abs((last := found["clicks"][-1][2]) - record.seconds) > CLOCK_SLACK:
        raise InputError(f"it claims {record.seconds} seconds, but its moves end at {last:.3f}")
    return record


def _check_clone_version(content: bytes) -> None:
    """ms-toollib reads one version of MVF, and takes the others for empty games."""
    if not content.startswith(_CLONE):
        raise InputError(f"it is from Clone 0.96 or earlier, or is not an MVF replay; {_ONLY_0_97}")
    header = BytesIO(content)
    _, _, _, version = (header.read(int.from_bytes(header.read(1))) for _ in range(4))
    if header.read(1) and b"0.97" not in version:
        name = "".join(filter(str.isprintable, version.decode("latin-1")))[:MAX_NAME]
        raise InputError(f"it is from Clone {name}, an unsupported version of MVF; {_ONLY_0_97}")


def _ask_reader(content: bytes, suffix: str) -> Data:
    if not find_spec("ms_toollib"):
        advice = 'in a copy of the project, run: pip install ".[replays]"'
        raise InputError(f"this format needs ms-toollib; {advice}")
    reader = read_packaged(Path(__file__).with_name("reader.py"))
    command = [sys.executable, "-P", "-", f"game{suffix}"]
    with TemporaryDirectory(ignore_cleanup_errors=True) as scratch:
        Path(scratch, command[-1]).write_bytes(content)
        try:
            child = subprocess.run(
                command, input=reader, cwd=scratch, capture_output=True, timeout=TIME_LIMIT
            )
        except subprocess.TimeoutExpired:
            raise InputError(f"it was still not read after {TIME_LIMIT} seconds") from None
        if child.returncode:
            log = Path(scratch, "crash.log")
            raise InputError(_why(log.read_bytes() if log.exists() else b"", suffix[1:].upper()))
    found: Data = json.loads(child.stdout.splitlines()[-1])
    if "refused" in found:
        raise InputError(found["refused"])
    return found


def _why(crash_log: bytes, kind: str) -> str:
    if b"FileIsTooShort" in crash_log:
        return f"it is cut short, or is not an {kind} replay"
    if b"Version" in crash_log:
        return f"it is an unsupported version of {kind}, or is not an {kind} replay"
    return f"it is damaged, or is not an {kind} replay"


def _moves(found: Data) -> tuple[Move, ...]:
    """Clicks on our clock, which starts at the first dig and stops at the last move."""
    if len(found["clicks"]) > MAX_MOVES:
        raise InputError(f"a game has at most {MAX_MOVES:,} moves")
    moves, clock = [], 0.0
    for number, (action, cell, seconds) in enumerate(found["clicks"], 1):
        is_last = number == len(found["clicks"])
        clock = found["seconds"] if is_last else min(max(clock, seconds), found["seconds"])
        moves.append(Move(Action(action), cell, round(clock, 3)))
    return tuple(moves)


def _date(timestamp: float) -> datetime | None:
    try:
        moment = datetime.fromtimestamp(timestamp, UTC)
    except (ValueError, OverflowError, OSError):
        return None
    return moment if timestamp and moment.year in YEARS else None  # 0 stands for no date

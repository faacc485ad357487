"""Replays from other Minesweeper programs."""

from minesweeper.engine.errors import InputError
from minesweeper.records.record import Record

SUFFIXES = (".avf", ".evf", ".rmv", ".mvf")


def read_replay(content: bytes, suffix: str) -> Record:
    raise InputError("AVF, EVF, RMV and MVF replays cannot be read yet")

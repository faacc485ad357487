"""The games that this worker used last, up to a fixed number of cells."""

import threading
from collections import OrderedDict
from dataclasses import dataclass, field

from minesweeper.web.storage.hosted import HostedGame

CAPACITY = 1_000_000  # cells: 2,000 Expert games, or 100 of the largest
SMALLEST = 500  # even a tiny board counts for this many


@dataclass
class Slot:
    size: int
    lock: threading.Lock = field(default_factory=threading.Lock)  # held to touch `hosted`
    hosted: HostedGame | None = None


class Cache:
    def __init__(self) -> None:
        self._slots: OrderedDict[str, Slot] = OrderedDict()
        self._size = 0
        self._lock = threading.Lock()

    def get(self, game_id: str) -> Slot | None:
        with self._lock:
            if game_id in self._slots:
                self._slots.move_to_end(game_id)
            return self._slots.get(game_id)

    def slot(self, game_id: str, cells: int) -> Slot:
        with self._lock:
            if game_id not in self._slots:
                self._slots[game_id] = Slot(max(cells, SMALLEST))
                self._size += self._slots[game_id].size
            self._slots.move_to_end(game_id)
            while self._size > CAPACITY:
                self._size -= self._slots.popitem(last=False)[1].size
            return self._slots[game_id]

"""Keeps student code repeatable and unattended, and one part from spoiling the next."""

import builtins
import os
import random
import sys
import time
from pathlib import Path
from typing import Any

from minesweeper.engine.contract import RECURSION_LIMIT

MAX_RECURSION_LIMIT = 15_000  # for a file that asks for more


class StudentEnvironment:
    def __init__(self) -> None:
        self.set_depth = sys.setrecursionlimit
        self._entropy = random.Random()
        self._patch()
        self._builtins = dict(vars(builtins))
        self._random = dict(vars(random))

    def reset(self, folder: Path) -> None:
        """Undo what an earlier part may have done to the process."""
        vars(builtins).update(self._builtins)
        vars(random).update(self._random)
        self.set_depth(RECURSION_LIMIT)
        if os.getcwd() != str(folder):  # noqa: PTH109 (this runs for every edit that is tried)
            os.chdir(folder)

    def seed(self, number: int) -> None:
        """Chance falls the same way on every run, so a rerun gives the same marks."""
        self._entropy.seed(number)
        self._random["seed"](self._entropy.getrandbits(32))

    def _patch(self) -> None:
        def set_depth(limit: int) -> None:
            self.set_depth(min(max(limit, RECURSION_LIMIT), MAX_RECURSION_LIMIT))

        def seed(generator: random.Random, a: Any = None, version: int = 2) -> None:
            real_seed(generator, self._entropy.random() if a is None else a, version)

        real_seed = random.Random.seed
        for owner, name, replacement in [
            (os, "_exit", sys.exit),
            (os, "system", lambda command: 0),  # to clear the screen, as a rule
            (time, "sleep", lambda seconds: None),
            (sys, "setrecursionlimit", set_depth),
            (os, "urandom", self._entropy.randbytes),
            (random, "_urandom", self._entropy.randbytes),  # behind SystemRandom and secrets
            (random.Random, "seed", seed),
            (random, "seed", seed.__get__(vars(random)["_inst"])),
        ]:
            setattr(owner, name, replacement)

"""What the person who hosts the server may choose."""

import json
import os
from dataclasses import asdict, dataclass

_VARIABLE = "MINESWEEPER_SERVER_OPTIONS"


@dataclass(frozen=True)
class Options:
    database: str | None = None  # None: an SQLite file in the user's data folder
    rate_limit: str = "3000/minute"  # for each address and each kind of costly call
    expire_days: float = 7

    def export(self) -> None:
        """Hand these options to the worker processes, which inherit only the environment."""
        os.environ[_VARIABLE] = json.dumps(asdict(self))

    @classmethod
    def inherited(cls) -> "Options":
        return cls(**json.loads(os.environ[_VARIABLE]))

"""Records game_logic.py as the model answer, if it earns full marks.

Run this after editing it: `python -m scripts.model_answer`. Until then an edited file still
plays, but in a child process and with the checks run on it, as a student's file does.
"""

import json
import sys
from pathlib import Path

from minesweeper.course.checker import check_file
from minesweeper.engine.logic import DIGEST_FILE, digest
from minesweeper.engine.paths import SHIPPED_LOGIC


def record(logic: Path, digest_file: Path) -> bool:
    report = check_file(logic)
    passed = report.total == report.max and not report.notes
    if passed:
        digest_file.write_bytes(f"{json.dumps(digest(logic.read_bytes()))}\n".encode())
    return passed


if __name__ == "__main__" and not record(SHIPPED_LOGIC, DIGEST_FILE):
    sys.exit("game_logic.py does not pass its checks: run pytest to see why")

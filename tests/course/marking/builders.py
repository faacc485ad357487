"""Submissions and class folders for the tests, written as nested dictionaries."""

import io
import re
import zipfile

from minesweeper.engine.contract import FUNCTIONS
from minesweeper.engine.paths import SHIPPED_LOGIC

CORRECT = SHIPPED_LOGIC.read_text(encoding="utf-8")
STUB = "".join(
    f"def {name}(*args):\n    raise NotImplementedError\n" for name in FUNCTIONS.values()
)
NEVER_WINS = re.sub(r"(?s)(def check_win_condition.*?\n).*?\n\n\n", r"\1    pass\n\n\n", CORRECT)
ENDLESS = re.sub(
    r"(?s)(def number_values.*?\n).*?\n\n\n", r"\1    while True:\n        pass\n\n\n", CORRECT
)
WRAPS_ROUND = (
    CORRECT
    + """

def number_values(grid, bomb_positions):
    for index in range(256):
        steps = (-17, -16, -15, -1, 1, 15, 16, 17)
        count = sum(index + step in bomb_positions for step in steps)
        grid[index] = "b" if index in bomb_positions else count
"""
)
NEEDS_A_LIBRARY = CORRECT + "\ndef find_blanks(grid, blank_index):\n    import gridwise\n"


def work(who):
    """A file that says whose it is."""
    return f"# {who}\ndef find_blanks(grid, blank_index):\n    return []\n"


def zipped(files, method=zipfile.ZIP_DEFLATED):
    packed = io.BytesIO()
    with zipfile.ZipFile(packed, "w", method) as archive:
        for name, content in files.items():
            archive.writestr(name, zipped(content) if isinstance(content, dict) else content)
    return packed.getvalue()


def write(folder, files):
    """A dictionary as a file's content is a zip, and a name that ends in / is an empty folder."""
    folder.mkdir(parents=True, exist_ok=True)
    for name, content in files.items():
        path = folder / name
        path.parent.mkdir(parents=True, exist_ok=True)
        if name.endswith("/"):
            path.mkdir()
        elif isinstance(content, str):
            path.write_bytes(content.encode())
        else:
            path.write_bytes(zipped(content) if isinstance(content, dict) else content)
    return folder

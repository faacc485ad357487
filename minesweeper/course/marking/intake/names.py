"""What the name of a file or folder says about it."""

import re
import unicodedata
from collections.abc import Collection

from minesweeper.engine.paths import ARCHIVE

GRADESCOPE_LISTING = "submission_metadata.yml"
CLASSROOM_ROSTER = "classroom_roster.csv"
RESULTS = {"marks.csv", "marks.json"}  # by which a folder of ours is known
_SUFFIX = re.compile(r"(\.(py|txt|zip|rar|7z|tar|gz|tgz|ipynb))+$", re.IGNORECASE)
_STALE = r"old|older|backups?|bak|copy|drafts?|original"
_FRESH = r"new|final|latest|updated|resubmission|resubmitted"
_VERSION = re.compile(
    rf"(?<![^\W_])({_STALE}|{_FRESH}|v|version|attempt|try) ?\d*(?![^\W_])|\(\d+\)", re.IGNORECASE
)
_IMPERSONAL = re.compile(
    r"(my|the|game|logic|mine|sweeper|python|arcade|main|master|src|source|code|files?|work"
    r"|project|assignment|a(?=\d)|homework|hw|coursework|cw|lab|part|task|exercise|submission"
    r"|solution|answers?|handout|starter|archive|folder|desktop|documents|downloads|\d)*"
)
_CLASS = re.compile(r"(submissions|subs|class|cohort|students|uploads|inbox|in|all|batch|late)+\d*")
_CLUTTER = {"__macosx", "__pycache__", "site-packages", "node_modules", "thumbs.db", "desktop.ini"}
_ENVIRONMENT = {"bin", "etc", "include", "lib", "lib64", "pyvenv.cfg", "scripts", "share"}
_PROJECT = re.compile(r"(main|conftest|setup|__\w+__|test_.*)\.py|gui|tests|docs|venv|env")


def printable(name: str) -> str:
    """A name that can be shown and compared: one spelling of each accent, no control codes."""
    composed = unicodedata.normalize("NFC", name)
    return "".join(" " if unicodedata.category(char) == "Cc" else char for char in composed)


def stem(name: str) -> str:
    return _SUFFIX.sub("", name) or name


def without_version(name: str) -> str:
    """The same for `A3`, `A3 (1).zip` and `a3_old`; empty for `backup` and `v2`."""
    return re.sub(r"[\W_]+", "", _VERSION.sub("", stem(name))).casefold()


def is_stale(name: str) -> bool:
    return any(re.fullmatch(_STALE, word) for word in re.findall(r"[a-z]+", name.lower()))


def could_be_a_person(name: str) -> bool:
    """False for what students call their folders and files, such as `A3` and `solution.py`."""
    bare = without_version(name)
    return bare.isdigit() or not _IMPERSONAL.fullmatch(bare)


def is_a_class(name: str) -> bool:
    return bool(_CLASS.fullmatch(without_version(name)))


def is_listing(name: str) -> bool:
    """Whether a system tells in this file whose work the others are."""
    is_receipt = re.search(r"_attempt_[\d-]{19}\.txt$", name)
    return bool(is_receipt) or name in (GRADESCOPE_LISTING, CLASSROOM_ROSTER)


def is_logic_file(name: str) -> bool:
    """True also for `Game_Logic (1).py`, `game_logic-2.py` and `game_logic.py.txt`."""
    return is_python(name) and bool(re.fullmatch(r"gamelogic\d{0,2}", without_version(name)))


def is_python(name: str) -> bool:
    # Notepad adds .txt, and Windows hides that it did.
    return name.lower().endswith((".py", ".py.txt", "game_logic.txt"))


def is_zip(name: str) -> bool:
    return name.lower().endswith(".zip")


def is_other_package(name: str) -> bool:
    """Surely somebody's work, but in a form that the marker does not open."""
    return name.lower().endswith((".rar", ".7z", ".tar", ".gz", ".tgz", ".ipynb"))


def is_clutter(name: str, siblings: Collection[str]) -> bool:
    """Left by a tool: never a student's work, and not worth a mention."""
    in_environment = "pyvenv.cfg" in siblings and name.lower() in _ENVIRONMENT
    is_the_game = name == ARCHIVE or ("__init__.py" in siblings and "engine" in siblings)
    return name.startswith(".") or name.lower() in _CLUTTER or in_environment or is_the_game


def belongs_to_project(name: str) -> bool:
    """Found around `game_logic.py` in a student's project, and so not the name of a student."""
    return bool(_PROJECT.fullmatch(name))

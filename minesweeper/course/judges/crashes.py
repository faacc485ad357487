"""Calls that gave no answer: exceptions, endless loops, and functions that never got defined."""

import difflib
import re
from collections.abc import Callable

from minesweeper.course.judges.base import Finding
from minesweeper.course.results import Diagram, Mistake
from minesweeper.course.runner import CallError, Outline
from minesweeper.engine.contract import FUNCTIONS

SYNTAX = Mistake(
    "syntax-error",
    "A syntax error",
    "Python cannot read this code, so none of it can run.",
    "Check the brackets, quotes, colons and indentation on this line and the one before.",
)
NOT_INSTALLED = Mistake(
    "module-missing",
    "The code needs a module that is not there",
    "The name is misspelt, or is one of the game's own modules, which the checks leave out.",
    "Do the job with the standard library, inside game_logic.py.",
)
MISNAMED = Mistake(
    "function-misnamed",
    "The function cannot be found",
    "The game calls each function by its exact name, at the top level of the file.",
    "Copy the def line from the assignment, and do not indent it.",
)
ENDLESS = Mistake(
    "endless-loop",
    "An endless loop",
    "Nothing brings the loop or the recursion to its end, a list keeps growing, or the work is "
    "many times what the job needs.",
    "Find the value that should end it, and print that value each time round.",
)
MEMORY = Mistake(
    "out-of-memory",
    "Something grows without end",
    "The function used up all the memory, or all the room for files, that it is allowed.",
    "Print the length of your lists as the function runs.",
)
EXITS = Mistake(
    "exits",
    "The function ends the whole program",
    "exit() and its relatives close the game. A function ends by returning.",
    "Remove the call that ends the program.",
)
WAITS = Mistake(
    "waits-for-input",
    "The function waits for someone to answer",
    "Nobody types while it runs: all that it needs comes in through its parameters.",
    "Remove the waiting, and use the parameters.",
)
RUNAWAY = Mistake(
    "runaway-recursion",
    "The recursion does not end",
    "Thousands of calls went by without reaching a base case.",
    "Print the arguments at the start of each call. Is every call closer to the end?",
)
PAST_THE_END = Mistake(
    "index-out-of-range",
    "An index is past the end of a list",
    "The last index is one less than the length, and an empty list has none.",
    "Print the index and the length of the list just before this line.",
)
UNKNOWN_NAME = Mistake(
    "unknown-name",
    "A name is used before it has a value",
    "It may be misspelt, not imported, or set only in another function or branch.",
    "Find the line that should give the name its value, and check that it runs first.",
)
MIXED_TYPES = Mistake(
    "mixed-types",
    "A value is not of the type that the code expects",
    "Python's message above names the type that it met.",
    "Print each value on this line with repr(), just before it runs.",
)
CALL = Mistake(
    "wrong-parameters",
    "The parameters are not those of the assignment",
    "Their names, number and order are fixed, because other code calls this function.",
    "Copy the def line from the assignment.",
)
FILE_PATH = Mistake(
    "file-path",
    "The score file is not opened properly",
    "It is called high_scores.csv and sits beside game_logic.py, on whichever computer that is.",
    "Check the name and the mode that you pass to open(), and leave out any folder.",
)
LEFTOVER = Mistake(
    "placeholder-left",
    "The placeholder is still there",
    "`raise NotImplementedError` marks a function as not written yet.",
    "Delete that line once your own code is in place.",
)
SWALLOWED = Mistake(
    "exception-hidden",
    "An `except` hides an error, and skips the rest of the work",
    "When a line inside `try` raises, Python jumps to `except`, and the rest of `try` is not run.",
    "Take the `try` away for a moment, and read the error that Python then shows.",
)
CRASH = Mistake(
    "exception",
    "The code raises an exception",
    "Python's message above says what it could not do.",
    "Call the function yourself with this input, and print the values that the line uses.",
)

STOPPED = {
    "endless": ("was still running when it had used up its steps", ENDLESS),
    "MemoryError": ("ran out of memory", MEMORY),
    "disk": ("filled its folder with files", MEMORY),
    "died": ("ended Python without giving an answer", EXITS),
    "SystemExit": ("called exit()", EXITS),
    "AskedForInput": ("called input()", WAITS),
    "RecursionError": ("went thousands of calls deep (RecursionError)", RUNAWAY),
}
RAISED = {
    "IndexError": PAST_THE_END,
    "NameError": UNKNOWN_NAME,
    "UnboundLocalError": UNKNOWN_NAME,
    "TypeError": MIXED_TYPES,
    "AttributeError": MIXED_TYPES,
    "ModuleNotFoundError": NOT_INSTALLED,
    "ImportError": NOT_INSTALLED,
    "FileNotFoundError": FILE_PATH,
    "PermissionError": FILE_PATH,
    "UnsupportedOperation": FILE_PATH,
    "NotImplementedError": LEFTOVER,
    "syntax": SYNTAX,
}


# Messages that show an exception not to mean what its name suggests.
OTHER_CAUSE = re.compile(
    r"empty (sequence|list|deque)|^module |cannot import name|argument|not callable"
)


def _mistake(error: CallError) -> Mistake:
    if error.kind in STOPPED:
        return STOPPED[error.kind][1]
    if (
        error.kind.endswith(("FoundError", "PermissionError"))
        and error.file_problem
        and "score" not in error.message.lower()
    ):
        return CRASH
    if error.kind != "syntax" and OTHER_CAUSE.search(error.message):
        return CRASH
    return RAISED.get(error.kind, CRASH)


def what_it_did(error: CallError) -> str:
    """The end of a sentence that begins "it" or "line 3"."""
    if error.kind in STOPPED:
        return STOPPED[error.kind][0]
    if error.kind == "syntax":
        return f"has a syntax error: {error.message}"
    return f"raised {error.kind}: {error.message}" if error.message else f"raised {error.kind}"


def crash(
    situation: str, error: CallError, sketch: Callable[[], Diagram | None], cause: CallError | None
) -> Finding:
    """`cause` is the top-level statement that should have defined a name that it lacks."""
    if cause and error.message:
        return _undefined(error.message.split("'")[1], cause)
    mistake = _mistake(error)
    if error.kind == "TypeError" and error.line is None:  # raised before the body began
        mistake = CALL
    return Finding(f"{situation}, it {what_it_did(error)}.", mistake, sketch, error.line)


def why_missing(function: str, outline: Outline, cause: CallError | None) -> Finding | None:
    """Why the file has no such function. None means that it was never begun."""
    if cause:
        return _undefined(function, cause)
    others = set(FUNCTIONS.values()) - {function}
    names = {name.lower(): name for name in outline.all_defs if name not in others}
    for close in difflib.get_close_matches(function, names, n=1, cutoff=0.8):
        name = names[close]
        found = "It is inside another block" if name == function else f"There is a {name}"
        happened = f"The file has no top-level function {function}. {found}."
        return Finding(happened, MISNAMED, line=outline.all_defs[name])
    return None


def _undefined(name: str, problem: CallError) -> Finding:
    happened = f"{name} could not be defined: line {problem.line} {what_it_did(problem)}."
    return Finding(happened, _mistake(problem), line=problem.line)

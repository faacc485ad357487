"""What Parts 5 and 6 have in common: how they name the score file."""

from collections.abc import Iterator

from minesweeper.course.judges.base import Finding, Judge
from minesweeper.course.results import Mistake
from minesweeper.course.runner import CallResult
from minesweeper.engine.contract import SCORES_FILE

FULL_PATH = Mistake(
    "full-path",
    "The score file is named by a full path",
    "That folder is on one computer only, so the game would fail on any other.",
    f"Leave out the folder: {SCORES_FILE} sits beside game_logic.py.",
)


class ScoreFileJudge(Judge):
    def judge_together(self, check: str, outcomes: list[CallResult]) -> Iterator[Finding]:
        if path := next((outcome.full_path for outcome in outcomes if outcome.full_path), ""):
            yield Finding(f"It opens {path}.", FULL_PATH, cost=1)

    def notes(self, outcomes: list[CallResult]) -> Iterator[str]:
        if any(outcome.full_path for outcome in outcomes):
            yield f"Its full path to the score file was read as plain {SCORES_FILE}."
        if name := next((outcome.other_case for outcome in outcomes if outcome.other_case), ""):
            yield (
                f"{name} was read as {SCORES_FILE}. That works on Windows and macOS, "
                "but on Linux they are two files, so write it in small letters."
            )

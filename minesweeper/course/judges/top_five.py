"""Part 6: get_top_five_scores."""

import re
from collections.abc import Iterator
from typing import Any, ClassVar, NamedTuple

from minesweeper.course.cases import Case
from minesweeper.course.judges.base import NO_RETURN, PRINTED, Check, Finding, quoted, unusable
from minesweeper.course.judges.writing import ScoreFileJudge, fields_of, lines_of
from minesweeper.course.results import Mistake
from minesweeper.course.runner import CallResult, show
from minesweeper.engine.runner.worker import items_of
from minesweeper.engine.wording import counted

FORM = re.compile(r"(.*) - WIN - (0|[1-9]\d*) seconds \| (.*)")

FORMAT = Mistake(
    "score-format",
    "The strings are not in the required form",
    "Every space and sign counts, and a string has no newline at its end.",
    "Compare your first string with the expected one, character by character.",
)
LOSSES = Mistake(
    "losses-listed",
    "Losses are listed as wins",
    'Only a line that ends in the text "True" is a win. All that is read from a file is text.',
    "Print the last field of a lost game with repr(), and see how your code tests it.",
)
NO_WINS = Mistake(
    "wins-not-recognised",
    "No win is returned",
    "The file holds wins, yet the list comes back empty.",
    "Print each line's last field with repr(), and your list after each step.",
)
TEXT_ORDER = Mistake(
    "sorted-as-text",
    "Seconds are sorted as text",
    "Text is compared one character at a time, so '100' comes before '9'.",
    "Check the type of the value that you sort by.",
)
ORDER = Mistake(
    "wrong-order",
    "The wins are not in order of speed",
    "The win with the fewest seconds comes first.",
    "Check which field you sort by, in which direction, and that you keep the sorted result.",
)
HOW_MANY = Mistake(
    "not-five",
    "The wrong number of wins is returned",
    "The list holds five wins, or all of them when there are fewer.",
    "Check where you cut the list short, and what has been left out by then.",
)
FIRST_LINE = Mistake(
    "first-line-skipped",
    "The first line is skipped",
    "The file has no header: its first line is a game like any other.",
    "See what your code does with the first line that it reads.",
)
MERGED = Mistake(
    "equal-scores-merged",
    "Wins that share a time or a name are merged",
    "A set keeps one of each value, and a dictionary one of each key, but every win counts.",
    "See what happens to the second of two wins with the same time or the same name.",
)
WRONG_WINS = Mistake(
    "wrong-wins",
    "These are not the five fastest wins",
    "The whole file has to be read, on every call, before the fastest can be chosen.",
    "Print your list after each step, and see where the missing win drops out.",
)
NOT_FROM_FILE = Mistake(
    "not-the-files-wins",
    "These are not the file's wins",
    "The strings have the right form, but no line of the file has such a name and time.",
    "Follow one line of the file through your code, to the string that is made from it.",
)
FILE_CHANGED = Mistake(
    "scores-changed",
    "Reading the scores changes the file",
    "The file is the record of every game, and Part 6 only reads it.",
    "Check the mode that you open the file in, and remove any writing.",
)


class ScoreRow(NamedTuple):
    name: str
    date: str
    seconds: str
    result: str


class TopFiveJudge(ScoreFileJudge):
    checks: ClassVar = {
        "order": Check("returns the five fastest wins, fastest first", 3),
        "digits": Check("ranks 9 seconds before 100", 2),
        "losses": Check("leaves out lost games", 2),
        "few": Check("copes with fewer than five wins", 1),
        "ties": Check("keeps wins that share a time or a name", 2),
    }

    def describe(self, case: Case) -> str:
        lines = lines_of(case.given["file"])
        if not 0 < len(lines) <= 8:
            return f"With {counted(len(lines), 'line')} in the file"
        return f"With this in the file:\n{quoted(lines)}\n"

    def takes_no_work(self, case: Case) -> bool:
        return not case.expected

    def answer(self, case: Case, outcome: CallResult) -> list[str]:
        return _unranked(outcome.value["items"])

    def judge(self, case: Case, outcome: CallResult) -> Iterator[Finding]:
        situation = self.describe(case)
        items = items_of(outcome.value)
        printed = [line for line in outcome.printed.splitlines() if " seconds" in line]
        if outcome.value is None and (printed or not case.expected):
            yield Finding(
                f"{situation}, it returned None instead of a list.",
                PRINTED if printed else NO_RETURN,
                cost=3,
                symptom=NO_RETURN,
            )
            items = printed
        elif items is None or outcome.value["kind"] in ("set", "frozenset"):
            yield unusable(situation, outcome, "a list of strings", answer=case.expected)
            return
        elif outcome.value["kind"] not in ("list", "tuple"):
            yield unusable(situation, outcome, "a list", cost=2)
        rows = [ScoreRow(*fields_of(line)) for line in lines_of(case.given["file"])]
        if [tuple(fields_of(line)) for line in lines_of(outcome.file)] != rows:
            yield Finding(f"{situation}, it changed the file.", FILE_CHANGED, cost=3)
        lines = _unranked(items)
        if lines == case.expected:
            return
        happened = (
            f"{situation}, it should return:\n{quoted([repr(line) for line in case.expected])}\n"
            f"but it returned:\n{quoted([show(item) for item in items])}"
        )
        meant = _identify(lines, rows)
        if lines and not any(meant) and all(FORM.fullmatch(str(line)) for line in lines):
            yield Finding(happened, NOT_FROM_FILE)
            return
        if not all(row and _is_exact(line, row) for line, row in zip(lines, meant, strict=True)):
            yield Finding(happened, FORMAT, cost=3)
        expected = [row for row in _identify(case.expected, rows) if row]
        chosen = [row for row in meant if row]
        if len(chosen) > len(expected) and all(row.result == "True" for row in chosen):
            yield Finding(happened, HOW_MANY, cost=3)
            chosen = chosen[: len(expected)]
        # Any order among ties is accepted, so it is the times that have to agree.
        if _times(chosen) != _times(expected) or any(row.result != "True" for row in chosen):
            yield (
                _diagnose(happened, case, rows, chosen, expected)
                if all(meant)
                else Finding(happened, FORMAT)
            )


def _unranked(items: list[Any]) -> list[Any]:
    """Without "1: ", "2: " and so on, if every string has its own."""
    ranks = [f"{rank}: " for rank in range(1, len(items) + 1)]
    pairs = list(zip(ranks, items, strict=True))
    if all(isinstance(item, str) and item.startswith(rank) for rank, item in pairs):
        return [item.removeprefix(rank) for rank, item in pairs]
    return items


def _is_exact(line: Any, row: ScoreRow) -> bool:
    match = FORM.fullmatch(line) if isinstance(line, str) else None
    return match is not None and match.groups() == (row.name, row.seconds, row.date)


def _identify(lines: list[Any], rows: list[ScoreRow]) -> list[ScoreRow | None]:
    """The row that each line stands for, however it is formatted. No row is used twice."""
    left = list(rows)
    meant: list[ScoreRow | None] = []
    for line in lines[: len(rows) + 1]:
        text = line if isinstance(line, str) else show(line)
        numbers = re.findall(r"\d+", re.sub(r"\d+[-/]\d+[-/]\d+|^\d[:.)]", "", text))
        likely = [row for row in left if row.seconds in numbers and row.name in text]
        row = max(likely, key=lambda row: (_is_exact(line, row), row.result), default=None)
        meant.append(row)
        if row:
            left.remove(row)
    return meant + [None] * (len(lines) - len(meant))


def _times(rows: list[ScoreRow]) -> list[str]:
    return [row.seconds for row in rows]


def _diagnose(
    happened: str,
    case: Case,
    rows: list[ScoreRow],
    chosen: list[ScoreRow],
    expected: list[ScoreRow],
) -> Finding:
    times = _times(chosen)
    if any(row.result != "True" for row in chosen):
        return Finding(happened, LOSSES)
    if times != sorted(times, key=int):
        wins = _times([row for row in rows if row.result == "True"])
        rivals = (wins, sorted(wins, key=int, reverse=True))  # not sorted, and slowest first
        if times == sorted(wins)[: len(times)] and all(times != r[: len(times)] for r in rivals):
            return Finding(happened, TEXT_ORDER)
        beside_the_point = case.check in ("losses", "few") and set(chosen) == set(expected)
        return Finding(happened, ORDER, cost=int(beside_the_point), vague=True)
    fields = (_times(chosen), [row.name for row in chosen], chosen)
    if case.check == "ties" and chosen and any(len(set(each)) == len(each) for each in fields):
        return Finding(happened, MERGED, vague=True)
    if rows[0] in expected and rows[0] not in chosen and set(expected) <= {rows[0], *chosen}:
        # To lose the fastest win, or the last of the five, may as well be a wrong slice.
        at_an_end = rows[0] == expected[0] or (rows[0] == expected[-1] and len(chosen) < 5)
        return Finding(
            happened,
            WRONG_WINS if at_an_end else FIRST_LINE,
            cost=3,
            symptom=FIRST_LINE,
            vague=at_an_end,
        )
    if not chosen:
        return Finding(happened, NO_WINS)
    return Finding(happened, HOW_MANY if len(chosen) < len(expected) else WRONG_WINS, vague=True)

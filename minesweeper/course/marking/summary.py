"""A marked class: what can be said about it as a whole, and its marks as data."""

import json
import math
import re
import statistics
from bisect import bisect_right
from collections import Counter, defaultdict
from collections.abc import Sequence
from dataclasses import dataclass
from functools import cached_property
from itertools import count

from minesweeper.course.marking.marker import Marked, is_started
from minesweeper.course.marking.similarity import SimilarGroup, SimilarPair, similar_groups
from minesweeper.course.results import Failure, Mistake, PartResult, Report, State
from minesweeper.course.text import spelt
from minesweeper.engine.contract import PARTS
from minesweeper.engine.spreadsheet import as_csv, inert

VERSION = 1  # of marks.json
MAX_BANDS = 13
MAX_NAME_BYTES = 120
UNEXPLAINED = Mistake("unexplained", "No cause is recorded", "", "")


@dataclass(frozen=True)
class CommonMistake:
    mistake: Mistake
    parts: set[int]
    names: list[str]  # each once, in however many parts they made it


@dataclass(frozen=True)
class MistakeGroup:
    """Those with one mistake in one part. A single row of adjustments settles the `covered`."""

    part: int
    mistake: Mistake
    covered: list[tuple[Marked, PartResult]]
    others: list[tuple[Marked, PartResult]]  # it is the first of their several faults

    @property
    def parts(self) -> list[PartResult]:
        return [part for _, part in self.covered + self.others]

    @property
    def doubts(self) -> list[str]:
        """Why a human should look at these marks, if there is a reason."""
        reasons = {
            "zero": any(not part.score for part in self.parts),
            "capped": any(part.capped for part in self.parts),
            "near miss": any(part.near_miss for part in self.parts),
        }
        return [reason for reason, holds in reasons.items() if holds]


@dataclass(frozen=True)
class Summary:
    results: Sequence[Marked]  # at least one
    skipped: Sequence[str] = ()
    warnings: Sequence[str] = ()
    similar: Sequence[SimilarPair] = ()
    changes: Sequence[str] = ()  # since the run before: whose marks, and why
    layout: str = ""  # how the download was read, as a sentence
    reached: Sequence[str] = ()  # by each row of adjustments that is for a mistake

    @property
    def with_marks(self) -> list[Marked]:
        """Those who get a grade, even if it is 0."""
        return [each for each in self.results if each.has_mark]

    @cached_property
    def marked(self) -> list[Marked]:
        """Those in the figures: work that was started, and whoever was given marks by hand."""
        return [each for each in self.with_marks if each.report.total or not each.is_wrong_upload]

    @property
    def held(self) -> list[Marked]:
        return [each for each in self.results if each.report.held]

    @property
    def wrong_uploads(self) -> list[Marked]:
        return [each for each in self.results if each.is_wrong_upload]

    @property
    def zeros(self) -> list[Marked]:
        """Work that earned nothing. A change to the total, as for lateness, settles no part."""
        return [
            each
            for each in self.marked
            if is_started(each.report)
            and not any(got.score or each.report.adjustment(got.part) for got in each.report.parts)
        ]

    @property
    def undecided(self) -> list[MistakeGroup]:
        """The faulty parts that the instructor has not adjusted: doubtful, then large, first."""
        groups: dict[tuple[int, str], MistakeGroup] = {}
        for result in self.results:
            for part in result.report.parts:
                is_faulty = part.state in (State.WRONG, State.PARTLY_RIGHT)
                if is_faulty and part.max and not result.report.adjustment(part.part):
                    mistake = part.failures[0].mistake if part.failures else UNEXPLAINED
                    first = MistakeGroup(part.part, mistake, [], [])
                    group = groups.setdefault((part.part, mistake.key), first)
                    (group.covered if part.only_mistake else group.others).append((result, part))
        found = groups.values()
        return sorted(found, key=lambda group: (not group.doubts, -len(group.parts), group.part))

    @property
    def irregular(self) -> list[Marked]:
        return [result for result in self.results if result.status != "marked"]

    @property
    def max(self) -> float:
        return self.results[0].report.max

    @property
    def mean(self) -> float:
        return statistics.fmean(result.report.total for result in self.marked)

    @property
    def median(self) -> float:
        return statistics.median(result.report.total for result in self.marked)

    @property
    def bands(self) -> dict[float, int]:
        """How many totals lie from each mark up to the next. Full marks are a band of their own."""
        widths = (digit * 10**power for power in count() for digit in (1, 2, 5))
        width = next(width for width in widths if width * MAX_BANDS >= self.max)
        lows = [*range(0, math.ceil(self.max), width), self.max]
        counts = Counter(bisect_right(lows, result.report.total) - 1 for result in self.marked)
        return {low: counts[band] for band, low in enumerate(lows)}

    @property
    def by_part(self) -> list[tuple[PartResult, ...]]:
        return list(zip(*(result.report.parts for result in self.marked), strict=True))

    @property
    def mistakes(self) -> list[CommonMistake]:
        """The commonest first."""
        tally: dict[str, CommonMistake] = {}
        for result in self.marked:
            for part in result.report.parts:
                for failure in part.failures:
                    first = CommonMistake(failure.mistake, set(), [])
                    common = tally.setdefault(failure.mistake.key, first)
                    common.parts.add(part.part)
                    if result.name not in common.names[-1:]:
                        common.names.append(result.name)
        return sorted(tally.values(), key=lambda common: (-len(common.names), min(common.parts)))

    @property
    def identical(self) -> list[list[str]]:
        """Groups who handed in the very same bytes, other than the untouched starter file."""
        groups = defaultdict(list)
        for result in self.results:
            if result.counted and is_started(result.report):
                groups[result.fingerprint].append(result)
        return [  # the members of a team share one file
            [result.name for result in group]
            for group in groups.values()
            if len({result.location for result in group}) > 1
        ]

    @cached_property
    def groups(self) -> list[SimilarGroup]:
        return similar_groups(self.similar)

    @cached_property
    def pages(self) -> dict[str, str]:
        """Each student's page, under a name that every file system takes and keeps distinct."""
        uses: Counter[str] = Counter()
        pages = {}
        for result in self.results:
            slug = re.sub(r"\W+", "-", result.name).strip("-") or "student"
            slug = slug.encode()[:MAX_NAME_BYTES].decode(errors="ignore")
            uses[slug.casefold()] += 1
            repeat = uses[slug.casefold()]
            is_device = re.fullmatch(r"con|prn|aux|nul|(com|lpt)\d", slug.lower())  # on Windows
            suffix = f"~{repeat}" if repeat > 1 or is_device else ""
            pages[result.name] = f"feedback/{slug}{suffix}.html"
        return pages


def marks_json(summary: Summary) -> bytes:
    document = {
        "version": VERSION,
        "submissions": [_submission(each, summary.pages[each.name]) for each in summary.results],
        "identical": summary.identical,
        "similar": [{"names": pair.names, "score": pair.score} for pair in summary.similar],
        "skipped": summary.skipped,
    }
    return f"{json.dumps(document, indent=2)}\n".encode()


def marks_csv(summary: Summary) -> bytes:
    header = ["name", "id", *(f"part {part}" for part in PARTS), "total", "max"]
    header += ["status", "late", "notes", "late by", "adjustments"]
    return as_csv([header, *map(_row, summary.results)])


def _submission(marked: Marked, page: str) -> dict[str, object]:
    label = marked.submission.label
    return {
        "name": marked.name,
        "total": marked.report.mark,
        "max": marked.report.max,
        "status": marked.standing,
        "remark": marked.remark,
        "id": label.id if label else None,
        "late": bool(label and label.late),
        "file": marked.location or None,
        "uncounted": [
            {"file": version.entry.location, "total": total}
            for version, total in marked.uncounted.items()
        ],
        "feedback": page,
        "adjustments": list(map(vars, marked.report.adjustments)),
        "parts": [_part(part, marked.report) for part in marked.report.parts],
    }


def _part(part: PartResult, report: Report) -> dict[str, object]:
    faults = (f"{_fault(failure)}. {failure.happened}" for failure in part.failures)
    return {
        "part": part.part,
        "score": report.mark_of(part),
        "max": part.max,
        "state": part.state.value,
        "notes": [*faults, *part.notes, *report.notes],
        "lines": part.lines,
        "near_miss": list(map(vars, part.near_miss)),
    }


def _fault(failure: Failure) -> str:
    return failure.mistake.title + (f" (line {failure.line})" if failure.line else "")


def _row(marked: Marked) -> list[object]:
    report, label = marked.report, marked.submission.label
    scores = [*map(report.mark_of, report.parts), report.mark, report.max]
    notes = list(dict.fromkeys(filter(None, (marked.remark, *report.notes))))
    if marked.is_wrong_upload:
        notes.append("No part is started: likely a wrong upload.")
    elif marked.counted:
        for part in report.parts:
            faults = list(map(_fault, part.failures))
            if part.state is State.NOT_STARTED:
                faults.append("Not started")
            if part.capped:
                faults.append("Capped by the recursion rule")
            if not faults and part.state is not State.CORRECT:  # held, or from release 1.0
                faults = [note.rstrip(".") for note in part.notes]
            notes += [f"Part {part.part}: {fault}." for fault in faults]
            notes += [f"Part {part.part} near miss, {edit}." for edit in part.near_miss]
    return [
        inert(marked.name),
        label.id if label else "",
        *(spelt(score, held="") for score in scores),
        marked.standing,
        "late" if label and label.late else "",
        inert(" ".join(notes)),
        inert(label.late_by) if label else "",
        inert("; ".join(map(str, report.adjustments))),
    ]

"""A marked class, and what can be said about it as a whole."""

import math
import re
import statistics
from bisect import bisect_right
from collections import Counter, defaultdict
from collections.abc import Sequence
from dataclasses import dataclass
from functools import cached_property
from itertools import count

from minesweeper.course.marking.marker import Marked, MarkingStatus, is_started
from minesweeper.course.marking.similarity import SimilarGroup, SimilarPair, similar_groups
from minesweeper.course.results import Mistake, PartResult, State
from minesweeper.engine.contract import FUNCTIONS

FEEDBACK = "feedback"
MAX_BANDS = 13
MAX_NAME_BYTES = 120
UNEXPLAINED = Mistake("unexplained", "No cause is recorded", "", "")


@dataclass(frozen=True)
class Band:
    """The totals from `low` up to the next band's. Full marks have a band of their own."""

    low: float
    count: int


@dataclass(frozen=True)
class PartFigures:
    part: int
    function: str
    mean: float
    max: float
    states: Counter[State]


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

    @cached_property
    def marked(self) -> list[Marked]:
        """Those in the figures: work that was started, and whoever was given marks by hand."""
        return [
            each
            for each in self.results
            if each.has_mark and (each.report.total or not _is_wrong_upload(each))
        ]

    @property
    def held(self) -> list[Marked]:
        return [each for each in self.results if each.report.held]

    @property
    def wrong_uploads(self) -> list[Marked]:
        """Files with no part started, such as the untouched starter or an empty file."""
        return list(filter(_is_wrong_upload, self.results))

    @property
    def zeros(self) -> list[Marked]:
        """Work that earned nothing. A change to the total, as for lateness, settles no part."""
        return [
            each
            for each in self.marked
            if is_started(each.report)
            and not any(it.score or each.report.adjustment(it.part) for it in each.report.parts)
        ]

    @property
    def undecided(self) -> list[MistakeGroup]:
        """The faulty parts that the instructor has not adjusted, the largest group first."""
        groups: dict[tuple[int, str], MistakeGroup] = {}
        for result in self.results:
            for part in result.report.parts:
                is_faulty = part.state in (State.WRONG, State.PARTLY_RIGHT)
                if is_faulty and part.max and not result.report.adjustment(part.part):
                    mistake = part.failures[0].mistake if part.failures else UNEXPLAINED
                    first = MistakeGroup(part.part, mistake, [], [])
                    group = groups.setdefault((part.part, mistake.key), first)
                    (group.covered if part.only_mistake else group.others).append((result, part))
        return sorted(groups.values(), key=lambda group: (-len(group.parts), group.part))

    @property
    def late(self) -> list[Marked]:
        return [each for each in self.results if (label := each.submission.label) and label.late]

    @property
    def irregular(self) -> list[Marked]:
        return [result for result in self.results if result.status is not MarkingStatus.MARKED]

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
    def bands(self) -> list[Band]:
        widths = (digit * 10**power for power in count() for digit in (1, 2, 5))
        width = next(width for width in widths if width * MAX_BANDS >= self.max)
        lows = [*range(0, math.ceil(self.max), width), self.max]
        counts = Counter(bisect_right(lows, result.report.total) - 1 for result in self.marked)
        return [Band(low, counts[band]) for band, low in enumerate(lows)]

    @property
    def parts(self) -> list[PartFigures]:
        by_part = zip(*(result.report.parts for result in self.marked), strict=True)
        return [
            PartFigures(
                part,
                FUNCTIONS[part],
                statistics.fmean(result.score for result in results),
                results[0].max,
                Counter(result.state for result in results),
            )
            for part, results in enumerate(by_part, start=1)
        ]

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
                groups[result.counted.entry.fingerprint].append(result)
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
            pages[result.name] = f"{FEEDBACK}/{slug}{suffix}.html"
        return pages


def _is_wrong_upload(result: Marked) -> bool:
    return bool(result.counted) and not is_started(result.report)

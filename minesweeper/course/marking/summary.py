"""A marked class, and what can be said about it as a whole."""

import re
import statistics
from collections import Counter, defaultdict
from collections.abc import Sequence
from dataclasses import dataclass
from functools import cached_property

from minesweeper.course.marking.marker import Marked, MarkingStatus, is_started
from minesweeper.course.marking.similarity import SimilarPair
from minesweeper.course.results import Mistake, State
from minesweeper.engine.contract import FUNCTIONS

FEEDBACK = "feedback"
BANDS = 12
MAX_NAME_BYTES = 120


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
    part: int
    mistake: Mistake
    names: list[str]


@dataclass(frozen=True)
class Summary:
    results: Sequence[Marked]  # at least one
    skipped: Sequence[str] = ()
    warnings: Sequence[str] = ()
    similar: Sequence[SimilarPair] = ()
    changes: Sequence[str] = ()  # since the run before: whose marks, and why

    @cached_property
    def marked(self) -> list[Marked]:
        """Those with a mark. The figures leave out missing and unreadable submissions."""
        return [result for result in self.results if result.has_mark]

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
        counts = Counter(int(round(r.report.total * BANDS / self.max, 9)) for r in self.marked)
        return [Band(round(band * self.max / BANDS, 1), counts[band]) for band in range(BANDS + 1)]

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
        tally: dict[tuple[int, str], CommonMistake] = {}
        for result in self.marked:
            for part in result.report.parts:
                for failure in part.failures:
                    first = CommonMistake(part.part, failure.mistake, [])
                    common = tally.setdefault((part.part, failure.mistake.key), first)
                    common.names.append(result.name)
        return sorted(tally.values(), key=lambda common: (-len(common.names), common.part))

    @property
    def identical(self) -> list[list[str]]:
        """Groups who handed in the very same bytes, other than the untouched starter file."""
        groups = defaultdict(list)
        for result in self.results:
            if result.counted and is_started(result.report):
                groups[result.counted.entry.fingerprint].append(result.name)
        return [names for names in groups.values() if len(names) > 1]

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

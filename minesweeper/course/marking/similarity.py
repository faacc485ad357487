"""Pairs of submissions that are more alike than honest answers are. See docs/copied-work.md.

A file is reduced to phrases: runs of a few tokens, without what a disguise changes. The evidence
against a pair is the phrases that they share, each weighed by how few others wrote it.
"""

import builtins
import keyword
import re
from bisect import bisect_left
from collections import Counter, defaultdict
from collections.abc import Iterator, Mapping, Sequence
from dataclasses import dataclass, field
from functools import cache, lru_cache
from itertools import chain
from pathlib import Path
from zlib import crc32

from minesweeper.course.handout import shipped_code
from minesweeper.engine.paths import SHIPPED_LOGIC

REFERENCE, SHIPPED, HANDOUT = "reference", "published solution", "handout"
USUAL_ANSWERS = Path(__file__).with_name("usual_answers.txt")

MAX_CHARACTERS = 100_000  # of each file
PHRASE = 8  # tokens
ENOUGH = 50  # the weight of shared phrases that is worth a look
USUAL_WEIGHT = 0.1  # of a phrase that the sheet leads everybody to
PUBLISHED_WEIGHT = 0.7  # the least for a phrase of a model answer, however many wrote it
SAME_FILE, SAME_FILE_PHRASES = 0.9, 100  # so alike, and so long, that rarity does not matter
SAME_FAMILY = 0.7  # files so alike count as one writer, or a ring would make its own code common
MAX_WRITERS = 10  # a phrase with more is no evidence between students
MAX_PARTNERS = 3  # a file that matches more is paired with the closest alone

_TOKEN = re.compile(
    r"""\s*+(?:
      \#.* | [(),:;\]}\\]+
    | [rRuUfF]?(?:"{3}[\s\S]*?"{3} | '{3}[\s\S]*?'{3})
    | (?:from[ ]+[\w.]+[ ]+)?import[ ].* | raise[ ]+NotImplementedError.* | pass\b
    | (?P<def>def\s+\w+\s*\((?:[^()]|\([^()]*\)){0,999}+\)(?:\s*->[^:\n]*)?
        (?::\s*(?:"[^"\n]+"|'[^'\n]+'))?)
    | (?P<string>[rRbBuUfF]{0,2}(?:"(?:\\.|[^"\\\n])*+"? | '(?:\\.|[^'\\\n])*+'?))
    | (?P<table>[-(\s]{0,40}+\d+(?:[\s()]*+,[-\s()]*+\d+){3,})
    | (?P<word>\.?[^\W\d]\w*+(?:[ ]*\()?)
    | (?P<other>\d+ | [-+*/%<>=!|&]=? | \S)
    | \Z)""",
    re.VERBOSE,
)
_ANNOTATION = re.compile(r"(?m)^([ \t]*+(?!else|try|finally|except)\w++)(:[\w\[\], .|]++)(?==)")


@dataclass(eq=False)
class CodeFile:
    name: str
    text: str
    title: str = ""  # which file of the handout
    phrases: set[int] = field(init=False)

    def __post_init__(self) -> None:
        self.text = re.sub(r"\r\n?", "\n", self.text[:MAX_CHARACTERS]).lstrip("\ufeff")
        self.phrases = set(chain(*(_phrases(tokens) for tokens, _ in _functions(self.text))))


@dataclass(frozen=True)
class ListedLine:
    number: int
    text: str
    matched: bool


@dataclass(frozen=True)
class SimilarPair:
    names: tuple[str, str]  # a student first
    score: float  # 0 to 1: how much of the shorter file is also in the other
    page: str  # that shows them side by side, from the results' folder
    files: tuple[CodeFile, ...] = field(default=(), repr=False, compare=False)

    def passages(self) -> Iterator[tuple[list[ListedLine], list[ListedLine]]]:
        """Each of the student's functions that has a match, beside the one that it matches best."""
        ours, theirs = (list(_listed_functions(file.text)) for file in self.files)
        for phrases, lines in ours:
            others, other_lines = max(theirs, key=lambda other: len(phrases.keys() & other[0]))
            if shared := phrases.keys() & others:
                yield _marked(lines, phrases, shared), _marked(other_lines, others, shared)


def similar_pairs(
    class_: Mapping[str, str], earlier: Mapping[str, str], reference: str
) -> list[SimilarPair]:
    """The pairs worth a look, most alike first. Each mapping is from a name to a file's text."""
    students = [CodeFile(*each) for each in sorted(class_.items())]
    former = [CodeFile(*each) for each in sorted(earlier.items())]
    answers = [CodeFile(REFERENCE, reference)]
    answers.append(CodeFile(SHIPPED, SHIPPED_LOGIC.read_text(encoding="utf-8")))
    weights = _weights([*former, *students])

    found: list[tuple[CodeFile, CodeFile]] = []
    classmates = _Classmates(weights)
    for file in former:
        classmates.add(file, file.phrases)
    for file in students:
        sources = list(_published_sources(file.phrases, answers, weights))
        # What came from a published source is no evidence that two students worked together.
        own = file.phrases.difference(*(source.phrases for source in sources))
        found += [(file, other) for other in (*sources, *classmates.matching(own))]
        classmates.add(file, own)

    scored = [(round(_share(*files), 2), files) for files in found]
    scored.sort(key=lambda each: -each[0])
    return [
        SimilarPair((files[0].name, files[1].name), score, f"similar/{number}.html", files)
        for number, (score, files) in enumerate(scored, start=1)
    ]


def _share(one: CodeFile, other: CodeFile) -> float:
    return len(one.phrases & other.phrases) / min(len(one.phrases), len(other.phrases))


def _likeness(one: set[int], other: set[int]) -> float:
    return len(one & other) / max(len(one), len(other), 1)


def _same_file(one: set[int], other: set[int]) -> bool:
    return len(one) >= SAME_FILE_PHRASES and _likeness(one, other) >= SAME_FILE


def _weights(files: Sequence[CodeFile]) -> dict[int, float]:
    """For each phrase that is evidence: 1 if two families at most wrote it, and less for more."""
    writers: Counter[int] = Counter()
    families: dict[tuple[int, ...], tuple[set[int], set[int]]] = {}  # its first file, and all
    for file in files:
        keys = _sketch(file.phrases)
        near = (families[key] for key in keys if key in families)
        family = next(
            (each for each in near if _likeness(file.phrases, each[0]) >= SAME_FAMILY),
            (file.phrases, set[int]()),
        )
        writers.update(file.phrases - family[1])
        family[1].update(file.phrases)
        families.update(dict.fromkeys(keys, family))
    usual = _usual_phrases()
    return {
        phrase: USUAL_WEIGHT if phrase in usual else min(1, 2 / count) ** 0.5
        for phrase, count in writers.items()
        if count <= MAX_WRITERS
    }


def _sketch(phrases: set[int]) -> list[tuple[int, ...]]:
    """Sixteen samples. Files that are nearly the same almost surely have one in common."""
    ordered = sorted(phrases)
    starts = (bisect_left(ordered, band << 60) for band in range(-8, 8))
    return [tuple(ordered[start : start + 4]) for start in starts]


def _published_sources(
    phrases: set[int], answers: list[CodeFile], weights: dict[int, float]
) -> Iterator[CodeFile]:
    """The model answers and the file of the handout that these phrases were taken from."""
    usual = _usual_phrases()
    for answer in sorted(answers, key=lambda each: -len(phrases & each.phrases)):
        shared = phrases & answer.phrases
        weight = sum(max(weights.get(each, 0), PUBLISHED_WEIGHT) for each in shared - usual)
        if weight >= ENOUGH or _same_file(phrases, answer.phrases):
            yield answer
            phrases = phrases - shared
    holders = _handout_phrases()
    counts = Counter(chain(*(holders[each] for each in holders.keys() & phrases)))
    yield from (file for file, count in counts.most_common(1) if count >= ENOUGH * PUBLISHED_WEIGHT)


class _Classmates:
    """The files so far, indexed so that finding a match takes no longer in a larger class."""

    def __init__(self, weights: dict[int, float]) -> None:
        self._weights = weights
        self._own: dict[CodeFile, set[int]] = {}
        self._holders: defaultdict[object, list[CodeFile]] = defaultdict(list)

    def _keys(self, phrases: set[int]) -> list[object]:
        return [*_sketch(phrases), *sorted(self._weights.keys() & phrases)]

    def add(self, file: CodeFile, phrases: set[int]) -> None:
        self._own[file] = phrases
        for key in self._keys(phrases):
            if len(holders := self._holders[key]) < MAX_WRITERS:
                holders.append(file)

    def matching(self, phrases: set[int]) -> list[CodeFile]:
        counts = Counter(chain(*(self._holders[key] for key in self._keys(phrases))))
        rare = self._weights.keys() & phrases
        matches = [
            file
            for file, _ in counts.most_common(MAX_WRITERS)
            if sum(map(self._weights.__getitem__, rare & self._own[file])) >= ENOUGH
            or _same_file(phrases, self._own[file])
        ]
        return matches if len(matches) <= MAX_PARTNERS else matches[:1]


@cache
def _usual_phrases() -> set[int]:
    return CodeFile("", USUAL_ANSWERS.read_text(encoding="utf-8")).phrases


@cache
def _handout_phrases() -> dict[int, list[CodeFile]]:
    holders = defaultdict(list)
    for path, text in shipped_code().items():
        file = CodeFile(HANDOUT, text, path)
        for phrase in file.phrases - _usual_phrases():
            holders[phrase].append(file)
    return dict(holders)


def _functions(text: str) -> Iterator[tuple[list[int], list[int]]]:
    """The tokens from each `def` to the next, and where each starts. The text need not parse."""
    text = _ANNOTATION.sub(lambda match: match[1] + " " * len(match[2]), text)
    tokens: list[int] = []
    starts: list[int] = []
    for match in _TOKEN.finditer(text):
        if kind := match.lastgroup:
            if kind == "def":
                yield tokens, starts
                tokens, starts = [], []
            tokens.append(_token(kind, match[kind]))
            starts.append(match.start(kind))
    yield tokens, starts


@lru_cache(maxsize=4096)
def _token(kind: str, text: str) -> int:
    """A number for what is left of a token once its writer's free choices are taken away."""
    if kind == "word":
        word = text.rstrip("( ")
        is_fixed = text.endswith("(") and (word.startswith(".") or word in vars(builtins))
        kind = word if is_fixed or keyword.iskeyword(word) else kind
    elif kind == "string":
        kind += re.sub(r"""^\w+|["']|\{[^{}]*\}""", "", text)
    elif kind == "other":
        kind = text
    return crc32(kind.encode(errors="replace"))  # hash() of text differs from run to run


def _phrases(tokens: list[int]) -> Iterator[int]:
    return map(hash, zip(*(tokens[start:] for start in range(PHRASE)), strict=False))


def _listed_functions(text: str) -> Iterator[tuple[dict[int, set[int]], dict[int, str]]]:
    """For each function, the numbers of the lines that each phrase is on, and the lines."""
    lines = text.split("\n")
    ends = [match.start() for match in re.finditer("\n", text)]
    for tokens, starts in _functions(text):
        numbers = [bisect_left(ends, start) + 1 for start in starts]
        phrases = defaultdict(set)
        for position, phrase in enumerate(_phrases(tokens)):
            phrases[phrase].update(numbers[position : position + PHRASE])
        if phrases:
            yield phrases, {n: lines[n - 1] for n in range(numbers[0], numbers[-1] + 1)}


def _marked(
    lines: dict[int, str], phrases: dict[int, set[int]], shared: set[int]
) -> list[ListedLine]:
    matched = set(chain(*(phrases[phrase] for phrase in shared)))
    return [ListedLine(number, text, number in matched) for number, text in lines.items()]

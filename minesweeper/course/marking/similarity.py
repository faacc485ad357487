"""Submissions that are more alike than honest answers are. See docs/marking.md.

A file is reduced to phrases: runs of a few tokens, without what a disguise changes. The evidence
against a pair is the phrases that they share, each weighed by how few others wrote it.
"""

import ast
import builtins
import keyword
import re
from bisect import bisect_left
from collections import Counter, defaultdict
from collections.abc import Iterator, Mapping, Sequence
from contextlib import suppress
from dataclasses import dataclass
from functools import cache, lru_cache
from hashlib import sha256
from itertools import chain, islice
from operator import attrgetter
from pathlib import Path
from warnings import catch_warnings, simplefilter
from zlib import crc32

from minesweeper.course.handout import shipped_code
from minesweeper.engine.contract import FUNCTIONS
from minesweeper.engine.paths import SHIPPED_LOGIC

REFERENCE, SHIPPED, HANDOUT = "reference", "published solution", "handout"
USUAL_ANSWERS = Path(__file__).with_name("usual_answers.txt")
# Every released game_logic.py. As .txt, which neither the handout nor the autograder carries.
PUBLISHED = Path(__file__).with_name("published")

MAX_CHARACTERS = 100_000  # of each file
PHRASE = 8  # tokens
ENOUGH = 50  # the weight of shared phrases that is worth a look
USUAL_WEIGHT = 0.1  # of a phrase that the sheet leads everybody to
PUBLISHED_WEIGHT = 0.7  # the least for a phrase of a model answer, however many wrote it
SAME_FILE, SAME_FILE_PHRASES = 0.9, 100  # so alike, and so long, that rarity does not matter
SAME_FAMILY = 0.7  # files so alike count as one writer, or a ring would make its own code common
MAX_WRITERS = 10  # a phrase with more is no evidence between students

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
_HARMLESS_CALLS = vars(builtins).keys() - {"open", "next", "exec", "eval", "setattr"}
_PLACE = attrgetter("lineno", "col_offset", "end_lineno", "end_col_offset")
_LEAVES = {ast.Constant, ast.Load, type(None), str, int, bool}
_MAY_HAVE_EFFECT = {ast.Call, ast.Subscript, ast.Attribute, ast.Yield, ast.YieldFrom}

# An unused statement: its first line and column, its last, and whether it is a whole function.
Span = tuple[int, int, int, int, bool]
Parsed = dict[str, list[Span]]  # by a digest of the text


class CodeFile:
    """Its padding is looked up in `parsed`, or found and added to that. With none, all is kept."""

    def __init__(self, name: str, text: str, origin: str, parsed: Parsed | None) -> None:
        self.name = name
        self.origin = origin  # empty for a student of this class
        self.text = re.sub(r"\r\n?", "\n", text[:MAX_CHARACTERS]).lstrip("\ufeff")
        unused = [] if parsed is None else _padding(self.text, parsed)
        self._code = _blanked(self.text, [span for span in unused if not span[-1]])
        called = _blanked(self.text, unused)
        self.phrases = _phrases_of(self._code)
        # A function that is never called is evidence, but does not make this a different file.
        core = self.phrases if called == self._code else _phrases_of(called) & self.phrases
        self.core = core if len(core) >= SAME_FILE_PHRASES else self.phrases

    def lines_shared_with(self, others: Sequence["CodeFile"]) -> set[int]:
        shared = set(chain(*(self.phrases & other.phrases for other in others)))
        ends = [match.start() for match in re.finditer("\n", self._code)]
        return {
            bisect_left(ends, start) + 1
            for tokens, starts in _functions(self._code)
            for position, phrase in enumerate(_phrases(tokens))
            if phrase in shared
            for start in starts[position : position + PHRASE]
        }


@dataclass(frozen=True)
class SimilarPair:
    files: tuple[CodeFile, CodeFile]  # a student first

    @property
    def names(self) -> tuple[str, str]:
        return self.files[0].name, self.files[1].name

    @property
    def score(self) -> float:
        """0 to 1: how much of the shorter file is also in the other."""
        one, other = (file.phrases for file in self.files)
        return round(len(one & other) / min(len(one), len(other)), 2)


@dataclass(frozen=True)
class SimilarGroup:
    page: str  # from the results' folder
    links: dict[CodeFile, dict[CodeFile, float]]  # each file's partners and scores, closest first

    @property
    def files(self) -> list[CodeFile]:
        """The students, and then any sources."""
        return sorted(self.links, key=lambda file: (bool(file.origin), file.name.casefold()))

    @property
    def centre(self) -> CodeFile:
        """The one to read the others against: a source, or else the one with most partners."""
        return max(self.files, key=lambda file: (bool(file.origin), len(self.links[file])))


def similar_pairs(
    class_: Mapping[str, str], earlier: Mapping[str, str], reference: str, parsed: Parsed
) -> list[SimilarPair]:
    """Enough pairs to join up each group, most alike first. Each mapping is from name to text.

    Parsing is half of the work, so it pays to keep `parsed` for the next run.
    """
    students = [CodeFile(*each, "", parsed) for each in sorted(class_.items())]
    former = [CodeFile(*each, "an earlier class", parsed) for each in sorted(earlier.items())]
    answers = [CodeFile(REFERENCE, reference, "used for marking", parsed)]
    for path in (*sorted(PUBLISHED.glob("*.txt")), SHIPPED_LOGIC):
        origin = path.name if path == SHIPPED_LOGIC else f"release {path.stem}"
        answers.append(CodeFile(SHIPPED, path.read_text("utf-8", "replace"), origin, parsed))
    weights = _weights([*former, *students])

    pairs: list[SimilarPair] = []
    classmates = _Classmates(weights)
    for file in former:
        classmates.add(file, file.phrases)
    for file in students:
        sources = list(_published_sources(file, answers, weights))
        # What came from a published source is no evidence that two students worked together.
        own = file.phrases.difference(*(source.phrases for source in sources))
        pairs += [SimilarPair((file, other)) for other in (*sources, *classmates.join(file, own))]
    return sorted(pairs, key=lambda pair: -pair.score)


def similar_groups(pairs: Sequence[SimilarPair]) -> list[SimilarGroup]:
    """The files that pairs join up, in the order of each group's first pair."""
    links: defaultdict[CodeFile, dict[CodeFile, float]] = defaultdict(dict)
    for pair in pairs:
        one, other = pair.files
        links[one][other] = links[other][one] = pair.score
    groups: list[SimilarGroup] = []
    while links:
        members, waiting = {}, [next(iter(links))]
        for file in waiting:
            if file in links:
                members[file] = links.pop(file)
                waiting += members[file]
        groups.append(SimilarGroup(f"similar/{len(groups) + 1}.html", members))
    return groups


def _likeness(one: set[int], other: set[int]) -> float:
    return len(one & other) / max(len(one), len(other), 1)


def _same_file(one: set[int], other: set[int]) -> bool:
    return len(one) >= SAME_FILE_PHRASES and _likeness(one, other) >= SAME_FILE


def _weights(files: Sequence[CodeFile]) -> dict[int, float]:
    """For each phrase in several files: 1 if two families at most wrote it, and less for more."""
    writers: Counter[int] = Counter()
    families: dict[tuple[int, ...], tuple[set[int], set[int]]] = {}  # its first file, and all
    for file in files:
        keys = _sketch(file.core)
        near = (families[key] for key in keys if key in families)
        family = next(
            (each for each in near if _likeness(file.core, each[0]) >= SAME_FAMILY),
            (file.core, set[int]()),
        )
        writers.update(file.phrases - family[1])
        family[1].update(file.phrases)
        families.update(dict.fromkeys(keys, family))
    usual, holders = _usual_phrases(), Counter(chain(*(file.phrases for file in files)))
    weights = {}
    for phrase in (phrase for phrase, count in holders.items() if count > 1):
        weight = USUAL_WEIGHT if phrase in usual else min(1, 2 / writers[phrase]) ** 0.5
        weights[phrase] = weight if writers[phrase] <= MAX_WRITERS else 0
    return weights


def _sketch(phrases: set[int]) -> list[tuple[int, ...]]:
    """Sixteen samples. Files that are nearly the same almost surely have one in common."""
    ordered = sorted(phrases)
    starts = (bisect_left(ordered, band << 60) for band in range(-8, 8))
    return [tuple(ordered[start : start + 4]) for start in starts]


def _published_sources(
    file: CodeFile, answers: list[CodeFile], weights: dict[int, float]
) -> Iterator[CodeFile]:
    """The model answers and the file of the handout that this one was taken from."""
    phrases, usual = file.phrases, _usual_phrases()
    for answer in sorted(answers, key=lambda each: -len(phrases & each.phrases)):
        shared = phrases & answer.phrases
        weight = sum(max(weights.get(each, 1), PUBLISHED_WEIGHT) for each in shared - usual)
        if weight >= ENOUGH or _same_file(phrases & file.core, answer.core):
            yield answer
            phrases = phrases - shared
    holders = _handout_phrases()
    counts = Counter(chain(*filter(None, map(holders.get, phrases))))
    for source, count in counts.most_common(1):
        if count >= ENOUGH * PUBLISHED_WEIGHT:
            yield source


class _Classmates:
    """The files so far, indexed so that finding a match takes no longer in a larger class."""

    def __init__(self, weights: dict[int, float]) -> None:
        self._weights = weights
        self._evidence = {phrase for phrase, weight in weights.items() if weight}
        self._own: dict[CodeFile, set[int]] = {}
        self._holders: defaultdict[object, list[CodeFile]] = defaultdict(list)
        self._groups: dict[CodeFile, set[CodeFile]] = {}

    def add(self, file: CodeFile, own: set[int]) -> Counter[CodeFile]:
        """Returns the files that it has something in common with, and how much."""
        self._own[file], self._groups[file] = own, {file}
        met = []
        for key in (*_sketch(own & file.core), *sorted(own & self._evidence)):
            met += (holders := self._holders[key])
            if len(holders) < MAX_WRITERS:
                holders.append(file)
        return Counter(met)

    def join(self, file: CodeFile, own: set[int]) -> Iterator[CodeFile]:
        """Add a file, and yield its closest match in each group that it joins."""
        met = self.add(file, own).most_common()
        rare, core = own & self._evidence, own & file.core
        strangers = (other for other, _ in met if other not in self._groups[file])
        for other in islice(strangers, MAX_WRITERS):
            weight = sum(map(self._weights.__getitem__, rare & self._own[other]))
            if weight >= ENOUGH or _same_file(core, self._own[other] & other.core):
                self._groups[other] |= self._groups[file]
                self._groups |= dict.fromkeys(self._groups[file], self._groups[other])
                yield other


@cache
def _usual_phrases() -> set[int]:
    return _phrases_of(USUAL_ANSWERS.read_text(encoding="utf-8"))


@cache
def _handout_phrases() -> dict[int, list[CodeFile]]:
    holders = defaultdict(list)
    for path, text in shipped_code().items():
        file = CodeFile(HANDOUT, text, path, parsed=None)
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


def _phrases_of(text: str) -> set[int]:
    return set(chain(*(_phrases(tokens) for tokens, _ in _functions(text))))


def _padding(text: str, parsed: Parsed) -> list[Span]:
    if (key := sha256(text.encode(errors="replace")).hexdigest()) not in parsed:
        parsed[key] = []
        with suppress(SyntaxError, ValueError, RecursionError, MemoryError), catch_warnings():
            simplefilter("ignore")  # of a student's escapes, say
            body = ast.parse(text).body
            functions = {node for node in body if isinstance(node, ast.FunctionDef)}
            parsed[key] = [(*_PLACE(node), node in functions) for node in _Uses(body).unused()]
    return parsed[key]


def _blanked(text: str, padding: list[Span]) -> str:
    lines = text.encode(errors="replace").split(b"\n")  # ast counts columns in bytes
    for first, first_column, last, last_column, _ in padding:
        for number in range(first, last + 1):
            line = lines[number - 1]
            start = first_column if number == first else 0
            end = last_column if number == last else len(line)
            lines[number - 1] = line[:start].ljust(end) + line[end:]
    return b"\n".join(lines).decode()


class _Uses:
    """A statement is used if it has an effect, or sets a name that a used statement reads."""

    def __init__(self, body: list[ast.stmt]) -> None:
        # A local name is kept as "function.name". The empty name stands for any effect.
        self._setters: defaultdict[str, list[ast.stmt]] = defaultdict(list)
        self._reads: dict[ast.stmt, set[str]] = {}
        self._parameters: set[str] = set()
        for statement in body:
            self._visit(statement, "", "")

    def unused(self) -> list[ast.stmt]:
        wanted = ["", *FUNCTIONS.values()]
        for name in wanted:
            for statement in self._setters.pop(name, ()):
                wanted += self._reads.pop(statement, ())
        return list(self._reads)

    def _visit(self, statement: ast.stmt, scope: str, function: str) -> set[str]:
        """Returns the names that it sets. `scope` is from the outermost function around it."""
        name = statement.name if isinstance(statement, ast.FunctionDef) else ""
        inner = scope or (name and f"{name}.")
        sets, reads = set[str](), set[str]()
        # Not `ast.iter_child_nodes`, with which this walk takes longer than the parsing.
        nodes = [getattr(statement, field) for field in statement._fields]
        for node in nodes:
            kind = type(node)
            if kind in _LEAVES:
                continue
            if kind is list:
                nodes += node
            elif kind is ast.Name and type(node.ctx) is ast.Store:
                sets.add(scope + node.id)
            elif kind is ast.Name:
                reads.update((scope + node.id, node.id))
            elif kind is ast.arg:
                self._parameters.add(inner + node.arg)
            elif isinstance(node, ast.stmt):
                sets |= self._visit(node, inner, name or function)
            else:
                for field in node._fields:
                    nodes.append(getattr(node, field))
                if kind in _MAY_HAVE_EFFECT and _has_effect(node):
                    sets.add("")
        match statement:
            case ast.FunctionDef():
                sets = {scope + name}
            case ast.ClassDef():
                sets, reads = {""}, sets  # its methods are all kept
            case ast.Global(names) | ast.Nonlocal(names):
                sets, reads = {""}, {scope + each for each in names}
            case ast.Return() | ast.Raise() | ast.Break() | ast.Continue():
                sets.add("")
            case ast.AugAssign(ast.Name(target)) if scope + target in self._parameters:
                sets.add("")  # `found += [cell]` changes the caller's list
            case ast.If(ast.Constant(0), orelse=[]) | ast.While(ast.Constant(0)):
                sets = set()
            case ast.Assign([ast.Name(left)], ast.Name(right)) if left == right:
                sets = set()
        # That a function calls itself is no reason to keep it.
        self._reads[statement] = reads - {function, scope + function}
        for each in sets:
            self._setters[each].append(statement)
        return sets


def _has_effect(node: ast.AST) -> bool:
    if isinstance(node, ast.Call):  # print(file=...) is one way to write a score
        is_harmless = getattr(node.func, "id", "") in _HARMLESS_CALLS
        return not is_harmless or any(given.arg == "file" for given in node.keywords)
    return not isinstance(getattr(node, "ctx", None), ast.Load)  # it sets an item, or yields

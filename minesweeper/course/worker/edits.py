"""The small edits that mend one mistake. None adds a condition, a loop or a formula."""

import ast
import builtins
import datetime
import io
import re
from bisect import bisect
from collections import defaultdict
from collections.abc import Iterable, Iterator
from difflib import get_close_matches
from functools import cache
from importlib import import_module
from itertools import accumulate, combinations, islice, pairwise, product
from keyword import kwlist
from pathlib import Path
from typing import Any

from minesweeper.course.worker.protocol import Change
from minesweeper.engine.contract import FUNCTIONS, LOGIC_FILE, PART_OF, SCORES_FILE
from minesweeper.engine.runner.pieces import WORD, Piece, needed_by, pieces_of, walk

RETURN = "a missing return"
PRINT = "printing instead of returning"
LEFTOVER = "a leftover statement"
NUMBER = "a number that is slightly off"
OPERATOR = "a wrong operator or truth value"
NAME = "a wrong or misspelt name"
ORDER = "two things in the wrong order"
INDENT = "wrong indentation"
IMPORT = "a missing import"
PUNCTUATION = "a missing or wrong colon, bracket, comma or quote"
RESULT = "a result that is lost or wrongly kept"
UNCALLED = "a helper that is never called"
REDEFINED = "a second function of the same name, which replaces the first"
PLACE = "a line in the wrong place"
CONVERSION = "a missing or needless conversion between text and numbers"
TRUTH = "text is compared with a truth value, or taken for one"
NEWLINE = "the newline at the end of a line"
TEXT = "a wrong piece of text in quotes"
EITHER = "an `or` that does not repeat the comparison"
VALUES = "a loop over the values where the indices are needed, or the other way round"
FIXED = "a fixed number in place of one that varies"
ELIF = "an `elif` or `else`, which is skipped when an earlier test is true"
EXTRA = "something in this line that does not belong"

# Strings and comments come first, so that nothing is found inside them.
TOKEN = re.compile(
    r"""("{3}(?s:.*?)"{3}|'{3}(?s:.*?)'{3}|"(?:\\.|[^"\\\n])*"|'(?:\\.|[^'\\\n])*'|#.*)"""
    r"|\bnot in\b|\bis not\b|\w+|->|=[<>+]|&&|\|\||//=?|[-+*/%|&<>=!]=|\S"
)
OF_A_BODY = re.compile(r"^(return|break|continue)\b|\n[ \t]+\w")  # unlike a stray line
FILLED = re.compile(r"\b(\w+)(?=\.(?:app|add|ext|ins|upd)| ?[+|]|\[.*\] =)")
# For each token, what may have been meant: the likeliest first.
MEANT = {
    "<": "<=,>,>=,==,!=", "<=": "<,>=,>,==,!=", ">": ">=,<,<=,==,!=", ">=": ">,<=,<,==,!=",
    "==": "!=,>=,<=,<,>,=,in", "!=": "==,<,>,<=,>=,not in", "=<": "<=", "=>": ">=", "=+": "+=",
    "is": "==,is not", "is not": "!=,is", "in": "not in,==", "not in": "in,!=", "not": "",
    "and": "or", "or": "and", "&": "|,and,-", "|": "&,or,-", "&&": "and", "||": "or",
    "+": "-,*,|", "-": "+,,*", "*": "+,//,-,%", "/": "//,%,*", "//": "%,*,/", "%": "//,*",
    "=": "+=,==,-=", "+=": "=,-=,*=,|=", "-=": "+=,=", "*=": "+=,=", "|=": "=,&=", "&=": "|=",
    "True": "False", "False": "True", "break": "continue", "continue": "break",
}  # fmt: skip
CONFUSED = [
    *["add append extend update", "pop remove discard", "choice choices", "randint randrange"],
    *["write writelines", "writerow writerows", "read readline readlines", "reader writer"],
    *["min max", "any all", "set list", "int str float", "len sum", "union intersection"],
    *["sort reverse", "sorted reversed", "strip split", "nsmallest nlargest"],
]
MODULES = (
    "random csv os math datetime sys re pathlib collections itertools functools operator heapq "
    "copy secrets shutil tempfile time contextlib dataclasses typing os.path"
)
KINDS = (list, set, dict, str, io.TextIOWrapper, datetime.datetime, Path)
METHODS = {name for kind in KINDS for name in dir(kind) if name[0] != "_"} | {"writerow"}
# For each text in quotes, what may have been meant.
TEXTS = {
    r"[wrx]\+?|r\+": ["a", "r"], r"a\+?": ["r"], "B": ["b"], ", | |;": [","], r"/n": [r"\n"],
    r"(?i).*scores?.*\.\w+|high_?scores?": [SCORES_FILE], r"(?i)true|w[io]n|yes": ["True"],
    r"(?i)false|lo(ss|st|se)|no": ["False"], ".*%[dm].*": ["%Y-%m-%d"],
}  # fmt: skip
BUILTINS = frozenset(dir(builtins))
TURNED_TO_TEXT_IN = ast.BinOp, ast.List, ast.Call
TURNED_TO_NUMBER_IN = ast.Tuple, ast.List, ast.Dict, ast.Lambda, ast.Compare, ast.Return, ast.Assign
MOST_LINES_FOR_NAMES = 35  # in more, the steps run out before one name is tried for another
MAX_CALLS = 400  # ways of calling one helper


@cache
def _exports(module: str) -> frozenset[str]:
    return frozenset(name for name in dir(import_module(module)) if name[0] != "_")


def _offering(name: str) -> str:
    return next((module for module in MODULES.split() if name in _exports(module)), "")


def _alike(word: str, words: Iterable[str]) -> list[str]:
    return _closest(word, frozenset(words))


@cache
def _closest(word: str, words: frozenset[str]) -> list[str]:
    return get_close_matches(word, sorted(words - {word}), 3, 0.6)


def _confused(word: str) -> list[str]:
    groups = (group.split() for group in CONFUSED)
    return [other for group in groups if word in group for other in group if other != word]


def _bound(tree: ast.AST) -> list[str]:
    names = set()
    for node in walk(tree):
        match node:
            case ast.Name(name, ast.Store()) | ast.arg(name):
                names.add(name)
            case ast.FunctionDef(name) if node is not tree:
                names.add(name)
    return sorted(names)


class Editor:
    def __init__(self, source: str, function: str, ran: set[int]) -> None:
        """`ran` holds the lines that ran on a failing case. Others are only moved."""
        self.source, self.ran = source, ran
        self.pieces = pieces_of(source, LOGIC_FILE)
        self.needed = needed_by(function, self.pieces)
        self.tops = [top for piece in self.needed for top in piece.statements()]
        nodes = (node for top in self.tops for node in walk(top))
        self.names = {function, *(node.id for node in nodes if isinstance(node, ast.Name))}
        self.names.update(*(piece.reads for piece in self.needed if piece.error))
        self.lines = self.source.split("\n")
        self._code = {n for n, text in enumerate(self.lines, 1) if text.strip()[:1] not in "#"}
        self.starts = [0, 0, *accumulate(len(line) + 1 for line in self.lines)]
        self.defined = {name for piece in self.pieces for name in piece.binds}
        self.missing = self.names - self.defined - BUILTINS - {"__file__", "*"}
        self.functions = set(re.findall(r"def (\w+)", self.source))
        self.constants = self.defined & set(re.findall(r"(?m)^\w+", self.source))
        self.local: list[str] = []
        self._changes: list[Change] = []
        self._attributes = set(re.findall(r"(?:\.|def )(\w+)", self.source))
        self._filled = set(FILLED.findall(self.source))
        self._handles_text = function in (FUNCTIONS[5], FUNCTIONS[6])

    def changes(self) -> list[Change]:
        self._single_changes()
        return [*self._changes, *self._repeated(self._changes)]

    def _repeated(self, changes: list[Change]) -> Iterator[Change]:
        """One mistake costs once, so each edit is also made everywhere that it fits."""
        alike = defaultdict[object, dict[int, Change]](dict)
        for change in changes:
            edit = change.kind, self.source[change.start : change.end], change.text
            lead = self.source[self.starts[change.line] : change.start].strip()
            if change.rank < 7 and change.kind not in (LEFTOVER, RETURN, INDENT, PLACE):
                keys = [edit, (edit, lead)]
                if change.kind in (EITHER, CONVERSION):
                    keys += [(change.kind, change.text[:4] if change.kind == CONVERSION else "")]
                for key in keys:
                    alike[key].setdefault(change.start, change)
        for found in alike.values():
            first, *rest = sorted(found.values(), key=lambda change: change.start)
            if rest and all(one.end <= other.start for one, other in pairwise([first, *rest])):
                gaps = (self.source[a.end : b.start] + b.text for a, b in pairwise([first, *rest]))
                yield first._replace(
                    rank=first.rank + 1, end=rest[-1].end, text=first.text + "".join(gaps)
                )

    def _single_changes(self) -> None:
        needed, tops = self.needed, self.tops
        # A line that has slipped to the margin cuts the rest off its function.
        cut_off = [
            piece
            for before, piece in pairwise(self.pieces)
            if before in needed and not piece.text.lstrip().startswith(("def ", "class ", "@"))
            if piece.code or OF_A_BODY.search(piece.text)
        ]
        broken = [piece for piece in needed + cut_off if piece.error]
        for piece in broken:
            self._syntax(piece)
        for piece in dict.fromkeys(needed + cut_off):
            for line in piece.lines:
                if not broken or any(abs(line - each.error_line) < 3 for each in broken):
                    self._indents(line, 0 if broken else 3)
        self._lost_definitions()
        if not all(piece.code for piece in needed):
            return
        self.missing -= {name for top in tops for name in _bound(top)}
        self._imports(tops)
        for piece in needed:
            self._tokens(piece)
        for top in tops:
            self.local = _bound(top)
            if isinstance(top, ast.FunctionDef):
                self._uncalled(top)
            self._never_filled(top)
            for node in walk(top):
                if isinstance(node, ast.stmt) and self._ran(node):
                    self._statement(node)
                    self._moves(node)
                    self._expressions(node)

    def _ran(self, node: Any) -> bool:
        return not self.ran.isdisjoint(range(node.lineno, node.end_lineno + 1))

    def _span(self, node: Any) -> tuple[int, int]:
        start = self._offset(node.lineno, node.col_offset)
        return start, self._offset(node.end_lineno, node.end_col_offset)

    def _offset(self, line: int, column: int) -> int:
        """ast counts a column in bytes."""
        if not (text := self.lines[line - 1]).isascii():
            column = len(text.encode()[:column].decode(errors="ignore"))
        return self.starts[line] + column

    def _text(self, node: ast.AST) -> str:
        return self.source[slice(*self._span(node))]

    def _add(self, rank: int, line: int, kind: str, start: int, end: int, *texts: str) -> None:
        self._changes += [Change(rank, line, kind, start, end, text) for text in texts]

    def _put(self, rank: int, kind: str, node: Any, *texts: str) -> None:
        self._add(rank, node.lineno, kind, *self._span(node), *texts)

    def _margin(self, line: int) -> str:
        text = self.lines[line - 1]
        return text[: len(text) - len(text.lstrip())]

    def _found(self, start: int, end: int) -> Iterator[tuple[int, re.Match[str]]]:
        for token in TOKEN.finditer(self.source, start, end):
            yield bisect(self.starts, token.start()) - 1, token

    def _tokens(self, piece: Piece) -> None:
        start = self.starts[piece.line]
        for line, token in self._found(start, start + len(piece.text)):
            if token[0] in ("elif", "else") and not self.ran.isdisjoint(piece.lines):
                self._add(1, line, ELIF, *token.span(), "if" if token[0] == "elif" else "if 1")
            if line in self.ran and token[0] in MEANT:
                is_on_text = re.match(r" *['\"]", self.source[token.end() : token.end() + 3])
                for place, meant in enumerate(MEANT[token[0]].split(",")):
                    rank = 4 if token[0] == "=" else 1
                    if is_on_text and meant[:1] in "<>":
                        continue  # texts in order of the alphabet pass only by accident
                    self._add(rank + min(place * 2, 5), line, OPERATOR, *token.span(), meant)

    def _syntax(self, piece: Piece) -> None:
        """Python reports some errors a line early or late, so nearby lines are tried too."""
        before = [line for line in piece.lines if line < piece.error_line and line in self._code]
        at_fault = min(piece.error_line, piece.lines[-1])
        after = range(at_fault + 1, piece.lines.stop)[:4] if "never closed" in piece.error else []
        for far, line in enumerate([at_fault, *before[:-3:-1], *after]):
            start, end = self.starts[line], self.starts[line + 1] - 1
            if "indented block" in piece.error and self.lines[line - 1].rstrip().endswith(":"):
                for word in sorted(piece.reads - set(kwlist) | {"True", "False", ""}):
                    added = f"\n{self._margin(line)}    return {word}"
                    self._add(4, line, RETURN, end, end, added)
            self._add(6, line, LEFTOVER, start + len(self._margin(line)), end, "pass")
            self._add(6, line, LEFTOVER, start, end, "")
            tokens = [token for _, token in self._found(start, end) if token[0][0] != "#"]
            for token in reversed(tokens):
                rank = far + 2 * (token is not tokens[-1])
                word, span = token[0], token.span()
                self._add(rank, line, PUNCTUATION, token.end(), token.end(), *":)]}\"',([{")
                self._add(rank + 1, line, PUNCTUATION, token.start(), token.start(), *"\"'([")
                if not word[0].isalnum():
                    self._add(rank + 2, line, PUNCTUATION, *span, "", *":)],")
                self._add(far + 1, line, OPERATOR, *span, *MEANT.get(word, word).split(","))
                self._add(far + 3, line, NAME, *span, *_alike(word, {*kwlist, *self.defined}))
            # A lost quote turns text into code and code into text, so tokens are no guide.
            for at, mark in product(range(end, start, -1), "\"'}"):
                if mark in self.source[start:end].replace("{", "}"):
                    self._add(far + 5, line, PUNCTUATION, at, at, mark)
            for match in re.finditer(r"\belse if\b", self.lines[line - 1]):
                self._add(0, line, NAME, start + match.start(), start + match.end(), "elif")

    def _indents(self, line: int, rank: int) -> None:
        """Move a line to a neighbouring level: alone, with its block, or with those after it."""
        if line not in self._code or (rank and self.lines[line - 1].startswith("def ")):
            return
        margin = self._margin(line)
        above = [n for n in range(line - 60, line) if n in self._code]
        below = [n for n in range(line + 1, line + 61) if n in self._code]
        levels = {self._margin(n) for n in above + below[: 1 if rank else 5]}
        targets = sorted((level for level in levels if len(level) < len(margin)), key=len)[-1:]
        last = self._margin(above[-1]) if above else ""
        opens = above and self.lines[above[-1] - 1].partition("#")[0].rstrip().endswith(":")
        if opens and rank and len(margin) > len(last):
            return  # the first line of a block has nowhere to go
        if len(last) > len(margin) or not rank:
            deeper = sorted((level for level in levels if len(level) > len(margin)), key=len)
            targets += deeper[:2] or [margin + (margin[:4] or "    ")]
        ends = [] if rank else [line]
        for previous, n in zip([line, *below], [*below, 0], strict=True):
            if not n or len(self._margin(n)) <= len(margin):
                ends.append(previous)
            if not n or len(self._margin(n)) < len(margin) or not self._margin(n):
                break
        for target, end in product(targets, dict.fromkeys(ends)):
            if not rank or len(target) > len(margin) or end == ends[-1]:
                span = self.starts[line], self.starts[end + 1] - 1
                moved = re.sub(f"(?m)^{margin}", target, self.source[slice(*span)])
                self._add(rank + (end > line), line, INDENT, *span, moved)

    def _lost_definitions(self) -> None:
        """A function or constant that is needed, but is misspelt or indented where it is made."""
        for line, text in enumerate(self.lines, start=1):
            if match := re.match(r"\s*def (\w+)|(\w+) *=|\s*(?:import|from) (\w+)", text):
                name, start = match[match.lastindex or 0], self.starts[line]
                if name in self.missing and text[0].isspace():
                    self._indents(line, 0)
                if name not in self.names and name not in FUNCTIONS.values():
                    first, end = match.span(match.lastindex or 0)
                    self._add(
                        2, line, NAME, start + first, start + end, *_alike(name, self.missing)
                    )

    def _imports(self, tops: list[ast.stmt]) -> None:
        """One line brings in all that is missing, as one line may have been left out."""
        forms: dict[str, tuple[int, str]] = {}
        for node in (node for top in tops for node in walk(top)):
            match node:
                case ast.Attribute(ast.Name("datetime" | "random" as name)) if name in self.defined:
                    at = self.starts[max(top.lineno for top in tops if top.lineno <= node.lineno)]
                    both = f"import {name}\n", f"from {name} import {name}\n"
                    self._add(7, node.lineno, IMPORT, at, at, *both)
                case ast.Attribute(ast.Name(name), used) if name in self.missing:
                    if name in MODULES.split() and used in _exports(name):
                        forms[name] = node.lineno, f"import {name}"
                    elif not _offering(name) and (module := _offering(used)):
                        forms[name] = node.lineno, f"import {module} as {name}"
                case ast.Name(name) if name in self.missing and name not in forms:
                    if module := _offering(name):
                        forms[name] = node.lineno, f"from {module} import {name}"
        for chosen in [[*forms.values()], *([form] for form in forms.values())] if forms else []:
            text = "; ".join(form for _, form in chosen) + "\n"
            self._add(0, min(chosen)[0], IMPORT, 0, 0, text)

    def _uncalled(self, caller: ast.FunctionDef) -> None:
        used = {name for piece in self.pieces for name in piece.reads - piece.binds}
        spare = (p for p in self.pieces if p.binds.isdisjoint({*used, *FUNCTIONS.values()}))
        own = (statement for statement in caller.body if type(statement) is not ast.FunctionDef)
        named = {node.id for each in own for node in walk(each) if isinstance(node, ast.Name)}
        for helper in [*caller.body, *(top for piece in spare for top in piece.statements())]:
            if isinstance(helper, ast.FunctionDef) and helper.name not in {*named, *PART_OF}:
                is_stub = isinstance(helper.body[-1], ast.Raise | ast.Pass) and len(helper.body) < 3
                if not is_stub:
                    self._calls_of(helper, caller)

    def _calls_of(self, helper: ast.FunctionDef, caller: ast.FunctionDef) -> None:
        """As the key of a sort, or at the caller's end with whatever is at hand there."""
        for node in (node for node in walk(caller) if isinstance(node, ast.Call)):
            if re.match(r"sorted\(|\w+\.sort\(", self._text(node)):
                start = self._text(node)[:-1] + (", " if node.args or node.keywords else "")
                self._put(2, UNCALLED, node, f"{start}key={helper.name})")
        wanted = [arg.arg for arg in helper.args.args]
        wanted = wanted[: len(wanted) - len(helper.args.defaults)]
        free = [name for name in self.local if name not in wanted and name != helper.name]
        given = [arg.arg for arg in caller.args.args if arg.arg in free]
        pool = ["[]", *(f"[{name}]" for name in given), "set()", *free, "0"]
        pool[2:2] = (f"{name} {sign} 16" for name in given for sign in ("//", "%"))
        choices = product(*([name] if name in self.local else pool for name in wanted))
        last = caller.body[-1]
        text, then = self._text(last), f"\n{self._margin(last.lineno)}"
        kept = "" if isinstance(last, ast.Return | ast.Raise | ast.Pass) else text + then
        for place, arguments in enumerate(islice(choices, MAX_CALLS)):
            call, rank = f"{helper.name}({', '.join(arguments)})", 2 + place // 25
            self._put(rank, UNCALLED, last, f"{kept}return {call}")
            if isinstance(last, ast.Return):
                self._put(rank, UNCALLED, last, call + then + text)

    def _never_filled(self, function: ast.stmt) -> None:
        """A collection that is searched or returned, but to which nothing is ever added."""
        text = self._text(function)
        lines = (line for line in text.split("\n") if not line.lstrip().startswith("for"))
        searched = {name for line in lines for name in re.findall(r"\bin (?=(\w+))", line)}
        for name in self.local:
            if name in self._filled or not (name in searched or f"return {name}" in text):
                continue
            kind = f"nothing is ever marked visited: {name} stays empty"
            kind = kind if name in searched else f"nothing is ever added to {name}"
            for node in walk(function):
                if isinstance(node, ast.If) and self._ran(node) and self._starts_line(node):
                    words = dict.fromkeys(WORD.findall(self._text(node.test)))
                    cells = [word for word in words if word in self.local]
                    for line in node.lineno, node.body[0].lineno:
                        at, start = self.starts[line], self._margin(line) + name
                        for method, cell in product(("append", "add"), cells):
                            self._add(1, line, kind, at, at, f"{start}.{method}({cell})\n")

    def _starts_line(self, node: ast.stmt) -> bool:
        is_first = node.col_offset == len(self._margin(node.lineno))
        return is_first and not self._text(node).startswith("elif")

    def _moves(self, parent: ast.stmt) -> None:
        """Within a block, into a loop or an `if` that follows, out of this one, or away."""
        for block in getattr(parent, "body", []), getattr(parent, "orelse", []):
            for place, node in enumerate(block):
                later = block[place + 1 :]
                for last in later[:3] if isinstance(node, ast.Expr | ast.If) and place else ():
                    if type(last) is type(node):  # such as four more calls
                        span = self._span(node)[0], self._span(last)[1]
                        self._add(3, node.lineno, LEFTOVER, *span, "pass")
                value = self._text(node.value) if isinstance(node, ast.Assign) else None
                is_start = value and not WORD.search(re.sub("False|True|set", "", value))
                inside = (inner for each in later for inner in walk(each))
                loops = [each for each in inside if isinstance(each, ast.For | ast.While)]
                targets = [(2, loop.body[0]) for loop in loops if is_start]
                targets += [(5, each) for each in (*block[max(place - 2, 0) : place], *later[1:3])]
                if isinstance(node, ast.Expr | ast.Assign | ast.AugAssign):
                    targets += [(4, each.body[0]) for each in later[:2] if isinstance(each, ast.If)]
                    if isinstance(parent, ast.For | ast.While | ast.If) and len(block) > 1:
                        targets.append((2 if is_start else 5, parent))
                for rank, target in targets if self._starts_line(node) else ():
                    if self._starts_line(target):
                        self._move(rank, node, target)

    def _move(self, rank: int, node: ast.stmt, before: ast.stmt) -> None:
        start, end = self.starts[node.lineno], self.starts[(node.end_lineno or 0) + 1]
        at, margin = self.starts[before.lineno], self._margin(before.lineno)
        text = self.source[start:end].removesuffix("\n")
        text = re.sub(f"(?m)^{self._margin(node.lineno)}", margin, text) + "\n"
        if at < start:
            self._add(rank, node.lineno, PLACE, at, end, text + self.source[at:start])
        else:
            self._add(rank, node.lineno, PLACE, start, at, self.source[end:at] + text)

    def _statement(self, node: ast.stmt) -> None:
        text, values = self._text(node), [*self.local, "True", "False"]
        returns = [f"return {value}" for value in values]
        match node:
            case ast.Expr(ast.Call(ast.Name("print"), arguments)):
                self._put(1, PRINT, node, *(f"return {self._text(a)}" for a in arguments))
            case ast.FunctionDef(_, ast.arguments(args=parameters)):
                self._swaps(parameters)
            case ast.If(test, orelse=[]):
                self._put(7, "a test that is not wanted", test, "True")
            case ast.For(iter=ast.Name(name) as over):
                self._put(3, VALUES, over, f"range(len({name}))")
            case ast.For(iter=ast.Call(ast.Name("range"), [ast.Call(ast.Name("len"), [inner])])):
                self._put(4, VALUES, node.iter, self._text(inner))
            case ast.Expr(ast.Constant(str())):
                return
            case ast.Expr(value):
                self._put(1, RETURN, node, f"return {text}")
                kept = [word for word in WORD.findall(text) if word in self.local][:2]
                self._put(5, RESULT, node, *(f"{name} = {text}" for name in kept))
                if isinstance(value, ast.BinOp):
                    self._put(1, RESULT, node, f"{self._text(value.left)} = {text}")
            case ast.Assign([target], ast.Call(ast.Attribute(owner)) as call):
                self._put(2, RESULT, node, self._text(call))
                keep = f"{self._text(call)}; {self._text(target)} = {self._text(owner)}"
                self._put(4, RESULT, node, keep)
            case ast.Return(None | ast.Constant(None)) | ast.Pass() | ast.Raise() | ast.Break():
                self._put(3, RETURN, node, *returns)
                self._put(3, LEFTOVER, node, "continue")
            case ast.Return(ast.Call() as call):
                self._put(3, LEFTOVER, node, self._text(call))
                if isinstance(call.func, ast.Attribute):
                    keep = f"{self._text(call)}; return {self._text(call.func.value)}"
                    self._put(3, RESULT, node, keep)
        if not hasattr(node, "body"):
            abrupt = isinstance(node, ast.Raise | ast.Return | ast.Break | ast.Continue)
            self._put(0 if abrupt else 3, LEFTOVER, node, "pass")
        elif isinstance(node, ast.If | ast.For) and self._starts_line(node):
            self._put(1, LEFTOVER, node, "pass")
        elif isinstance(node, ast.FunctionDef) and self.source.count(f"def {node.name}(") > 1:
            self._put(0, REDEFINED, node, "pass")
        if isinstance(node, ast.FunctionDef | ast.If):
            for last in node.body[-1:] + getattr(node, "orelse", [])[-1:]:
                if not isinstance(last, ast.Return | ast.Raise | ast.Continue | ast.Break):
                    end, margin = self._span(last)[1], self._margin(last.lineno)
                    rank = 2 if isinstance(node, ast.FunctionDef) else 7
                    added = (f"\n{margin}{each}" for each in [*returns, "return"])
                    self._add(rank, last.end_lineno or 0, RETURN, end, end, *added)

    def _expressions(self, parent: ast.AST) -> None:
        for field, value in ast.iter_fields(parent):
            for node in value if isinstance(value, list) else [value]:
                is_inside = isinstance(node, ast.AST) and not isinstance(node, ast.stmt)
                if not is_inside or field in ("annotation", "returns"):
                    continue
                if isinstance(node, ast.expr) and type(parent) is not ast.JoinedStr:
                    self._in_context(node, parent, field)
                    first = len(self._changes)
                    self._expression(node, field == "func")
                    new = self._changes[first:]
                    self._changes[first:] = (c for c in new if not self._is_wild(c, parent, field))
                elif isinstance(node, ast.arg | ast.keyword) and node.arg:
                    start = self._span(node)[0]
                    meant = _alike(node.arg, [*self.names, "key", "reverse"])[:2]
                    self._add(6, node.lineno, NAME, start, start + len(node.arg), *meant)
                self._expressions(node)

    def _is_wild(self, change: Change, parent: ast.AST, field: str) -> bool:
        """If one of these passes, it is by accident, and says nothing true about the mistake."""
        if change.kind == NUMBER and (field == "right" or isinstance(parent, ast.AugAssign)):
            divides = isinstance(getattr(parent, "op", None), ast.FloorDiv | ast.Mod)
            return change.text != "16" if divides else change.text == "0"
        if change.kind not in (NAME, CONVERSION):
            return False
        if field == "test" or isinstance(parent, ast.BoolOp):
            return change.text.isidentifier()
        return isinstance(parent, ast.Call) and change.text in map(self._text, parent.args)

    def _in_context(self, node: ast.expr, parent: ast.AST, field: str) -> None:
        text = self._text(node)
        if field in ("test", "ifs") or isinstance(parent, ast.BoolOp | ast.Return):
            self._put(4, OPERATOR, node, f"not ({text})")
        amount = field in ("args", "slice", "lower", "upper") or isinstance(parent, ast.Compare)
        if amount and isinstance(node, ast.Name | ast.BinOp | ast.Call):
            rank = 4 if re.match(r"[\w.]*ran", self._text(parent)) else 8
            self._put(rank, NUMBER, node, f"{text} + 1", f"{text} - 1")
            if "grid" in self.local:
                self._put(8, NAME, node, f"grid[{text}]")
        if self._handles_text and isinstance(node, ast.Name | ast.Subscript) and field != "func":
            if isinstance(parent, TURNED_TO_TEXT_IN):
                self._put(3, CONVERSION, node, f"str({text})")
            if isinstance(parent, TURNED_TO_NUMBER_IN):
                self._put(3, CONVERSION, node, f"int({text})")
            if isinstance(parent, ast.Compare) or getattr(parent, "attr", "") == "split":
                self._put(0, NEWLINE, node, f"{text}.strip()")
            if field in ("test", "ifs"):
                self._put(1, TRUTH, node, f'{text}.strip() == "True"')

    def _expression(self, node: ast.expr, called: bool) -> None:
        text = self._text(node)
        match node:
            case ast.Constant(bool()):
                self._put(1, TRUTH, node, f'"{text}"')
            case ast.Constant(int(number)):
                for name in self.local if number > 30 else ():
                    size = f"len({name})"
                    self._put(3, FIXED, node, size, f"{size} - 1", name, f"256 - {size}")
                self._put(2, NUMBER, node, str(number + 1), str(number - 1))
                self._put(4, NUMBER, node, str(number + 2), str(number - 2))
            case ast.Constant("True" | "False" as word):
                self._put(2, TRUTH, node, word)
            case ast.Constant(str(word)) if word.isdecimal() or word in self.local:
                self._put(2, CONVERSION, node, word)
            case ast.Constant(str(word)):
                for pattern, meant in TEXTS.items():
                    if re.fullmatch(pattern, word):
                        self._put(1, TEXT, node, *(f'"{each}"' for each in meant))
            case ast.BoolOp(ast.Or(), [left, ast.Name() | ast.Constant() as right]) if last := [
                inner for inner in walk(left) if isinstance(inner, ast.Compare)
            ][-1:]:
                test = self.source[self._span(last[0])[0] : self._span(last[0].comparators[-1])[0]]
                joint = "and" if "not" in test or "!=" in test else "or"
                self._put(0, EITHER, node, f"{self._text(left)} {joint} {test}{self._text(right)}")
            case ast.BoolOp(op, values):
                for left_out in values:
                    kept = (f"({self._text(value)})" for value in values if value is not left_out)
                    self._put(6, EXTRA, node, f" {type(op).__name__.lower()} ".join(kept))
            case ast.Call(ast.Name("bool"), [inner]):
                self._put(0, TRUTH, node, f'{self._text(inner)}.strip() == "True"')
            case ast.Call(ast.Name("str" | "int" | "float"), [inner]):
                self._put(3, CONVERSION, node, self._text(inner))
            case ast.Call(ast.Attribute(_, "write"), [inner]):
                self._put(1, NEWLINE, inner, f'{self._text(inner)} + "\\n"')
            case ast.Name(name) if name == text:
                self._names(node, called)
            case ast.Attribute(owner, name):
                module = self._text(owner)
                known = METHODS | _exports(module if module in MODULES.split() else "random")
                rank = 7 if name in known else 1
                stem = text.removesuffix(name)
                alike = _alike(name, known | self._attributes)
                self._put(3, NAME, node, *(stem + meant for meant in _confused(name)))
                self._put(rank, NAME, node, *(stem + meant for meant in alike))
                if not called:
                    self._put(2, PUNCTUATION, node, f"{text}()")
            case ast.Subscript(owner, index):
                kind = EXTRA if isinstance(index, ast.Slice) else NAME
                self._put(5, kind, node, self._text(index), self._text(owner))
                self._put(8, PUNCTUATION, node, f"{self._text(owner)}({self._text(index)})")
            case ast.Call(ast.Name(name), [index]) if name in self.local:
                self._put(2, PUNCTUATION, node, f"{name}[{self._text(index)}]")
            case ast.Call(_, items) | ast.Tuple(items) if len(items) < 7:
                self._swaps(items)
            case ast.BinOp(left, ast.Sub() | ast.Mod() | ast.FloorDiv(), right):
                self._swaps([left, right])
                self._put(3, EXTRA, node, self._text(left))
            case ast.BinOp(left, ast.Add(), _):
                self._put(5, EXTRA, node, self._text(left))
            case ast.List([]):
                self._put(6, NAME, node, *(f"[{name}]" for name in self.local))
            case ast.Dict([]):
                self._put(3, "`{}` makes a dictionary", node, "set()", "[]")

    def _names(self, node: ast.Name, called: bool) -> None:
        name, known = node.id, {*self.local, *self.defined}
        stored = isinstance(node.ctx, ast.Store)
        self._put(4, NAME, node, *_confused(name))
        if name not in self.local and not called:
            self._put(4, PUNCTUATION, node, f"{name}()")
        if stored:
            self._put(2, NAME, node, *sorted(self.missing))
        if name not in known and name in BUILTINS:
            return
        if name not in known:
            self._put(0, NAME, node, *_alike(name, BUILTINS | known))
            self._put(3, PUNCTUATION, node, f'"{name}"')
        if called:
            self._put(5, NAME, node, *sorted(self.functions & known - {name}))
            return
        if len(self.ran) > MOST_LINES_FOR_NAMES and name in known:
            return
        self._put(6, NAME, node, *sorted({*self.local} - self.functions - {name}))
        rank = 5 if name in self.constants else 8
        self._put(rank, NAME, node, *sorted(self.constants - {name}))
        for each in self.local:
            if each in ("grid", "pressed_buttons") or f"{each}[" in self.source:
                self._put(7 - 2 * stored, NAME, node, f"{each}[{name}]")

    def _swaps(self, items: list[Any]) -> None:
        for one, other in combinations(items, 2):
            (start, gap), (after, end) = self._span(one), self._span(other)
            swapped = self._text(other) + self.source[gap:after] + self._text(one)
            self._add(5, one.lineno, ORDER, start, end, swapped)

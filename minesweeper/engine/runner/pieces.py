"""A file as its top-level statements, each compiled alone to count its steps.

So a syntax error spoils only the function that it is in, and an edit recompiles only one piece.
"""

import __future__

import ast
import re
import sys
from collections.abc import Iterator
from functools import lru_cache
from io import BytesIO, TextIOWrapper
from types import CodeType
from typing import Any, NamedTuple

from minesweeper.engine.contract import FUNCTIONS

STEP = "_step_"  # called on entering a function, and on each pass of a loop or comprehension
CUT = re.compile(r"""\n(?<!\\\n)(?=[^\W\d]|[@"'])(?!(?:else|elif|except|finally)\b)""")
UNFINISHED = re.compile("was never closed|unterminated triple-quoted|unexpected EOF")
BINDS = re.compile(r"^(?:def|class|import)\s+(\w+)|^(?!print\b)(\w+)\s*[=(]", re.M | re.I)
FIRST_WORDS = re.compile(r"\s*(?!print\b)(?:(\w+) +)?(\w+)\b(?! +\w)")  # of code, not of prose
# How the lines after a sound statement may begin, if they are not its own.
AT_MARGIN = re.compile(r"(?!(?:else|elif|except|finally)\b.*:)\S")
OFF_MARGIN = re.compile(rf" (?:def|class|import|from) |\s+def (?:{'|'.join(FUNCTIONS.values())})\b")
LAST_REMARK = re.compile(r"\s+(?://|```|--|>>>)(?!.*\n[ \t]+\w)", re.DOTALL)  # with no code below
INDENTED_CODE = re.compile(r"^[ \t]+[^\s#].*", re.MULTILINE)
FIRST_MARGIN = re.compile(r"""^([ \t]*)[\w"']""", re.MULTILINE)
WORD = re.compile(r"[^\W\d]\w*")
MAX_JOINED = 200  # how many unindented lines one string or bracket may span in a broken file
REFUSALS = (SyntaxError, ValueError, RecursionError, MemoryError)


class Piece(NamedTuple):
    text: str
    line: int
    binds: frozenset[str]  # the names that it defines or changes
    reads: frozenset[str]
    code: CodeType | None = None
    is_test: bool = False  # a bare print, assert or call of one of the six functions
    error: str = ""
    error_line: int = 0

    @property
    def lines(self) -> range:
        return range(self.line, self.line + self.text.count("\n") + 1)

    def statements(self) -> list[ast.stmt]:
        return _parse(self.text, self.line).body if self.code else []


def decoded(source: bytes) -> str:
    return TextIOWrapper(BytesIO(source), "utf-8-sig", "replace").read()


def pieces_of(source: str, file: str, counted: bool = True) -> list[Piece]:
    """Cut at each unindented line, and join again while a string or a bracket is open."""
    pieces: list[Piece] = []
    source, indented_from = unindented(source)
    if indented_from:
        error = "the whole file is indented"
        pieces.append(Piece("", indented_from, frozenset(), frozenset(), error=error))
    texts, line, at = CUT.split(source), 1, 0
    while at < len(texts):
        piece, used = _compiled(texts[at], line, file, counted), 1
        if UNFINISHED.search(piece.error) or texts[at].startswith("@"):
            for end in range(at + 2, len(texts) + 1):
                next_function = texts[at][:4] == texts[end - 1][:4] == "def "
                if (next_function or end - at > MAX_JOINED) and not _parses(source):
                    break
                joined = _compiled("\n".join(texts[at:end]), line, file, counted)
                is_open = UNFINISHED.search(joined.error) or texts[end - 1].startswith("@")
                is_decorated = texts[at].startswith("@") and joined.error_line > line
                if joined.code or (is_decorated and not is_open):
                    piece, used = joined, end - at
                if not is_open:
                    break
        follows_function = bool(pieces) and pieces[-1].text.startswith("def ")
        pieces += _apart_from_stray(piece, follows_function, file, counted)
        line, at = piece.lines.stop, at + used
    return pieces


def unindented(source: str) -> tuple[str, int]:
    """Without a margin that the whole file was given, and the line where that starts, or 0."""
    first = FIRST_MARGIN.search(source)
    if not (first and first[1]) or re.search(r"(?m)^(def|class) ", source) or _parses(source):
        return source, 0
    return re.sub(f"(?m)^{first[1]}", "", source), source.count("\n", 0, first.start()) + 1


def _apart_from_stray(
    piece: Piece, follows_function: bool, file: str, counted: bool
) -> list[Piece]:
    """Cut a broken piece in two, if it is a sound statement and then lines that are not its own."""
    head, lines = piece, piece.text.split("\n")
    while head.error_line in head.lines[1:]:  # Python may report a later error first
        head = _compiled("\n".join(lines[: head.error_line - head.line]), head.line, file, counted)
    if piece.code or head.error:
        return [piece]
    rest = "\n".join(lines[len(head.lines) :])
    if AT_MARGIN.match(rest):  # it is inside the block if that goes on below it
        below = INDENTED_CODE.findall(rest)
        is_stray = not (below and _parses("\n".join([head.text, *below])))
    else:  # with no block to belong to, unless `head` itself has slipped out of a function
        has_block = follows_function or any(hasattr(top, "body") for top in head.statements())
        is_stray = not has_block or bool(OFF_MARGIN.match(rest) or LAST_REMARK.match(rest))
    return [head, _compiled(rest, head.lines.stop, file, counted)] if is_stray else [piece]


def needed_by(function: str, pieces: list[Piece]) -> list[Piece]:
    """The pieces that define a function, and all that it refers to."""
    names, count = {function, "*"}, -1
    needed: list[Piece] = []
    while len(needed) > count:
        count = len(needed)
        needed = [piece for piece in pieces if not (piece.is_test or names.isdisjoint(piece.binds))]
        names.update(*(piece.reads for piece in needed))
    return needed


def is_placeholder(function: ast.FunctionDef) -> bool:
    """Whether it only stands in for the answer: `pass`, `return []` and the like."""
    for statement in function.body:
        match statement:
            case ast.Pass() | ast.Expr(ast.Constant()):
                pass
            case ast.Return(None | ast.Constant() | ast.Name() | ast.List([])):
                pass
            case ast.Return(ast.Call(ast.Name("set" | "list"), [])):
                pass
            case ast.Raise() if "NotImplemented" in ast.dump(statement):
                pass
            case _:
                return False
    return True


def walk(tree: ast.AST) -> list[ast.AST]:
    """`ast.walk`, less `Load` and `Store`, in half the time."""
    nodes = [tree]
    for node in nodes:
        for field in node._fields:
            value = getattr(node, field, None)
            if type(value) is list:
                nodes += [item for item in value if isinstance(item, ast.AST)]
            elif field != "ctx" and isinstance(value, ast.AST):
                nodes.append(value)
    return nodes


def called(call: ast.Call) -> str:
    return getattr(call.func, "id", "") or getattr(call.func, "attr", "")


def _parse(text: str, line: int) -> ast.Module:
    return ast.parse("\n" * (line - 1) + text)


@lru_cache(maxsize=2)
def _parses(source: str) -> bool:
    try:
        ast.parse(source)
    except REFUSALS:
        return False
    return True


@lru_cache(maxsize=2_000)
def _compiled(text: str, line: int, file: str, counted: bool) -> Piece:
    try:
        tree = _parse(text, line)
        binds = frozenset(name for statement in tree.body for name in names_bound(statement))
        is_test = bool(tree.body) and all(map(_is_test_code, tree.body))
        for statement in tree.body:
            if isinstance(statement, ast.Import):  # an absent library must not hold up the rest
                statement.names.sort(key=lambda alias: alias.name not in sys.stdlib_module_names)
        if counted:
            _add_steps(tree, text)
        # Type hints are left unevaluated, as they are from Python 3.14 on.
        code = compile(tree, file, "exec", __future__.annotations.compiler_flag)
    except REFUSALS as error:
        first = FIRST_WORDS.match(text)
        pairs = [*BINDS.findall(text), first.groups() if first else ()]
        named = {name for pair in pairs for name in pair if name}
        return Piece(
            *(text, line, frozenset(named), frozenset(WORD.findall(text))),
            error=getattr(error, "msg", None) or "Python cannot read this",
            error_line=getattr(error, "lineno", None) or line,
        )
    return Piece(text, line, binds, frozenset(_names_in(code)), code, is_test)


def _names_in(code: CodeType) -> Iterator[str]:
    yield from code.co_names
    for constant in code.co_consts:
        if isinstance(constant, CodeType):
            yield from _names_in(constant)


def names_bound(statement: ast.stmt) -> list[str]:
    """A statement such as `TABLE.append(...)` changes a name without binding it, and counts."""
    if isinstance(statement, ast.FunctionDef | ast.ClassDef):
        return [statement.name]
    if isinstance(statement, ast.If) and "__name__" in ast.dump(statement.test):
        return []
    names = []
    for node in walk(statement):
        match node:
            case ast.Name(name, ast.Store()) | ast.Subscript(ast.Name(name), _, ast.Store()):
                names.append(name)
            case ast.Expr(ast.Call(ast.Attribute(ast.Name(name)) | ast.Name(name))):
                names.append(name)
            case ast.FunctionDef(name):
                names.append(name)
            case ast.alias(name, alias):
                names.append((alias or name).partition(".")[0])
    return names


def _is_test_code(statement: ast.stmt) -> bool:
    if isinstance(statement, ast.Expr) and isinstance(statement.value, ast.Call):
        return called(statement.value) in ("print", *FUNCTIONS.values())
    return isinstance(statement, ast.Assert)


def _add_steps(tree: ast.Module, text: str) -> None:
    """Expressions are most of a tree, so they are looked into only if one may need a step."""
    blocks: list[Any] = [tree]
    for block in blocks:
        for field in ("body", "orelse", "finalbody", "handlers", "cases"):
            blocks += getattr(block, field, ())
    for_loops = sum(isinstance(block, ast.For) for block in blocks)
    if "lambda" in text or len(re.findall(r"\bfor\b", text)) > for_loops:
        for node in walk(tree):
            if isinstance(node, ast.comprehension):
                node.ifs.insert(0, _step(node.iter))
            elif isinstance(node, ast.Lambda):
                body = ast.BoolOp(ast.And(), [_step(node.body), node.body])
                node.body = ast.copy_location(body, node.body)
    for block in blocks:
        if isinstance(block, ast.FunctionDef | ast.For | ast.While):
            # On the line of the first statement that runs, so that a trace shows no extra line.
            first = block.body[0]
            is_docstring = isinstance(first, ast.Expr) and isinstance(first.value, ast.Constant)
            place = int(is_docstring and len(block.body) > 1)
            step = _step(block.body[place])
            block.body.insert(place, ast.copy_location(ast.Expr(step), step))


def _step(where: ast.stmt | ast.expr) -> ast.Call:
    line = where.lineno
    place: Any = {"lineno": line, "end_lineno": line, "col_offset": 0, "end_col_offset": 0}
    return ast.Call(ast.Name(STEP, ast.Load(), **place), [], [], **place)

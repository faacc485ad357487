"""A student's file in top-level pieces, compiled to count their steps.

An edit changes one piece, so the others come from a cache. Only what a part needs is run.
"""

import __future__

import ast
import re
from collections.abc import Iterator
from dataclasses import dataclass
from functools import lru_cache
from types import CodeType

from minesweeper.course.child.source import BINDS, REFUSALS, UNFINISHED, is_test_code, names_bound
from minesweeper.engine.contract import LOGIC_FILE

STEP = "_step_"  # called in every function, loop and comprehension; it raises when none are left
CUT = re.compile(r"""\n(?=[^\W\d]|[@"'])(?!(?:else|elif|except|finally)\b)""")
WORD = re.compile(r"[^\W\d]\w*")
MAX_JOINED = 30  # how many unindented lines one string or bracket may span


@dataclass(frozen=True)
class Piece:
    text: str
    line: int
    binds: frozenset[str]
    reads: frozenset[str]
    code: CodeType | None = None
    error: str = ""
    error_line: int = 0

    @property
    def lines(self) -> range:
        return range(self.line, self.line + self.text.count("\n") + 1)


class Program:
    def __init__(self, source: str, function: str) -> None:
        self.source, self.function = source, function
        self.pieces = list(_pieces(source))
        names, needed = {function, "*"}, set[int]()
        while fresh := {n for n, piece in enumerate(self.pieces) if piece.binds & names} - needed:
            needed |= fresh
            names = names.union(*(self.pieces[n].reads for n in fresh))
        self.needed = [self.pieces[n] for n in sorted(needed)]
        # A line that has slipped to the margin cuts the rest off its function.
        self.cut_off = [
            piece
            for n, piece in enumerate(self.pieces)
            if n - 1 in needed and not piece.text.startswith(("def ", "class ", "@"))
        ]
        self.names = names


def _pieces(source: str) -> Iterator[Piece]:
    texts, line, at = CUT.split(source), 1, 0
    while at < len(texts):
        piece, used = _compiled(texts[at], line), 1
        if UNFINISHED.search(piece.error) or texts[at].startswith("@"):
            for end in range(at + 2, min(at + MAX_JOINED, len(texts)) + 1):
                joined = _compiled("\n".join(texts[at:end]), line)
                if joined.code:
                    piece, used = joined, end - at
                if joined.code or texts[end - 1].startswith("def "):
                    break
        yield piece
        line, at = piece.lines.stop, at + used


@lru_cache(maxsize=2_000)
def _compiled(text: str, line: int) -> Piece:
    try:
        tree = ast.parse("\n" * (line - 1) + text)
        tree.body = [statement for statement in tree.body if not is_test_code(statement)]
        binds = {name for statement in tree.body for name in _affected(statement)}
        reads = _add_steps(tree)
        code = compile(tree, LOGIC_FILE, "exec", __future__.annotations.compiler_flag)
    except REFUSALS as error:
        words = frozenset(WORD.findall(text))
        named = {name for pair in BINDS.findall(text) for name in pair}
        named.update(WORD.findall(text.partition("\n")[0])[:2])
        at = getattr(error, "lineno", None) or line
        return Piece(text, line, frozenset(named), words, None, str(error), at)
    return Piece(text, line, frozenset(binds), frozenset(reads), code)


def _affected(statement: ast.stmt) -> list[str]:
    """A statement such as `TABLE.append(...)` changes a name without binding it."""
    if isinstance(statement, ast.FunctionDef | ast.ClassDef | ast.Import | ast.ImportFrom):
        return names_bound(statement)
    if isinstance(statement, ast.If) and "__name__" in ast.dump(statement.test):
        return []
    names = names_bound(statement)
    for node in ast.walk(statement):
        match node:
            case ast.Subscript(ast.Name(name), _, ast.Store()):
                names.append(name)
            case ast.Expr(ast.Call(ast.Attribute(ast.Name(name)) | ast.Name(name))):
                names.append(name)
            case ast.alias(name, alias):
                names.append(alias or name)
    return names


def _add_steps(tree: ast.Module) -> set[str]:
    """Returns the names that the code uses. One pass does both, as it is run for every edit."""
    names = set()
    nodes: list[object] = list(tree.body)
    for node in nodes:
        if isinstance(node, ast.Name):
            names.add(node.id)
        elif isinstance(node, list):
            nodes += node
        elif isinstance(node, ast.AST) and not isinstance(node, ast.Constant):
            nodes += [getattr(node, field) for field in node._fields]
            if isinstance(node, (ast.FunctionDef, ast.For, ast.While)):
                node.body = [ast.copy_location(ast.Expr(_step(node)), node), *node.body]
            elif isinstance(node, ast.comprehension):
                node.ifs = [_step(node.iter), *node.ifs]
    return names


def _step(where: ast.AST) -> ast.Call:
    name = ast.copy_location(ast.Name(STEP, ast.Load()), where)
    return ast.copy_location(ast.Call(name, [], []), where)

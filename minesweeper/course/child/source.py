"""Reads the student's code without running it: the statements that compile, and their outline.

A syntax error spoils only the function that it is in.
"""

import __future__

import ast
import re
from collections import namedtuple
from typing import Any

from minesweeper.course.child.clues import called, clues, only_for_printing
from minesweeper.engine.contract import CELLS, FUNCTIONS, LOGIC_FILE

Statement = namedtuple("Statement", "node code")
Problem = dict[str, object]

STARTS_STATEMENT = re.compile(r"""(?!(else|elif|except|finally)\b)([^\W\d]|[@"'])""")
UNFINISHED = re.compile("was never closed|unterminated triple-quoted|unexpected EOF")
BINDS = re.compile(r"^(?:def|class)\s+(\w+)|^(\w+)\s*[=(]", re.MULTILINE | re.IGNORECASE)
MAX_PIECES = 200  # how many unindented lines one string or bracket may span in a broken file
REFUSALS = (SyntaxError, ValueError, RecursionError, MemoryError)
LOOPS = {
    ast.For: "for loop",
    ast.While: "while loop",
    ast.ListComp: "list comprehension",
    ast.SetComp: "set comprehension",
    ast.DictComp: "dictionary comprehension",
    ast.GeneratorExp: "generator expression",
}


def read_statements(text: str) -> tuple[list[Statement], list[Problem]]:
    """The top-level statements that compile, and a problem for each that does not."""
    lines = text.split("\n")
    try:
        nodes, problems = ast.parse(text).body, list[Problem]()
    except REFUSALS:
        nodes, problems = _salvage(lines)
    statements = []
    flags = 0
    for node in nodes:
        try:
            code = compile(ast.Module([node], []), LOGIC_FILE, "exec", flags)
        except REFUSALS as error:  # such as a break outside a loop
            problems.append(_problem(error, lines[node.lineno - 1], node.lineno))
        else:
            flags |= code.co_flags & __future__.annotations.compiler_flag
            statements.append(Statement(node, code))
    return statements, problems


def _salvage(lines: list[str]) -> tuple[list[ast.stmt], list[Problem]]:
    """Cut the file at its unindented lines, and parse each piece alone."""
    starts = {
        number
        for number, line in enumerate(lines)
        if STARTS_STATEMENT.match(line) and not lines[number - 1].startswith("@")
    }
    cuts = sorted({0, *starts, len(lines)})
    nodes: list[ast.stmt] = []
    problems = []
    piece = 0
    while piece < len(cuts) - 1:
        start, ends = cuts[piece], cuts[piece + 1 : piece + 1 + MAX_PIECES]
        try:
            parsed, used = _parse_shortest(lines, start, ends)
        except REFUSALS as error:
            problems.append(_problem(error, "\n".join(lines[start : ends[0]]), start + 1))
            parsed, used = [], 1
        nodes += parsed
        piece += used
    return nodes, problems


def _parse_shortest(lines: list[str], start: int, ends: list[int]) -> tuple[list[ast.stmt], int]:
    """Take in further pieces only while a string or a bracket is still open."""
    errors = []
    for used, end in enumerate(ends, start=1):
        try:
            return ast.parse("\n" * start + "\n".join(lines[start:end]).rstrip()).body, used
        except SyntaxError as error:
            errors.append(error)
            next_function = lines[start].startswith("def ") and "".join(
                lines[end : end + 1]
            ).startswith("def ")
            if next_function or not UNFINISHED.search(error.msg):
                break
    raise errors[0]


def _problem(error: Exception, text: str, first_line: int) -> Problem:
    return {
        "kind": "syntax",
        "line": getattr(error, "lineno", None) or first_line,
        "message": getattr(error, "msg", None) or "Python cannot read this",
        "names": [defined or assigned for defined, assigned in BINDS.findall(text)],
    }


def outline(statements: list[ast.stmt]) -> dict[str, Any]:
    contents = {statement: list(ast.walk(statement)) for statement in statements}
    nodes: list[Any] = [node for inside in contents.values() for node in inside]
    reached = {name: _reached(name, contents) for name in FUNCTIONS.values()}
    parts = {
        name: [node for statement in used for node in contents[statement]]
        for name, used in reached.items()
    }
    printing = only_for_printing(parts[FUNCTIONS[1]])
    return {
        "functions": {
            node.name: {
                "line": node.lineno,
                "parameters": [arg.arg for arg in node.args.posonlyargs + node.args.args],
                "empty": all(map(_is_placeholder, node.body)),
            }
            for node in statements
            if isinstance(node, ast.FunctionDef)
        },
        "all_defs": {node.name: node.lineno for node in nodes if type(node) is ast.FunctionDef},
        "loops": _loops(nodes),
        "working_loops": _loops([node for node in nodes if node not in printing]),
        "clues": {name: clues(inside) for name, inside in parts.items()},
        "seed_line": next((node.lineno for node in nodes if _sets_seed(node)), None),
        "table": _table_line(contents, reached[FUNCTIONS[2]]),
    }


def _loops(nodes: list[Any]) -> list[tuple[int, int, str]]:
    return sorted((n.lineno, n.end_lineno, LOOPS[type(n)]) for n in nodes if type(n) in LOOPS)


def _reached(function: str, contents: dict[ast.stmt, list[ast.AST]]) -> list[ast.stmt]:
    """The top-level statements that define a function, and all that it refers to."""
    reached: list[ast.stmt] = []
    wanted = {function}
    while fresh := [s for s in contents if s not in reached and wanted & set(names_bound(s))]:
        reached += fresh
        wanted = set().union(*(_outer_names(contents[statement]) for statement in fresh))
    return reached


def names_bound(statement: ast.stmt) -> list[str]:
    if isinstance(statement, ast.FunctionDef | ast.ClassDef):
        return [statement.name]
    if isinstance(statement, ast.Import | ast.ImportFrom):
        return [(alias.asname or alias.name).split(".")[0] for alias in statement.names]
    return [
        node.id
        for node in ast.walk(statement)
        if isinstance(node, ast.Name) and isinstance(node.ctx, ast.Store)
    ]


def is_test_code(statement: ast.stmt) -> bool:
    """Whether this is a bare print, assert or call of one of the six functions."""
    if isinstance(statement, ast.Expr) and isinstance(statement.value, ast.Call):
        return called(statement.value) in ("print", *FUNCTIONS.values())
    return isinstance(statement, ast.Assert)


def _is_placeholder(statement: ast.stmt) -> bool:
    match statement:
        case ast.Pass() | ast.Expr(ast.Constant()):
            return True
        case ast.Return(None | ast.Constant() | ast.Name() | ast.List([])):
            return True
        case ast.Return(ast.Call(ast.Name("set" | "list"), [])):
            return True
        case ast.Raise(ast.expr() as error):
            return "NotImplemented" in ast.dump(error)
    return False


def _sets_seed(node: ast.AST) -> bool:
    match node:
        case ast.Call(args=[_]):
            return called(node) in ("seed", "Random")
    return False


def _table_line(contents: dict[ast.stmt, list[ast.AST]], reached: list[ast.stmt]) -> int | None:
    """Where number_values, or what it uses, spells out the board cell by cell.

    Lists of the corner, edge and inner cells name each cell once; a table names it over and over.
    """
    numbers = {
        statement: [
            node.value
            for node in contents[statement]
            if isinstance(node, ast.Constant) and type(node.value) is int
        ]
        for statement in reached
    }
    typed = [number for statement in reached for number in numbers[statement]]
    if len(typed) < 2 * CELLS or len(set(typed)) < CELLS * 3 // 4:
        return None
    return max(reached, key=lambda statement: len(numbers[statement])).lineno


def _outer_names(nodes: list[ast.AST]) -> set[str]:
    """The names that a statement reads, less its own parameters and variables."""
    names = [node for node in nodes if isinstance(node, ast.Name)]
    own = {name.id for name in names if isinstance(name.ctx, ast.Store)}
    own |= {node.arg for node in nodes if isinstance(node, ast.arg)}
    return {name.id for name in names} - own

"""Reads as much of a Python file as is sound, so that one syntax error spoils one function."""

import __future__

import ast
import re
from collections import namedtuple

from minesweeper.engine.contract import LOGIC_FILE

Statement = namedtuple("Statement", "node code")
Problem = dict[str, object]

STARTS_STATEMENT = re.compile(r"""(?!(else|elif|except|finally)\b)([^\W\d]|[@"'])""")
UNFINISHED = re.compile("was never closed|unterminated triple-quoted|unexpected EOF")
BINDS = re.compile(r"^(?:def|class)\s+(\w+)|^(\w+)\s*[=(]", re.MULTILINE | re.IGNORECASE)
MAX_PIECES = 200  # how many unindented lines one string or bracket may span in a broken file
REFUSALS = (SyntaxError, ValueError, RecursionError, MemoryError)


def read(text: str) -> tuple[list[Statement], list[Problem]]:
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

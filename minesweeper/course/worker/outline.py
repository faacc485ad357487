"""What can be read from the student's code without running it."""

import ast
import builtins
import re
from typing import Any

from minesweeper.course.worker.clues import clues, only_for_printing
from minesweeper.engine.contract import CELLS, FUNCTIONS, PART_OF
from minesweeper.engine.runner.pieces import Piece, called, is_placeholder, needed_by

DEFINES = re.compile(r"def |class |@|.*\blambda\b")
LOOPS = {
    ast.For: "for loop",
    ast.While: "while loop",
    ast.ListComp: "list comprehension",
    ast.SetComp: "set comprehension",
    ast.DictComp: "dictionary comprehension",
    ast.GeneratorExp: "generator expression",
}


def outline(pieces: list[Piece]) -> dict[str, Any]:
    statements = {piece.line: piece.statements() for piece in pieces}
    contents = {
        line: [node for statement in inside for node in ast.walk(statement)]
        for line, inside in statements.items()
    }
    nodes: list[Any] = [node for inside in contents.values() for node in inside]
    used = {name: needed_by(name, pieces) for name in FUNCTIONS.values()}
    needed = {name: {piece.line: contents[piece.line] for piece in used[name]} for name in used}
    parts = {
        name: [node for inside in own.values() for node in inside] for name, own in needed.items()
    }
    outside = {line for piece in pieces if not DEFINES.match(piece.text) for line in piece.lines}
    printing = only_for_printing(parts[FUNCTIONS[1]])
    defined = {*dir(builtins)}.union(*(piece.binds for piece in pieces))
    return {
        "functions": {
            node.name: {
                "line": node.lineno,
                "parameters": [arg.arg for arg in node.args.posonlyargs + node.args.args],
                "empty": is_placeholder(node),
            }
            for inside in statements.values()
            for node in inside
            if isinstance(node, ast.FunctionDef)
        },
        "all_defs": {node.name: node.lineno for node in nodes if type(node) is ast.FunctionDef},
        "loops": sorted(
            (node.lineno, LOOPS[type(node)])
            for node in nodes
            if type(node) in LOOPS and node.lineno not in outside and node not in printing
        ),
        "used": {name: [line for piece in used[name] for line in piece.lines] for name in used},
        "long_tries": [
            (node.lineno, node.handlers[0].lineno)
            for node in nodes
            if isinstance(node, ast.Try) and node.handlers and _does_more_than_one_thing(node)
        ],
        "clues": {name: clues(PART_OF[name], inside) for name, inside in parts.items()},
        "seed_line": next((node.lineno for node in nodes if _sets_seed(node)), None),
        "table": _table_line(needed[FUNCTIONS[2]]),
        "unknown_hints": [] if "*" in defined else sorted(_hinted_names(nodes) - defined),
    }


def _does_more_than_one_thing(attempt: ast.Try) -> bool:
    inside = (node for statement in attempt.body for node in ast.walk(statement))
    return sum(isinstance(node, ast.If) + 2 * (type(node) in LOOPS) for node in inside) > 1


def _hinted_names(nodes: list[ast.AST]) -> set[str]:
    hints = (getattr(node, "annotation", getattr(node, "returns", None)) for node in nodes)
    inside = (node for hint in hints if hint for node in ast.walk(hint))
    return {node.id for node in inside if isinstance(node, ast.Name)}


def _sets_seed(node: ast.AST) -> bool:
    match node:
        case ast.Call(args=[_]):
            return called(node) in ("seed", "Random")
    return False


def _table_line(contents: dict[int, list[ast.AST]]) -> int | None:
    """Where number_values, or what it uses, spells out the board cell by cell.

    Lists of the corner, edge and inner cells name each cell once; a table names it over and over.
    """
    numbers = {
        line: [
            node.value for node in nodes if type(node) is ast.Constant and type(node.value) is int
        ]
        for line, nodes in contents.items()
    }
    typed = [number for found in numbers.values() for number in found]
    if len(typed) < 2 * CELLS or len(set(typed)) < CELLS * 3 // 4:
        return None
    return max(numbers, key=lambda line: len(numbers[line]))

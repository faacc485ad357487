"""What can be read from the student's code without running it."""

import ast
import builtins
import re
from collections.abc import Iterator
from functools import cache
from graphlib import CycleError, TopologicalSorter
from typing import Any

from minesweeper.engine.contract import CELLS, FUNCTIONS, PART_OF
from minesweeper.engine.runner.pieces import Piece, called, is_placeholder, needed_by, walk

DEFINES = re.compile(r"def |class |@|.*\blambda\b")
LOOPS = {
    ast.For: "for loop",
    ast.While: "while loop",
    ast.ListComp: "list comprehension",
    ast.SetComp: "set comprehension",
    ast.DictComp: "dictionary comprehension",
    ast.GeneratorExp: "generator expression",
}
GIVE_NONE = {
    *("add", "append", "extend", "insert", "update", "remove", "discard", "clear"),
    *("sort", "reverse", "shuffle"),
}
CHANGE_NOTHING = {
    *("print", "pprint", "str", "repr", "format", "join", "rjust", "ljust", "center", "strip"),
    *("len", "int", "divmod", "min", "max", "sum", "range", "enumerate", "zip"),
    *("sorted", "reversed", "list", "tuple"),
}


def outline(pieces: list[Piece]) -> dict[str, Any]:
    statements = {piece.line: piece.statements() for piece in pieces}
    contents = {
        line: [node for statement in inside for node in walk(statement)]
        for line, inside in statements.items()
    }
    nodes: list[Any] = [node for inside in contents.values() for node in inside]
    used = {name: needed_by(name, pieces) for name in FUNCTIONS.values()}
    needed = {name: {piece.line: contents[piece.line] for piece in used[name]} for name in used}
    parts = {
        name: [node for inside in own.values() for node in inside] for name, own in needed.items()
    }
    outside = {line for piece in pieces if not DEFINES.match(piece.text) for line in piece.lines}
    printing = _only_for_printing(parts[FUNCTIONS[1]])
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
        "clues": {name: _clues(PART_OF[name], inside) for name, inside in parts.items()},
        "seed_line": next((node.lineno for node in nodes if _sets_seed(node)), None),
        "table": _table_line(needed[FUNCTIONS[2]]),
        "unknown_hints": [] if "*" in defined else sorted(_hinted_names(nodes) - defined),
    }


def _does_more_than_one_thing(attempt: ast.Try) -> bool:
    inside = (node for statement in attempt.body for node in walk(statement))
    return sum(isinstance(node, ast.If) + 2 * (type(node) in LOOPS) for node in inside) > 1


def _hinted_names(nodes: list[ast.AST]) -> set[str]:
    hints = (getattr(node, "annotation", getattr(node, "returns", None)) for node in nodes)
    inside = (node for hint in hints if hint for node in walk(hint))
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


def _clues(part: int, nodes: list[ast.AST]) -> dict[str, Any]:
    """`nodes` are those of one part's function, and of all that it refers to."""
    functions = [node for node in nodes if type(node) is ast.FunctionDef and part in (1, 3)]
    numbers = [node for node in nodes if type(node) is ast.Constant and part == 4]
    return {
        "recursive": _has_cycle(functions),
        "uses_none": next(_uses_of_none(nodes), None),
        "counts_twice": next((line for f in functions for line in _counts_twice(f)), None),
        "assumes_forty": next(
            (number.lineno for number in numbers if number.value in (40, 216)), None
        ),
    }


@cache
def _calls(node: ast.AST) -> list[ast.Call]:
    return [inner for inner in walk(node) if isinstance(inner, ast.Call)]


def _has_cycle(functions: list[ast.FunctionDef]) -> bool:
    try:
        TopologicalSorter({f.name: map(called, _calls(f)) for f in functions}).prepare()
    except CycleError:
        return True
    return False


def _uses_of_none(nodes: list[ast.AST]) -> Iterator[tuple[int, str]]:
    """Where the result of a method such as `add` is stored, returned or passed on."""
    own = {node.name for node in nodes if isinstance(node, ast.FunctionDef)}
    for node in nodes:
        match node:
            case ast.Assign(value=used) | ast.Return(value=used) | ast.For(iter=used):
                values = [used]
            case ast.Call():
                values = [*node.args]
            case _:
                continue
        for value in values:
            if isinstance(value, ast.Call) and called(value) in GIVE_NONE - own:
                yield value.lineno, called(value)


def _counts_twice(function: ast.FunctionDef) -> Iterator[int]:
    """Where a number goes down by one, though it is compared with the size of a growing set."""
    sizes = {
        f"len({ast.unparse(call.func.value)})"
        for call in _calls(function)
        if isinstance(call.func, ast.Attribute) and call.func.attr == "add"
    }
    targets = set()
    for node in walk(function) if sizes else ():
        if isinstance(node, ast.Compare):
            sides = set(map(ast.unparse, [node.left, *node.comparators]))
            targets |= sides if sides & sizes else set()
    passed_on = [
        arg for call in _calls(function) if called(call) == function.name for arg in call.args
    ]
    for node in [*passed_on, *(n for n in walk(function) if isinstance(n, ast.AugAssign))]:
        match node:
            case ast.BinOp(ast.Name(name), ast.Sub()) | ast.AugAssign(ast.Name(name), ast.Sub()):
                if name in targets:
                    yield node.lineno


def _only_for_printing(nodes: list[ast.AST]) -> set[ast.AST]:
    """The nodes that do nothing but make text for `print`."""
    prints = [node for node in nodes if isinstance(node, ast.Call) and "print" in called(node)]
    if not prints:
        return set()
    printed = {inner for call in prints for inner in walk(call)}
    used = {node.id for node in nodes if isinstance(node, ast.Name) and node not in printed}
    functions = [node for node in nodes if isinstance(node, ast.FunctionDef)]
    formatters = [
        function
        for function in functions
        if function.name not in {*used, *FUNCTIONS.values()}
        and any(getattr(node, "id", "") == function.name for node in printed)
        and all(called(call) in {*CHANGE_NOTHING, "append"} for call in _calls(function))
    ]
    harmless = CHANGE_NOTHING | {function.name for function in formatters}
    found = {node for function in formatters for node in walk(function)}
    for function in functions:
        found |= _printing_in(function, harmless)
    return found


def _printing_in(function: ast.FunctionDef, harmless: set[str]) -> set[ast.AST]:
    """Takes every variable to be for printing, then drops those that other statements read."""
    nodes = walk(function)
    names = [node for node in nodes if isinstance(node, ast.Name)]
    text = {name.id for name in names if isinstance(name.ctx, ast.Store)}
    text -= {node.arg for node in nodes if isinstance(node, ast.arg)}
    text -= {name for n in nodes if isinstance(n, ast.Global | ast.Nonlocal) for name in n.names}

    def is_harmless(value: ast.AST) -> bool:
        binds = any(isinstance(node, ast.NamedExpr | ast.Yield) for node in walk(value))
        return not binds and all(called(call) in harmless for call in _calls(value))

    def only_prints(statement: ast.AST) -> bool:
        match statement:
            case ast.Expr(ast.Call(ast.Attribute(ast.Name(name), "append"), [value])):
                return name in text and is_harmless(value)
            case ast.Assign([ast.Name(name)], value):
                return name in text and is_harmless(value)
            case ast.AugAssign(ast.Name(name), ast.Add() | ast.Sub(), value):
                return name in text and is_harmless(value)
            case ast.Expr(value):
                return is_harmless(value)
            case ast.For(iter=value) | ast.While(test=value) | ast.If(test=value):
                inside = [*statement.body, *statement.orelse]
                return is_harmless(value) and all(map(only_prints, inside))
        return False

    while True:
        found = {inner for node in nodes if only_prints(node) for inner in walk(node)}
        read = {n.id for n in names if n not in found and isinstance(n.ctx, ast.Load)}
        if not text & read:
            return found
        text -= read

"""Facts about the student's code that can be read off without running it."""

import ast
from typing import Any

from minesweeper.engine.contract import CELLS, FUNCTIONS

LOOPS = {
    ast.For: "for loop",
    ast.While: "while loop",
    ast.ListComp: "list comprehension",
    ast.SetComp: "set comprehension",
    ast.DictComp: "dictionary comprehension",
    ast.GeneratorExp: "generator expression",
}


def outline(statements: list[ast.stmt]) -> dict[str, Any]:
    contents = {statement: list(ast.walk(statement)) for statement in statements}
    nodes: list[Any] = [node for inside in contents.values() for node in inside]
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
        "loops": sorted(
            (node.lineno, node.end_lineno, LOOPS[type(node)])
            for node in nodes
            if type(node) in LOOPS
        ),
        "seed_line": next((node.lineno for node in nodes if _sets_seed(node)), None),
        "table": _table_line(contents),
    }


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
        return _called(statement.value) in ("print", *FUNCTIONS.values())
    return isinstance(statement, ast.Assert)


def _called(call: ast.Call) -> str:
    return getattr(call.func, "id", "") or getattr(call.func, "attr", "")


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
            return _called(node) in ("seed", "Random")
    return False


def _table_line(contents: dict[ast.stmt, list[ast.AST]]) -> int | None:
    """Where number_values, or what it uses, spells out the board cell by cell.

    Lists of the corner, edge and inner cells name each cell once; a table names it over and over.
    """
    numbers = {
        statement: [
            node.value
            for node in inside
            if isinstance(node, ast.Constant) and type(node.value) is int
        ]
        for statement, inside in contents.items()
    }
    if sum(map(len, numbers.values())) < 2 * CELLS:
        return None
    reached: list[ast.stmt] = []
    wanted = {FUNCTIONS[2]}
    while fresh := [s for s in contents if s not in reached and wanted & set(names_bound(s))]:
        reached += fresh
        wanted = set().union(*(_outer_names(contents[statement]) for statement in fresh))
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

"""Mutation testing of the checks: `python -m scripts.mutate`, from the root.

Each mutant is game_logic.py with one small change. An independent oracle says which parts no
longer do what the assignment sets. The public checks must take marks from those, and no others.
"""

import argparse
import ast
import copy
import os
import subprocess
import sys
import tempfile
from collections import Counter
from collections.abc import Iterator
from concurrent.futures import ThreadPoolExecutor
from dataclasses import dataclass
from functools import cache
from pathlib import Path
from random import Random

from minesweeper.course.checker import check_file
from minesweeper.engine.contract import FUNCTIONS, LOGIC_FILE
from minesweeper.engine.paths import SHIPPED_LOGIC
from minesweeper.engine.runner.pieces import names_bound

ROOT = Path(__file__).resolve().parents[1]
ORACLE_SECONDS = 60
OPERATORS: dict[type[ast.AST], list[type[ast.AST]]] = {
    ast.Add: [ast.Sub],
    ast.Sub: [ast.Add],
    ast.Mult: [ast.Add],
    ast.And: [ast.Or],
    ast.Or: [ast.And],
    ast.Lt: [ast.LtE, ast.Gt],
    ast.LtE: [ast.Lt, ast.GtE],
    ast.Gt: [ast.GtE, ast.Lt],
    ast.GtE: [ast.Gt, ast.Eq, ast.LtE],
    ast.Eq: [ast.NotEq],
    ast.NotEq: [ast.Eq],
    ast.In: [ast.NotIn],
    ast.NotIn: [ast.In],
    ast.USub: [ast.UAdd],
}


@dataclass(frozen=True)
class Mutant:
    change: str
    source: str
    reaches: frozenset[int]  # the parts that use the changed statement


def replacements(node: ast.AST) -> Iterator[ast.AST]:
    yield from (operator() for operator in OPERATORS.get(type(node), []))
    match node:
        case ast.Constant(bool(value)):
            yield ast.Constant(not value)
        case ast.Constant(int(value)):
            yield from (ast.Constant(value + 1), ast.Constant(value - 1))
        case ast.Constant(str(value)):
            yield ast.Constant({"a": "w"}.get(value, value + "X"))
        case ast.UnaryOp(ast.Not(), operand) | ast.Call(ast.Name(), [operand]):
            yield operand
        case ast.BoolOp(_, operands):
            yield from operands
        case ast.BinOp(left, _, right):
            yield from (left, right)
        case ast.If(_, body, otherwise):
            yield from (ast.If(ast.Constant(test), body, otherwise) for test in (True, False))
        case ast.Expr() | ast.Assign() | ast.Return() | ast.Raise() | ast.Continue():
            yield ast.Pass()


def variants(node: ast.AST) -> Iterator[tuple[str, ast.AST]]:
    """Copies of the node with one change each. Docstrings and annotations are left alone."""
    if isinstance(node, ast.Expr) and isinstance(node.value, ast.Constant):
        return
    for new in replacements(node):
        yield f"{_brief(node)} -> {_brief(new)}", new
    for name, value in ast.iter_fields(node):
        children = value if isinstance(value, list) else [value]
        for place, child in enumerate(children):
            if isinstance(child, ast.AST) and name not in ("annotation", "returns"):
                for change, new in variants(child):
                    twin = copy.copy(node)
                    swapped = [*children[:place], new, *children[place + 1 :]]
                    setattr(twin, name, swapped if children is value else new)
                    if isinstance(child, ast.stmt) and not change.startswith("line "):
                        change = f"line {child.lineno}: {change}"
                    yield change, twin


def _brief(node: ast.AST) -> str:
    return (ast.unparse(node) or type(node).__name__).splitlines()[0][:50]


def mutants(source: str) -> list[Mutant]:
    module = ast.parse(source)
    used_by = {part: _used_by(name, module.body) for part, name in FUNCTIONS.items()}
    unparse = cache(ast.unparse)
    found = {}
    for change, twin in variants(module):
        assert isinstance(twin, ast.Module)
        changed = set(module.body) - set(twin.body)
        reaches = frozenset(part for part, used in used_by.items() if changed & used)
        text = "\n".join(map(unparse, twin.body))
        found[text] = Mutant(change, text, reaches)
    return list(found.values())


def _used_by(function: str, statements: list[ast.stmt]) -> set[ast.stmt]:
    names, used = {function}, set[ast.stmt]()
    while fresh := {s for s in statements if names.intersection(names_bound(s))} - used:
        used |= fresh
        names |= {node.id for s in fresh for node in ast.walk(s) if isinstance(node, ast.Name)}
    return used


def trial(mutant: Mutant) -> tuple[set[int], set[int], set[int]]:
    """The parts that the oracle finds broken, those that lose marks, and the near misses."""
    with tempfile.TemporaryDirectory() as folder:
        path = Path(folder, LOGIC_FILE)
        path.write_text(mutant.source, encoding="utf-8")
        parts = check_file(path).parts
        lost = {part.part for part in parts if part.score < part.max}
        near = {part.part for part in parts if part.near_miss}
        return {part for part in mutant.reaches if _is_broken(path, part)}, lost, near


def _is_broken(path: Path, part: int) -> bool:
    command = [sys.executable, "-m", "tests.course.oracle", str(path), str(part)]
    try:
        ran = subprocess.run(command, cwd=ROOT, capture_output=True, timeout=ORACLE_SECONDS)
    except subprocess.TimeoutExpired:
        return True
    return ran.returncode != 0


def main() -> int:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--sample", type=int, help="try only so many, the same ones in every run")
    sample = parser.parse_args().sample
    everyone = mutants(SHIPPED_LOGIC.read_text(encoding="utf-8"))
    if sample:
        everyone = Random(0).sample(everyone, min(sample, len(everyone)))
    breaking = recognised = 0
    tally = Counter[str]()
    with ThreadPoolExecutor(os.cpu_count()) as pool:
        for mutant, (broken, lost, near) in zip(everyone, pool.map(trial, everyone), strict=True):
            breaking += bool(broken)
            recognised += bool(broken) and broken <= near
            if broken != lost:
                print(f"{mutant.change}: breaks {sorted(broken)}, loses {sorted(lost)}", flush=True)
                tally["are marked wrongly"] += 1
            elif broken:
                where = "one part" if len(broken) == 1 else "parts that share a helper"
                tally[f"break {where}, and lose marks there only"] += 1
            else:
                tally["change no marked behaviour, and keep full marks"] += 1
    print(f"Of {len(everyone)} mutants:")
    for verdict, count in tally.most_common():
        print(f"{count:5} {verdict}")
    print(f"{recognised} of the {breaking} that break a part are near misses wherever they do.")
    return 1 if tally["are marked wrongly"] else 0


if __name__ == "__main__":
    sys.exit(main())

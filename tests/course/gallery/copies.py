"""Independent whole solutions, and the ways in which a copy of one is disguised."""

import ast
import builtins
import re

from minesweeper.engine.contract import FUNCTIONS, PARTS
from tests.course.gallery import CORRECT, sections

BY_PART = {part: [entry.source for entry in CORRECT if entry.part == part] for part in PARTS}
# No entry of the gallery is used twice, so the later ones lack some parts.
INDEPENDENT = {name: body for (name,), body in sections("independent.txt")} | {
    f"gallery {n}": "".join("".join(BY_PART[part][n : n + 1]) for part in PARTS) for n in range(9)
}


def renamed(source):
    tree = ast.parse(source)
    kept = {*vars(builtins), *FUNCTIONS.values()}
    kept |= {node.asname or node.name for node in ast.walk(tree) if isinstance(node, ast.alias)}
    names = {}
    for node in ast.walk(tree):
        field = {ast.Name: "id", ast.arg: "arg", ast.FunctionDef: "name"}.get(type(node))
        if field and (name := getattr(node, field)) not in kept:
            setattr(node, field, names.setdefault(name, f"v{len(names)}"))
    return ast.unparse(tree)


def commented(source):
    source = re.sub(r'"""[\s\S]*?"""', '"""My own work."""', source)
    return re.sub(r"(?m)^( +)(?=if|for|return)", r"\1# Don't forget this (step)\n\1", source)


def reordered(source):
    tree = ast.parse(source)
    functions = [node for node in tree.body if isinstance(node, ast.FunctionDef)]
    tree.body = [node for node in tree.body if node not in functions] + functions[::-1]
    return ast.unparse(tree)


def reformatted(source):
    source = re.sub(r"(?m)^( +return \w+\()(.*)\)$", r"\1\n\2\n)", ast.unparse(ast.parse(source)))
    return source.replace("    ", "\t").replace(" == ", "==").replace("\n", "\r\n\r\n")


PADDING = [
    "unused{n} = {n}",
    "print('at', {n})",
    "spare = [{n}]; other = len(spare) + 1; other += 1",
    "{n} + 1",
    "pass",
    "if False: return {n}",
    "for idle in range({n}): print(idle)",
    "def never{n}(a): return never{n}(a - {n})",
]


def padded(source, padding=PADDING):
    """An unused statement before every statement of a function, and functions never called."""
    lines = ast.unparse(ast.parse(source)).split("\n")
    starts = {it.lineno for it in ast.walk(ast.parse("\n".join(lines))) if isinstance(it, ast.stmt)}
    for n, line in enumerate(lines):
        if n + 1 in starts and (indent := re.match(r" ++(?!elif )", line)):
            lines[n] = f"{indent[0]}{padding[n % len(padding)].format(n=n)}\n{line}"
    lines += [f"def extra{n}(a):\n    return a * {n} + extra{n}(a - {n}) // {n}" for n in range(9)]
    return "\n".join(lines)


def broken(source):
    return source.replace("):\n", ")\n", 2).replace("]", "", 1).replace("return", "retrun'", 1)


def only_parts(source, parts):
    """The functions of those parts, and the helpers that they call."""
    tree = ast.parse(source)
    functions = {node.name: node for node in tree.body if isinstance(node, ast.FunctionDef)}
    wanted = [FUNCTIONS[part] for part in parts if FUNCTIONS[part] in functions]
    for name in wanted:
        used = {node.id for node in ast.walk(functions[name]) if isinstance(node, ast.Name)}
        wanted += sorted(used & functions.keys() - set(wanted))
    return "".join(f"{ast.unparse(functions[name])}\n" for name in wanted)


def all_at_once(source):
    return reformatted(commented(reordered(renamed(source))))


WHOLE_DISGUISES = [str, renamed, commented, reordered, reformatted, broken, all_at_once, padded]

"""Rules for the source as a whole. Its layers are checked by import-linter."""

import ast
from collections import defaultdict
from graphlib import TopologicalSorter

import grimp

from tests.conftest import ROOT

PACKAGES = ("minesweeper", "gui")


def test_no_modules_import_each_other_in_a_circle():
    """Imports inside functions and under TYPE_CHECKING count too."""
    graph = grimp.build_graph(*PACKAGES, cache_dir=None)
    imports = {name: graph.find_modules_directly_imported_by(name) for name in graph.modules}
    assert "minesweeper.play.game" in imports["minesweeper"]  # one that is only for type checkers
    TopologicalSorter(imports).prepare()  # raises CycleError, which lists the circle


def test_no_class_name_is_used_twice():
    files = defaultdict(list)
    for path in (path for package in PACKAGES for path in (ROOT / package).rglob("*.py")):
        for node in ast.walk(ast.parse(path.read_bytes())):
            if isinstance(node, ast.ClassDef):
                files[node.name].append(path.relative_to(ROOT).as_posix())
    assert "Game" in files
    assert {name: paths for name, paths in files.items() if len(paths) > 1} == {}

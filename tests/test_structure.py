"""Rules for the source as a whole. Its layers are checked by import-linter."""

from graphlib import TopologicalSorter

import grimp

PACKAGES = ("minesweeper", "gui")


def test_no_modules_import_each_other_in_a_circle():
    """Imports inside functions and under TYPE_CHECKING count too."""
    graph = grimp.build_graph(*PACKAGES, cache_dir=None)
    imports = {name: graph.find_modules_directly_imported_by(name) for name in graph.modules}
    assert "minesweeper.play.game" in imports["minesweeper"]  # one that is only for type checkers
    TopologicalSorter(imports).prepare()  # raises CycleError, which lists the circle

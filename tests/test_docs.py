import doctest
import re
import subprocess
import sys

import pytest

from tests.conftest import ROOT
from tests.surface import library, parameters

PAGES = [ROOT / "README.md", *sorted((ROOT / "docs").glob("*.md"))]


def test_the_library_examples_run():
    failed, attempted = doctest.testfile(str(ROOT / "docs" / "library.md"), module_relative=False)
    assert attempted and not failed


def test_the_library_page_lists_each_name_once_with_its_arguments():
    """A new attribute has to be declared there, as public or as internal."""
    page = (ROOT / "docs" / "library.md").read_text(encoding="utf-8")
    first_cells = re.findall(r"^\| (`.*?) \|", page.partition("## Every name")[2], re.MULTILINE)
    listed = re.findall(r"`([\w.]+)(?:\((.*?)\))?`", " ".join(first_cells))
    names = library()
    assert {name for name, _ in listed} == set(names)
    assert len(listed) == len(names)
    internal = page.partition("### Internal")[2]
    for name, arguments in listed:
        if f"`{name}`" not in internal:
            assert re.findall(r"\w+", arguments) == [it.name for it in parameters(names[name])]


def test_the_library_imports_no_front_end():
    code = "import sys; from minesweeper import *; print({'arcade', 'fastapi'} & set(sys.modules))"
    assert subprocess.check_output([sys.executable, "-c", code], cwd=ROOT).strip() == b"set()"


@pytest.mark.parametrize("page", PAGES, ids=lambda page: page.name)
def test_links_lead_somewhere(page):
    links = re.findall(r"\]\((?!http)([^)#]+)", page.read_text(encoding="utf-8"))
    assert [link for link in links if not (page.parent / link).exists()] == []

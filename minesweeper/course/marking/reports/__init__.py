"""Everything that marking writes: the marks as data, a page per student and one for the class."""

from collections.abc import Iterator, Mapping
from itertools import chain
from pathlib import Path

from minesweeper.course.marking.files import writing
from minesweeper.course.marking.reports import pages, tables
from minesweeper.course.marking.reports.summary import FEEDBACK, Summary
from minesweeper.engine.errors import InputError

__all__ = ["CLASS_PAGE", "Summary", "pages", "paths_in", "prepare", "write"]

CLASS_PAGE = "index.html"
TABLES = {"marks.json": tables.marks_json, "marks.csv": tables.marks_csv}


def paths_in(out: Path) -> list[Path]:
    """What a rerun must not take for submissions, if the results lie among them."""
    return [out, *(out / name for name in (FEEDBACK, CLASS_PAGE, pages.MOODLE_FEEDBACK, *TABLES))]


def prepare(out: Path) -> None:
    """Find out before the marking, not after it, that the results cannot be written."""
    with writing(out):
        if out.exists() and not out.is_dir():
            raise InputError(f"{out} is a file, and --out needs a folder")
        (out / FEEDBACK).mkdir(parents=True, exist_ok=True)
        for path in (out / name for name in (CLASS_PAGE, *TABLES)):
            if path.is_file():
                path.open("ab").close()  # Excel locks a file that it has open


def write(summary: Summary, out: Path, more: Mapping[str, bytes]) -> None:
    with writing(out):
        earlier = {page for page in (out / FEEDBACK).glob("*.html") if pages.is_ours(page)}
        for page in earlier:  # its student may be gone from the class
            page.unlink()
        for name, content in chain(_files(summary), more.items()):
            (out / name).write_bytes(content)


def _files(summary: Summary) -> Iterator[tuple[str, bytes]]:
    for name, render in TABLES.items():
        yield name, render(summary)
    yield CLASS_PAGE, pages.class_page(summary)
    for marked in summary.results:
        yield summary.pages[marked.name], pages.feedback_page(marked)

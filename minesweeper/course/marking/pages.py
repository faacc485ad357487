"""The pages: one for the class, two for each student, and one for each group of similar files.

Each is one file that loads nothing and runs no script, so it can be sent on.
"""

import html
import io
import re
import textwrap
import zipfile
from collections.abc import Collection, Iterator, Mapping, Sequence
from pathlib import Path

from jinja2 import Environment, PackageLoader, StrictUndefined
from markupsafe import Markup

from minesweeper.course.marking.marker import Marked
from minesweeper.course.marking.summary import Summary
from minesweeper.course.marking.viva import Question
from minesweeper.course.results import Diagram, Mistake, Panel, PartResult, State
from minesweeper.course.text import why_held
from minesweeper.engine.contract import BOMB, SIDE
from minesweeper.engine.spreadsheet import as_csv

CLASS_PAGE, MOODLE_FEEDBACK = "index.html", "moodle-feedback.zip"
GENERATOR = '<meta name="generator" content="minesweeper mark">'
MOST_LISTED = 3000  # lines of a file
AROUND = 4  # lines on each side of a fault
MOST_LINES = 20  # of a function with no known line
MOST_COLUMNS = 200
WRAPS_AT = 40  # columns, in the narrowest listing
_MENTION = re.compile(r"\b([Ll]ine \d{1,9}|[Ll]ines \d{1,9}(?:(?:, | and )\d{1,9}\b(?! more))*)")
_LINE = re.compile(r"(?:[Ll]ines? )?(\d+)")


def pages(summary: Summary, vivas: Mapping[str, list[Question]]) -> Iterator[tuple[str, bytes]]:
    """By path. A class from Moodle also gets a zip, which Moodle shares out by folders' names."""
    yield CLASS_PAGE, render("class.html", summary=summary)
    for group in summary.groups:
        yield group.page, render("similar.html", group=group, pages=summary.pages)
    packed = io.BytesIO()
    with zipfile.ZipFile(packed, "w", zipfile.ZIP_DEFLATED, compresslevel=3) as archive:
        for marked in summary.results:
            path, page = summary.pages[marked.name], feedback_page(marked)
            yield path, page
            if marked.counted:
                viva = render("viva.html", marked=marked, questions=vivas[marked.name])
                yield path.replace("feedback", "viva", 1), viva
            if marked.has_mark and (label := marked.submission.label) and label.system == "Moodle":
                folder = f"{label.name}_{label.id}_assignsubmission_file_"
                archive.writestr(f"{folder}/feedback.html", page)
    if archive.namelist():
        yield MOODLE_FEEDBACK, packed.getvalue()


def feedback_page(marked: Marked) -> bytes:
    return render("feedback.html", marked=marked, report=marked.report)


def render(template: str, **values: object) -> bytes:
    # A student's code can raise or return half a surrogate pair.
    return _templates.get_template(template).render(values).encode(errors="backslashreplace")


def is_ours(page: Path) -> bool:
    with page.open("rb") as file:
        return GENERATOR.encode() in file.read(500)


def listing(source: str, lit: Collection[int], style: str, anchor: str = "line") -> Markup:
    """A whole file, with `style` on the `lit` lines. A dict of them has remarks to go beneath.

    This and `board` are not macros, which take several times as long over each line and cell.
    """
    lines = source.removesuffix("\n").split("\n")
    items = []
    for number, line in enumerate(lines[:MOST_LISTED], 1):
        remarks = lit.get(number, ()) if isinstance(lit, dict) else ()
        items.append(_item(f'id="{anchor}{number}"', line, style if number in lit else "", remarks))
    whole = f'<ol class="listing">\n{"".join(items)}</ol>'
    if len(lines) > MOST_LISTED:
        whole += f'<p class="quiet">These are {MOST_LISTED} of its {len(lines)} lines.</p>'
    return Markup(whole)


def _item(attributes: str, line: str, style: str, remarks: Sequence[str] = ()) -> str:
    if len(line) > WRAPS_AT:
        attributes += f' style="--indent: {len(line) - len(line.lstrip())}ch"'
    if style:
        attributes += f' class="{style}"'
    beneath = "".join(f"<em>{html.escape(remark)}</em>" for remark in remarks)
    return f"<li {attributes}>{html.escape(line)}{beneath}</li>\n"


def board(picture: Diagram, panel: Panel) -> Markup:
    """A cell's index is the number to its left plus the number above it."""

    def cell(row: int, col: int | None) -> str:
        if col is None:
            return '<td class="gap">⋯'
        text = panel.cells[index := row * SIDE + col]
        style = "bomb" if text == BOMB else f"n{text}" if text.isdigit() else "other"
        style += " differs" if index in picture.wrong else ""
        return f'<td class="{style}" title="cell {index}">{html.escape(text)}'

    heads = ("" if col is None else f"+{col}" for col in picture.cols)
    table = f'<caption>{html.escape(panel.title)}</caption><tr><td class="gap">'
    table += "".join(f'<th scope="col">{head}' for head in heads)
    for row in picture.rows:
        if row is None:
            table += f'<tr><td class="gap"><td class="gap" colspan="{len(picture.cols)}">⋮'
        else:
            table += f'<tr><th scope="row">{row * SIDE}'
            table += "".join(cell(row, col) for col in picture.cols)
    return Markup(f'<table class="board">{table}</table>')


def excerpt(source: str, part: PartResult) -> Markup:
    """The lines around a part's faults or, if none is known, its function."""
    lines = source.expandtabs(4).split("\n")
    starts = [number for number, line in enumerate(lines, 1) if line.startswith("def ")]
    ends = [*starts[1:], len(lines) + 1]
    functions = [range(start, end) for start, end in zip(starts, ends, strict=False)]
    wanted: set[int] = set()
    for fault in part.lines:
        within = next((span for span in functions if fault in span), range(1, len(lines) + 1))
        wanted |= {number for number in within if abs(number - fault) <= AROUND}
    if not wanted:
        named = [span for span in functions if part.function in lines[span.start - 1]]
        wanted = set(named[-1][:MOST_LINES] if named else ())
    numbers = [number for number in sorted(wanted) if lines[number - 1].strip()]
    text = textwrap.dedent("\n".join(lines[number - 1][:MOST_COLUMNS] for number in numbers))
    text = re.sub(r"(?m)^( *)\1", r"\1", text)  # half the indentation, as a card is narrow
    items = (
        _item(f'value="{number}"', line, "wrong" if number in part.lines else "")
        for number, line in zip(numbers, text.split("\n"), strict=False)
    )
    return Markup(f'<ol class="listing">{"".join(items)}</ol>')


def linked(text: str, lines: Collection[int] = ()) -> Markup:
    """The text, with its `code` set as such, and a link wherever it names one of these lines."""

    def link(found: re.Match[str]) -> str:
        return f'<a href="#line{found[1]}">{found[0]}</a>' if int(found[1]) in lines else found[0]

    text = re.sub("`([^`]+)`", r"<code>\1</code>", html.escape(text))
    return Markup(_MENTION.sub(lambda said: _LINE.sub(link, said[0]), text))


def quoted(text: str, lines: Collection[int], source: str) -> Markup:
    """Each of these lines that the text names."""
    named = dict.fromkeys(map(int, _LINE.findall(" ".join(_MENTION.findall(text)))))
    quote = Markup('<pre class="code"><a href="#line{0}">line {0}</a><span>{1}</span></pre>')
    return Markup().join(
        quote.format(number, source.split("\n")[number - 1].strip()[:120])
        for number in named
        if number in lines
    )


def row_for(part: int, marks: float, mistake: Mistake) -> str:
    """The row of adjustments that gives these marks to everyone whose only fault it is."""
    row = "", part, f"{marks:g}", mistake.title, mistake.key
    return as_csv([row]).decode("utf-8-sig").strip()


def call_rows(calls: Sequence[str]) -> list[tuple[str, str, str]]:
    """The number, depth and text of each call, free of the line breaks that suit a terminal."""
    unwrapped = re.sub(r"\n {13,}", " ", "\n".join(calls[1:]))
    return re.findall(r"(?m)^ *(?:(\d+) +(\d+)  )?(.+)", unwrapped)


_templates = Environment(
    loader=PackageLoader("minesweeper.course.marking"),
    autoescape=True,
    undefined=StrictUndefined,
    trim_blocks=True,
    lstrip_blocks=True,
    auto_reload=False,
)
_templates.globals.update(GENERATOR=Markup(GENERATOR), MOST_LISTED=MOST_LISTED, State=State)
for helper in listing, board, excerpt, linked, quoted, row_for, call_rows, why_held:
    _templates.globals[helper.__name__] = helper
_templates.filters.update(
    marks=lambda value: "–" if value is None else f"{round(value, 2):g}",
    percent=lambda amount, whole: f"{amount / whole if whole else 0:.1%}",
    tone=lambda state: state.replace(" ", "-"),
)

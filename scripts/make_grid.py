"""Writes grid.xlsx, the students' map of the board: `python -m scripts.make_grid`."""

from pathlib import Path

from openpyxl import Workbook
from openpyxl.styles import Alignment, Border, Font, PatternFill, Side
from openpyxl.utils import get_column_letter

from minesweeper.engine.geometry import neighbour_table

SIDE = 16
TOP, LEFT = 5, 2  # the sheet's row and column of index 0
KEY = LEFT + SIDE + 1
INK, HEADING = "1F2937", "E5E7EB"
# What it is, its index, its colour, and its neighbours' colour.
EXAMPLES = [
    ("Corner", 0, "1D4ED8", "BFDBFE"),
    ("Edge", 95, "B45309", "FDE68A"),
    ("Middle", 151, "047857", "A7F3D0"),
]


def main() -> None:
    book = Workbook()
    book.properties.creator = None
    sheet = book.worksheets[0]
    sheet.title = "Grid"
    thin = Side(style="thin", color="9CA3AF")

    def box(row: int, col: int, value: int | str, fill: str, bold_ink: str | None = None) -> None:
        cell = sheet.cell(row, col, value)
        cell.fill = PatternFill("solid", fgColor=fill)
        cell.font = Font(name="Calibri", bold=bool(bold_ink), color=bold_ink or INK)
        cell.alignment = Alignment(horizontal="center", vertical="center")
        cell.border = Border(thin, thin, thin, thin)

    def shade(index: int, fill: str, bold_ink: str | None = None) -> None:
        box(TOP + index // SIDE, LEFT + index % SIDE, index, fill, bold_ink)

    def label(row: int, col: int, text: str, size: int = 11, bold: bool = False) -> None:
        cell = sheet.cell(row, col, text)
        cell.font = Font(name="Calibri", size=size, bold=bold, color=INK)
        cell.alignment = Alignment(horizontal="left", vertical="center", indent=int(col > KEY))

    label(1, 1, "The board as one list of 256 cells", size=16, bold=True)
    label(2, 1, "index = row * 16 + column. Rows and columns count from 0.")
    box(TOP - 1, LEFT - 1, "row \\ column", HEADING, INK)
    for line in range(SIDE):
        box(TOP - 1, LEFT + line, line, HEADING, INK)
        box(TOP + line, LEFT - 1, line, HEADING, INK)
    for index in range(SIDE * SIDE):
        shade(index, "FFFFFF")

    label(TOP - 1, KEY, "Key", bold=True)
    for number, (kind, index, strong, pale) in enumerate(EXAMPLES):
        around = neighbour_table(SIDE, SIDE)[index]
        shade(index, strong, "FFFFFF")
        for other in around:
            shade(other, pale)
        row = TOP + 3 * number
        box(row, KEY, "", strong)
        label(row, KEY + 1, f"{kind} cell {index}", bold=True)
        box(row + 1, KEY, "", pale)
        label(row + 1, KEY + 1, f"Its {len(around)} neighbours: {', '.join(map(str, around))}")

    widths = [13, *[5.5] * SIDE, 3, 5.5, 54]
    for col, width in enumerate(widths, 1):
        sheet.column_dimensions[get_column_letter(col)].width = width
    for row in range(TOP - 1, TOP + SIDE):
        sheet.row_dimensions[row].height = 28
    sheet.sheet_view.showGridLines = False
    sheet.page_setup.orientation = "landscape"
    sheet.sheet_properties.pageSetUpPr.fitToPage = True
    book.save(Path(__file__).resolve().parent.parent / "grid.xlsx")


if __name__ == "__main__":
    main()

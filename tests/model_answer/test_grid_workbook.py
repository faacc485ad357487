from collections import defaultdict

from openpyxl import load_workbook

from minesweeper.engine.paths import PROJECT_FILES


def test_the_map_has_every_index_and_shades_the_right_neighbours():
    sheet = load_workbook(PROJECT_FILES / "grid.xlsx").active
    cells = [cell for row in sheet["B5:Q20"] for cell in row]
    assert [cell.value for cell in cells] == list(range(256))
    shaded = defaultdict(list)
    for cell in cells:
        shaded[cell.fill.fgColor.rgb].append(cell.value)
    for neighbours in (
        [1, 16, 17],
        [78, 79, 94, 110, 111],
        [134, 135, 136, 150, 152, 166, 167, 168],
    ):
        assert neighbours in shaded.values()

from itertools import combinations

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from gui.board.viewport import Viewport
from gui.paint.box import Box
from gui.screens.layout import ScreenLayout, natural_size
from gui.screens.statistics import ticks
from gui.ui import SMALLEST
from minesweeper.engine.settings import PRESETS

sides = st.integers(1, 100)
windows = st.builds(
    Box, st.just(0), st.just(0), st.integers(SMALLEST[0], 3000), st.integers(SMALLEST[1], 2000)
)
ratios = st.sampled_from([1, 1.25, 1.5, 2])
seeded = settings(derandomize=True, deadline=None, max_examples=150)


def placed(rows, cols, window, ratio=1):
    viewport = Viewport(rows, cols)
    viewport.place(ScreenLayout.of(window, rows, cols).board, ratio)
    return viewport


@seeded
@given(windows, sides, sides, st.booleans())
def test_the_parts_of_the_window_lie_inside_it_and_apart(window, rows, cols, with_course):
    boxes = [box for box in vars(ScreenLayout.of(window, rows, cols, with_course)).values() if box]
    assert all(min(box[2:]) >= 50 and box.overlap(window) == pytest.approx(box) for box in boxes)
    assert not any(one.touches(other) for one, other in combinations(boxes, 2))


@seeded
@given(windows, sides, sides, ratios, st.integers(-9, 9), st.data())
def test_any_cell_can_be_brought_into_view_and_hit_in_its_corners(
    window, rows, cols, ratio, zoom, data
):
    viewport = placed(rows, cols, window, ratio)
    viewport.zoom(zoom)
    cell = data.draw(st.integers(0, rows * cols - 1))
    viewport.bring_into_view(cell)
    box = viewport.box_of(cell).inset(1.01)
    corners = [(x, y) for x in (box.x, box.right) for y in (box.y, box.bottom)]
    assert [viewport.cell_at(corner) for corner in corners] == [cell] * 4
    for length in viewport.side, viewport.box.x, viewport.box.y:
        assert length * ratio == pytest.approx(round(length * ratio))  # whole pixels are sharp


@pytest.mark.parametrize("board", PRESETS.values(), ids=list(PRESETS))
def test_a_preset_shows_whole_in_any_window_and_large_in_its_own(board):
    assert not placed(board.rows, board.cols, Box(0, 0, *SMALLEST)).overflows
    own = Box(0, 0, *natural_size(board.rows, board.cols))
    assert placed(board.rows, board.cols, own).side >= 32


@pytest.mark.parametrize("board", PRESETS.values(), ids=list(PRESETS))
@pytest.mark.parametrize("size", [(1920, 1050), (2560, 1400)])
def test_in_a_large_window_the_cards_stay_beside_the_board(board, size):
    window = Box(0, 0, *size)
    layout, viewport = ScreenLayout.of(window, *board.shape[:2]), placed(*board.shape[:2], window)
    assert viewport.side >= 52
    assert layout.card.x - viewport.box.right < 32
    assert abs(layout.counters.y - viewport.box.y) < 16


def test_in_a_tall_window_the_card_has_the_height_that_the_board_leaves():
    window = Box(0, 0, 700, 1200)
    assert ScreenLayout.of(window, 16, 16).card.height > 400
    assert placed(16, 16, window).side == (700 - 32) // 16


def test_row_0_is_at_the_top_and_rows_are_not_columns():
    viewport = placed(3, 7, Box(0, 0, 900, 600))
    box = viewport.box
    assert box.width / box.height == pytest.approx(7 / 3)
    assert viewport.cell_at((box.right - 1, box.y)) == 6
    assert viewport.cell_at((box.x, box.bottom - 1)) == 14
    assert viewport.cell_at((box.right, box.y)) is None


def test_zooming_keeps_the_cell_under_the_pointer():
    viewport = placed(100, 100, Box(0, 0, 1200, 700))
    point = viewport.box_of(4540).centre
    for notches in 1, 1, 2, -3, -2:
        viewport.zoom(notches, point)
        assert viewport.cell_at(point) == 4540


def test_a_large_board_starts_legible_and_can_be_shown_whole():
    viewport = placed(100, 100, Box(0, 0, 1200, 700))
    assert viewport.overflows and viewport.side == 24
    viewport.pan(10_000, 10_000)
    assert viewport.box[:2] == viewport.area[:2]
    viewport.fit()
    assert not viewport.overflows


@pytest.mark.parametrize("highest", [0, 0.03, 0.62, 1, 4.99, 5.01, 108, 86_400])
def test_the_chart_has_a_few_levels_that_reach_the_highest_value(highest):
    levels = ticks(highest)
    assert levels[0] == 0 and levels[-1] >= highest and 3 <= len(levels) <= 6

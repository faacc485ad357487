"""Which parts of the window differ from one frame to the next.

Without a graphics card every pixel costs, and a move changes very few of them.
"""

from collections.abc import Iterator
from itertools import zip_longest

from gui.paint.box import Box
from gui.paint.canvas import Canvas, Layer, TileGrid


def damage(old: Canvas | None, new: Canvas) -> list[Box]:
    """Boxes, in the screen's pixels, outside of which the two pictures are the same."""
    if old is None or _outline(old) != _outline(new):
        return [Box(*new.layers[0].clip)]
    found = (_bounds(list(_changes(*pair))) for pair in zip(old.layers, new.layers, strict=True))
    return [box for box in found if box]


def _outline(canvas: Canvas) -> object:
    return canvas.theme, [(layer.clip, layer.grid and layer.grid[:2]) for layer in canvas.layers]


def _changes(old: Layer, new: Layer) -> Iterator[Box]:
    if old.grid and new.grid and old.grid != new.grid:
        yield from _changed_rows(old.grid, new.grid)
    before, after = set(old.stamps), set(new.stamps)
    # A stamp that both frames have can still have moved above or below another.
    kept = [it for it in old.stamps if it in after], [it for it in new.stamps if it in before]
    reordered = {it for pair in zip_longest(*kept) if pair[0] != pair[1] for it in pair if it}
    for stamp in (before ^ after) | reordered:
        yield Box(*stamp.place)


def _changed_rows(old: TileGrid, new: TileGrid) -> Iterator[Box]:
    x, y, width, _ = new.place
    side = width // new.cols
    for row, start in enumerate(range(0, len(new.faces), new.cols)):
        was, now = old.faces[start : start + new.cols], new.faces[start : start + new.cols]
        if was != now:
            cols = [col for col in range(new.cols) if was[col] != now[col]]
            yield Box(x + cols[0] * side, y + row * side, (cols[-1] - cols[0] + 1) * side, side)


def _bounds(boxes: list[Box]) -> Box | None:
    if not boxes:
        return None
    x, y = min(it.x for it in boxes), min(it.y for it in boxes)
    return Box(x, y, max(it.right for it in boxes) - x, max(it.bottom for it in boxes) - y)

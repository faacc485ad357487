"""Drawing on a board with the mouse and the keys, and the palette that says what is drawn."""

from collections.abc import Iterator, Mapping
from functools import partial

from gui.board.mouse import Button
from gui.board.view import BoardView
from gui.paint import widgets
from gui.paint.box import Box, Point
from gui.paint.canvas import Art, Canvas, Command, Control
from gui.paint.tiles import tile_art
from minesweeper.play.display import Face, View
from minesweeper.play.editor import Draft, DraftEditor

Palette = Mapping[int, tuple[str, str]]  # each face's name and key
POSITION_PALETTE: Palette = {
    Face.HIDDEN: ("Hidden", "x"),
    Face.FLAG: ("Flag", "f"),
    0: ("Blank", "0"),
    **{number: (f"Number {number}", str(number)) for number in range(1, 9)},
}
LAYOUT_PALETTE: Palette = {Face.HIDDEN: ("No mine", "x"), Face.MINE: ("Mine", "m")}


class Brush:
    def __init__(self, draft: Draft, palette: Palette, face: int) -> None:
        self.editor, self._palette, self._face = DraftEditor(draft), palette, face
        self._view = BoardView(View(draft.cols, draft.faces, None, None))
        self._stroke: tuple[int, Draft] | None = None  # the face, and the draft that it began on

    @property
    def view(self) -> BoardView:
        """A board of the same size keeps its zoom and its cursor."""
        draft, viewport = self.editor.draft, self._view.viewport
        if (draft.rows, draft.cols) != (viewport.rows, viewport.cols):
            self._view = BoardView(View(draft.cols, draft.faces, None, None))
        return self._view

    # The mouse

    def press(self, point: Point, button: Button, keys: frozenset[str]) -> None:
        view, draft = self.view, self.editor.draft
        if (cell := view.viewport.cell_at(point)) is None:
            return
        if button is Button.MIDDLE or "shift" in keys:
            self._view.dragged_from = point
            return
        face = self._face
        if button is Button.RIGHT or "ctrl" in keys:
            face = Face.FLAG if Face.FLAG in self._palette else Face.HIDDEN
        view.hovered = cell
        view.cursor, self._stroke = None, (self._toggled(cell, face), draft)
        self.point(point)

    def point(self, point: Point | None) -> bool:
        view, draft = self.view, self.editor.draft
        if view.drag(point):
            return True
        before, view.hovered = view.hovered, view.viewport.cell_at(point) if point else None
        if self._stroke and view.hovered is not None:
            face, since = self._stroke
            cells = _line(view.hovered if before is None else before, view.hovered, draft.cols)
            self.editor.change(draft.painted(cells, face), since)
        return view.hovered != before or self.editor.draft is not draft

    def let_go(self) -> None:
        self._stroke = self._view.dragged_from = None

    def _toggled(self, cell: int, face: int) -> int:
        return Face.HIDDEN if self.editor.draft.faces[cell] == face else face

    # The keyboard

    @property
    def keys(self) -> dict[str, Command]:
        cols = self.editor.draft.cols
        steps = {"left": -1, "right": 1, "up": -cols, "down": cols}
        keys: dict[str, Command] = {key: partial(self._step, it) for key, it in steps.items()}
        keys |= {key: partial(self._type, face) for face, (_, key) in self._palette.items()}
        return keys | {"space": self._dab, "backspace": self._rub_out}

    def _step(self, by: int) -> None:
        """Left and right run on from row to row, as in a text."""
        view = self.view
        if view.cursor is None:
            view.cursor = view.hovered or 0
        elif 0 <= view.cursor + by < len(self.editor.draft.faces):
            view.cursor += by
        view.look_at(view.cursor)

    @property
    def target(self) -> int | None:
        return self.view.hovered if self.view.cursor is None else self.view.cursor

    def _put(self, face: int) -> None:
        if self.target is not None:
            self.editor.change(self.editor.draft.painted([self.target], face))

    def _type(self, face: int) -> None:
        self._choose(face)
        self._put(face)
        if self.view.cursor is not None:
            self._step(1)

    def _dab(self) -> None:
        if self.target is not None:
            self._put(self._toggled(self.target, self._face))

    def _rub_out(self) -> None:
        if self.view.cursor is not None:
            self._step(-1)
        self._put(Face.HIDDEN)

    # The palette

    def _choose(self, face: int) -> None:
        self._face = face

    def draw_palette(self, canvas: Canvas, box: Box) -> None:
        theme, count = canvas.theme, len(self._palette)
        side = min(box.height, box.width // count)
        row = Box.around(box.centre, side * count, side)
        for place, (face, (name, key)) in zip(
            row.columns(count, 0), self._palette.items(), strict=True
        ):
            control = Control(
                name, place, partial(self._choose, face), tip=f"{name} ({key.upper()})"
            )
            widgets.surface(canvas, control, theme.gold if face == self._face else None)
            pixels = round((side - 6) * canvas.ratio)
            shown = 0 if self._palette is LAYOUT_PALETTE and face == Face.HIDDEN else face
            canvas.image(Art(tile_art, (shown, pixels, theme)), place.inset(3))


def _line(start: int, end: int, cols: int) -> Iterator[int]:
    """A quick drag jumps over cells."""
    (row, col), (to_row, to_col) = divmod(start, cols), divmod(end, cols)
    steps = max(abs(to_row - row), abs(to_col - col), 1)
    for share in (step / steps for step in range(steps + 1)):
        yield round(row + (to_row - row) * share) * cols + round(col + (to_col - col) * share)

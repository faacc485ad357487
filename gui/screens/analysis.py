"""The screen where a position is drawn and explained, or a layout is drawn and shared."""

from collections.abc import Callable, Iterator, Mapping
from dataclasses import replace
from functools import partial

from gui.background import Latest
from gui.board.view import BoardView
from gui.paint import widgets
from gui.paint.box import Box, Point
from gui.paint.canvas import Canvas, Command, Control
from gui.paint.field import Field
from gui.paint.fonts import BODY, SMALL, STRONG
from gui.paint.widgets import Flow, Scroller
from gui.screens import parts
from gui.screens.home import Home
from gui.screens.layout import GAP, MARGIN, SIDE, bar_and_body, natural_size
from gui.screens.section import draw_tabs
from gui.theme import mix
from gui.ui import Button, Screen
from minesweeper.engine.board import Face
from minesweeper.engine.errors import InputError
from minesweeper.engine.notations import TypedPosition, mine_text, position_text
from minesweeper.engine.position import Position
from minesweeper.engine.textboard import Layout
from minesweeper.engine.wording import counted
from minesweeper.play.display import Pager, View
from minesweeper.play.editor import Draft, DraftEditor, Findings
from minesweeper.play.record import SharedBoard

Palette = Mapping[int, tuple[str, str]]  # each face's name and key
Buttons = Mapping[str, tuple[str, Command | None]]  # by name: the key to show, and the command
POSITION_PALETTE: Palette = {
    Face.HIDDEN: ("Hidden", "x"),
    Face.FLAG: ("Flag", "f"),
    0: ("Blank", "0"),
    **{number: (f"Number {number}", str(number)) for number in range(1, 9)},
}
LAYOUT_PALETTE: Palette = {Face.HIDDEN: ("No mine", "x"), Face.MINE: ("Mine", "m")}

ROW = 34
CONTROLS = 4 * ROW + 34  # the fields and the buttons
PALETTE = 48
_HOW_TO_DRAW = (
    "Pick a tile under the board and click or drag, or point at a cell and type its number. "
    "A right click flags. You can also paste a position, or drop its file here."
)
_HOW_TO_LAY = (
    "Click or drag to lay mines, and again to take them away. "
    "Then play the board, unranked, or share it as a code or a file."
)


class Sheet:
    """A position or a layout. Each has its own undoing, zoom and chosen face."""

    def __init__(self, palette: Palette, face: int) -> None:
        self.editor, self.palette, self.face = DraftEditor(Draft.blank(9, 9)), palette, face
        self.view: BoardView | None = None


class DrawingScreen(Screen):
    """A screen whose pointer and keys draw on a board."""

    _sheet: Sheet
    _stroke: tuple[int, Draft] | None = None  # the face, and the draft that it began on

    @property
    def draft(self) -> Draft:
        return self._sheet.editor.draft

    @property
    def view(self) -> BoardView:
        """A board of the same size keeps its zoom and its cursor."""
        draft, view = self.draft, self._sheet.view
        if not view or (draft.rows, draft.cols) != (view.viewport.rows, view.viewport.cols):
            view = self._sheet.view = BoardView(View(draft.cols, draft.faces, None, None))
        return view

    # The mouse

    def press(self, point: Point, button: Button, keys: frozenset[str]) -> None:
        view, draft = self.view, self.draft
        if (cell := view.viewport.cell_at(point)) is None:
            return
        if button is Button.MIDDLE or "shift" in keys:
            view.dragged_from = point
            return
        face = self._sheet.face
        if button is Button.RIGHT or "ctrl" in keys:
            face = Face.FLAG if Face.FLAG in self._sheet.palette else Face.HIDDEN
        view.hovered = cell
        view.cursor, self._stroke = None, (self._toggled(cell, face), draft)
        self.point(point)

    def point(self, point: Point | None) -> bool:
        view, draft = self.view, self.draft
        if view.drag(point):
            return True
        before, view.hovered = view.hovered, view.viewport.cell_at(point) if point else None
        if self._stroke and view.hovered is not None:
            face, since = self._stroke
            cells = _line(view.hovered if before is None else before, view.hovered, draft.cols)
            self._sheet.editor.change(draft.painted(cells, face), since)
        return view.hovered != before or self.draft is not draft

    def release(self, point: Point, button: Button) -> None:
        self.blur()

    def blur(self) -> None:
        self._stroke = self.view.dragged_from = None

    def wheel(self, point: Point, across: float, down: float, keys: frozenset[str]) -> None:
        self.view.wheel(point, across, down, keys)

    def _toggled(self, cell: int, face: int) -> int:
        return Face.HIDDEN if self.draft.faces[cell] == face else face

    # The keyboard

    @property
    def keys(self) -> dict[str, Command]:
        cols = self.draft.cols
        steps = {"left": -1, "right": 1, "up": -cols, "down": cols}
        keys: dict[str, Command] = {key: partial(self._step, by) for key, by in steps.items()}
        keys |= {key: partial(self._type, face) for face, (_, key) in self._sheet.palette.items()}
        return keys | {"space": self._dab, "backspace": self._rub_out}

    def _step(self, by: int) -> None:
        """Left and right run on from row to row, as in a text."""
        view = self.view
        if view.cursor is None:
            view.cursor = view.hovered or 0
        elif 0 <= view.cursor + by < len(self.draft.faces):
            view.cursor += by
        view.look_at(view.cursor)

    @property
    def _target(self) -> int | None:
        return self.view.hovered if self.view.cursor is None else self.view.cursor

    def _put(self, face: int) -> None:
        if self._target is not None:
            self._sheet.editor.change(self.draft.painted([self._target], face))

    def _type(self, face: int) -> None:
        self._choose(face)
        self._put(face)
        if self.view.cursor is not None:
            self._step(1)

    def _dab(self) -> None:
        if self._target is not None:
            self._put(self._toggled(self._target, self._sheet.face))

    def _rub_out(self) -> None:
        if self.view.cursor is not None:
            self._step(-1)
        self._put(Face.HIDDEN)

    # The palette

    def _choose(self, face: int) -> None:
        self._sheet.face = face

    def _draw_palette(self, canvas: Canvas, box: Box) -> None:
        theme, count = canvas.theme, len(self._sheet.palette)
        side = min(box.height, box.width // count)
        places = Box.around(box.centre, side * count, side).columns(count, 0)
        for place, (face, (name, key)) in zip(places, self._sheet.palette.items(), strict=True):
            control = Control(name, place, partial(self._choose, face), tip=name, key=key.upper())
            widgets.surface(canvas, control, theme.gold if face == self._sheet.face else None)
            shown = 0 if self._sheet.palette is LAYOUT_PALETTE and face == Face.HIDDEN else face
            canvas.tile(shown, place.inset(3))


def _line(start: int, end: int, cols: int) -> Iterator[int]:
    """A quick drag jumps over cells."""
    (row, col), (to_row, to_col) = divmod(start, cols), divmod(end, cols)
    steps = max(abs(to_row - row), abs(to_col - col), 1)
    for share in (step / steps for step in range(steps + 1)):
        yield round(row + (to_row - row) * share) * cols + round(col + (to_col - col) * share)


class AnalysisScreen(DrawingScreen):
    def __init__(self, home: Home) -> None:
        self.ui, self._home = home.ui, home
        self._position = Sheet(POSITION_PALETTE, 1)
        self._layout = Sheet(LAYOUT_PALETTE, Face.MINE)
        self._sheet = self._position
        self._scroller = Scroller("Scroll the card")
        self._solver = Latest[Findings]()
        self._findings: Findings | None = None  # of the position on show, and no earlier one
        self._pager = Pager(())
        self._typed_on: Draft | None = None  # the draft before the size was typed
        self._mistyped = ""
        self._wanted_size: Point | None = None
        self.fields = tuple(Field(name, "", limit=5) for name in ("Rows", "Columns", "Mines"))

    @property
    def natural_size(self) -> Point | None:
        """The window widens for a board that is brought in, but keeps still while one is drawn."""
        return self._wanted_size

    def take(self, board: Position | TypedPosition | Layout | SharedBoard) -> None:
        if isinstance(board, SharedBoard):
            board = Layout(board.settings.rows, board.settings.cols, board.mines)
        if isinstance(board, Layout):
            self._sheet, draft = self._layout, Draft.of_layout(board)
        else:
            self._sheet, draft = self._position, Draft.of_position(board)
        self._sheet.editor.change(draft)
        self._wanted_size = natural_size(board.rows, board.cols) if board.cols > 16 else None
        self._typed_on = self.ui.control_state.focused = None
        self.blur()

    # Input

    @property
    def keys(self) -> dict[str, Command]:
        keys = self._home.section_keys | self.view.keys | super().keys
        keys["enter"] = self.blur  # like any key of the screen, it leaves a field
        keys["ctrl+shift+z"] = self._sheet.editor.redo
        return keys | {"g": partial(self._turn, -1), "h": partial(self._turn, 1)}

    def edited(self) -> None:
        """From the board as it was before the typing: the 1 of 16 must not crop it for good."""
        since = self._typed_on = self._typed_on or self.draft
        try:
            rows, cols, mines = (field.number for field in self.fields)
            self._sheet.editor.change(since.resized(rows or 0, cols or 0, mines), since)
            self._mistyped = ""
        except InputError as error:
            self._mistyped = f"{str(error).capitalize()}."

    # Commands

    def _switch(self, sheet: Sheet) -> None:
        self._sheet = sheet

    def _clear(self) -> None:
        self._sheet.editor.change(Draft.blank(self.draft.rows, self.draft.cols))

    def _turn(self, by: int) -> None:
        if self._findings:
            self._pager.turn(by)
            self.view.look_at(*self._pager.page.area, *self._pager.page.marks)

    def _copy(self, write: Callable[[Position], str], form: str) -> None:
        position = self._findings.position if self._findings else self.draft.counted_position()
        self.ui.host.set_clipboard_text(write(position))
        news = f"Position copied as {form}"
        if self.draft.mines is None:
            news += f", with an assumed count of {position.mines}"
        self.ui.tell(news)

    @property
    def _playable(self) -> Draft:
        if set(self.draft.faces) != {Face.HIDDEN, Face.MINE}:
            raise InputError("a layout needs at least one mine and one safe cell")
        return self.draft

    # Keeping up with the edits

    def _follow_position(self, canvas: Canvas) -> None:
        is_asked = self._sheet is self._position and not self.draft.is_blank
        answer = self._solver.answer(canvas, Findings.of, self.draft) if is_asked else None
        before, self._findings = self._findings, answer.result() if answer else None
        if self._findings and self._findings is not before:
            self._pager, self._scroller.offset = Pager(self._findings.pages), 0
            self.view.look_at(*self._findings.at_fault)

    def _follow_fields(self, focused: str | None) -> None:
        if any(field.name == focused for field in self.fields):
            return
        draft, self._typed_on, self._mistyped = self.draft, None, ""
        texts = str(draft.rows), str(draft.cols), "" if draft.mines is None else str(draft.mines)
        self.fields = tuple(
            field if field.text == text else Field(field.name, text, field.limit)
            for field, text in zip(self.fields, texts, strict=True)
        )

    # Drawing

    def draw(self, canvas: Canvas) -> None:
        self._follow_fields(self.ui.control_state.focused)
        self._follow_position(canvas)
        bar, body = bar_and_body(canvas.box)
        if body.width < 2.4 * SIDE:
            strip, board = body.cut_bottom(max(CONTROLS, body.height * 0.3), 4)
            controls, card = strip.cut_left(210, GAP)
        else:
            column, board = body.cut_right(SIDE, MARGIN)
            controls, card = column.cut_top(CONTROLS, GAP)
        setup, actions = controls.cut_top(CONTROLS)[0].cut_top(2 * ROW + 22, 6)
        palette, board = board.cut_bottom(min(PALETTE, board.width // 12), 6)
        self._draw_board(canvas, board)
        self._draw_palette(canvas, palette)
        self._draw_setup(canvas, setup)
        self._draw_card(canvas, card)
        self._draw_actions(canvas, actions)
        bar = draw_tabs(canvas, bar, self._home, "Analysis")
        self.view.draw_zoom_buttons(canvas, bar.cut_left(44)[1])
        parts.title_bar(canvas, bar, "Analysis board" if bar.width > 285 else "", "", self.ui.close)

    def _draw_board(self, canvas: Canvas, box: Box) -> None:
        draft, view, findings = self.draft, self.view, self._findings
        if findings:
            view.show(findings.view(draft, self._pager.page))
        else:
            faces = draft.numbered if self._sheet is self._layout else draft.faces
            view.show(View(draft.cols, faces, None, None))
        view.draw(canvas, box)
        with canvas.clipped(box):
            for cell in findings.at_fault if findings else ():
                place = view.viewport.box_of(cell)
                canvas.fill(place.inset(1), canvas.theme.blast, place.width * 0.16, opacity=0.2)
                canvas.icon("frame", place.centre, place.width, canvas.theme.blast)

    def _draw_setup(self, canvas: Canvas, box: Box) -> None:
        flow, sheets = Flow(canvas, box), {"Position": self._position, "Layout": self._layout}
        widgets.choice(canvas, flow.row(ROW, gap=4), sheets, self._sheet, self._switch)
        labels, boxes = flow.row(18).columns(3, 6), flow.row(ROW).columns(3, 6)
        assumed = f"{self._findings.position.mines}?" if self._findings else "?"
        for field, label, place in zip(self.fields, labels, boxes, strict=True):
            canvas.text(field.name, label, SMALL, canvas.theme.muted)
            if field.name != "Mines":
                field.draw(canvas, place, "1 to 100")
            elif self._sheet is self._position:
                field.draw(canvas, place, assumed)
            else:
                canvas.text(str(self.draft.faces.count(Face.MINE)), place, STRONG)

    def _draw_card(self, canvas: Canvas, box: Box) -> None:
        theme, findings = canvas.theme, self._findings
        is_impossible = bool(findings and findings.is_impossible)
        colour = mix(theme.card, theme.bad, 0.12 if is_impossible else 0)
        with self._scroller.card(canvas, box, colour) as flow:
            if self._mistyped:
                flow.paragraph(self._mistyped, BODY, theme.bad)
            if findings:
                look = ("warning", theme.bad) if is_impossible else ("bulb", theme.gold)
                if self.draft.mines is None and not is_impossible:
                    assumed = counted(findings.position.mines, "mine")
                    caveat = f"No mine count given: assuming {assumed}."
                    flow.paragraph(caveat, SMALL, theme.warning)
                parts.explanation(flow, self._pager, *look)
                self._draw_card_buttons(flow, findings.mending_count)
                if chance := findings.chance_of_winning(self._target):
                    flow.paragraph(chance)
                if findings.risks and findings.risks.note:
                    flow.note(findings.risks.note, SMALL)
            elif self._sheet is self._layout:
                flow.heading("Draw a layout", "mine", theme.text)
                flow.paragraph(_HOW_TO_LAY)
            elif self.draft.is_blank:
                flow.heading("Draw a position", "percent", theme.accent)
                flow.paragraph(_HOW_TO_DRAW)
            else:
                flow.note("Working it out…")

    def _draw_card_buttons(self, flow: Flow, mines: int | None) -> None:
        if mines is not None:
            mend = partial(self._sheet.editor.change, replace(self.draft, mines=mines))
            name = f"Use {counted(mines, 'mine')}"
            widgets.button(flow.canvas, flow.row(32, gap=6), name, mend, look="primary")
        else:
            parts.page_buttons(flow, self._pager, self._turn)

    def _draw_actions(self, canvas: Canvas, box: Box) -> None:
        editor = self._sheet.editor
        upper: Buttons = {
            "Undo": ("Ctrl+Z", editor.undo if editor.earlier else None),
            "Redo": ("Ctrl+Y", editor.redo if editor.undone else None),
            "Clear": ("Ctrl+N", self._clear),
            "Paste": ("Ctrl+V", self._home.paste),
        }
        lower: Buttons = {
            "Copy as text": ("Ctrl+C", partial(self._copy, position_text, "text")),
            "Copy as .mine": ("Ctrl+M", partial(self._copy, mine_text, ".mine")),
        }
        if self._sheet is self._layout:
            lower = {
                "Copy code": ("Ctrl+C", lambda: parts.copy_code(self.ui, self._playable.shared)),
                "Save MBF": ("Ctrl+S", lambda: parts.save_layout(self.ui, self._playable.layout)),
                "Play it": ("P", lambda: self._home.play_known_board(self._playable.layout)),
            }
        for row, buttons in zip(box.cut_top(ROW, 6), (upper, lower), strict=True):
            room = row.width - 4 * (len(buttons) - 1)
            widths = [canvas.width(name, STRONG) + 10 for name in buttons]
            for (name, (key, click)), width in zip(buttons.items(), widths, strict=True):
                place, row = row.cut_left(room * width / sum(widths), 4)
                look: widgets.Look = "primary" if name == "Play it" else "raised"
                widgets.button(canvas, place, name, click, key=key, look=look)

"""Choosing a board: a preset, a custom size, or a friend's code."""

from collections.abc import Callable
from dataclasses import replace
from functools import partial

from gui.paint import widgets
from gui.paint.box import Box
from gui.paint.canvas import Canvas, Command, Control
from gui.paint.field import Field
from gui.paint.flow import Flow
from gui.paint.fonts import SMALL, STRONG
from gui.screens import parts
from gui.screens.current import CurrentGame
from gui.screens.dialogs.dialog import Dialog
from gui.ui import UI
from minesweeper.engine.errors import InputError
from minesweeper.engine.settings import LEVELS, PRESETS, Level, Settings
from minesweeper.play.display import LEVELS_MEAN


class BoardsDialog(Dialog):
    title = "Choose a board"

    def __init__(
        self, ui: UI, current: CurrentGame, choose: Callable[[Settings], None], paste: Command
    ) -> None:
        super().__init__(ui)
        self._current, self._choose, self._paste = current, choose, paste
        sizes = zip(("Rows", "Columns", "Mines"), self._board.shape, strict=True)
        self.fields = tuple(Field(name, str(size), limit=5) for name, size in sizes)

    @property
    def _board(self) -> Settings:
        return self._current.next_board

    @property
    def keys(self) -> dict[str, Command]:
        presets = {str(n): partial(self._start, it) for n, it in enumerate(PRESETS.values(), 1)}
        return super().keys | presets | {"enter": self._start_custom, "ctrl+v": self._paste}

    def fill(self, flow: Flow) -> None:
        canvas, theme = flow.canvas, flow.canvas.theme
        for box, preset in zip(flow.row(128, gap=12).columns(3, 10), PRESETS.values(), strict=True):
            self._preset(canvas, box, preset)
        detail = "Only boards that logic alone can clear"
        if self._board.variant != self._current.game.settings.variant:
            detail += ". From the next game" if self._board.no_guess else ". Off from the next game"
        widgets.switch(
            canvas, flow.row(48, gap=8), "No guessing", detail, self._board.no_guess, self._flip
        )
        if self._board.no_guess:
            levels: dict[str, Level | None] = {"Any": None, **{it.title(): it for it in LEVELS}}
            widgets.choice(canvas, flow.row(34, gap=4), levels, self._board.level, self._set_level)
            canvas.text(LEVELS_MEAN[self._board.level], flow.row(18, gap=8), SMALL, theme.muted)
        flow.rule()
        flow.label("Custom")
        labels, boxes = flow.row(20).columns(4), flow.row(40, gap=8).columns(4)
        for field, label, box in zip(self.fields, labels, boxes, strict=False):
            canvas.text(field.name, label, SMALL, theme.muted)
            field.draw(canvas, box, "a quarter" if field.name == "Mines" else "1 to 100")
        try:
            custom = self._custom()
            note, start = (
                f"Mines on {custom.mines / custom.cells:.0%} of the cells",
                self._start_custom,
            )
        except InputError as error:
            note, start = str(error).capitalize(), None
        widgets.button(canvas, boxes[3], "Start", start, look="primary" if start else "plain")
        canvas.text(note, flow.row(18, gap=10), SMALL, theme.muted if start else theme.bad)
        flow.rule()
        widgets.button(
            canvas, flow.row(38), "Paste a board", self._paste, icon="copy", key="Ctrl+V"
        )

    def _preset(self, canvas: Canvas, box: Box, preset: Settings) -> None:
        theme, name = canvas.theme, preset.board_type
        if preset.shape == self._board.shape:
            canvas.fill(box.inset(-2), theme.accent, 12)
        widgets.surface(canvas, Control(name, box, partial(self._start, preset)), theme.control, 10)
        picture, words = box.inset(6, 12).cut_top(60, 6)
        rows, cols = preset.rows // 3, preset.cols // 3  # the board in miniature
        little = Box.around(picture.centre, cols * 11, rows * 11)
        for row in range(rows):
            for col in range(cols):
                canvas.fill(Box(little.x + col * 11, little.y + row * 11, 10, 10), theme.tile_top)
        upper, lower = words.cut_top(20)
        canvas.text(name, upper, STRONG, align="centre")
        canvas.text(parts.shape_text(preset), lower, SMALL, theme.muted, "centre")

    def _flip(self) -> None:
        self._current.choose_variant(not self._board.no_guess)

    def _set_level(self, level: Level | None) -> None:
        self._current.choose_variant(True, level)

    def _custom(self) -> Settings:
        rows, cols, mines = (field.number for field in self.fields)
        if rows is None or cols is None:
            raise InputError("give the rows and the columns")
        return Settings(rows, cols, mines)

    def _start_custom(self) -> None:
        self._start(self._custom())

    def _start(self, board: Settings) -> None:
        self._choose(replace(board, **self._board.variant))

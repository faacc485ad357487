"""The history, one game to a row under its filters, and the dialog that opens a replay file."""

from collections.abc import Mapping
from concurrent.futures import Future
from dataclasses import replace
from datetime import date, timedelta
from functools import partial
from os.path import expanduser, isdir
from pathlib import Path
from typing import Any

from gui.background import in_background
from gui.paint import widgets
from gui.paint.box import Box
from gui.paint.canvas import Canvas, Command, Control
from gui.paint.field import Field
from gui.paint.fonts import BODY, CAPITALS, SMALL
from gui.paint.widgets import Flow
from gui.screens.dialogs import Dialog, OptionsDialog, option
from gui.screens.layout import GAP
from gui.screens.section import Section, Tab
from gui.ui import UI
from minesweeper.engine.errors import MinesweeperError
from minesweeper.engine.wording import counted, date_text
from minesweeper.play import display
from minesweeper.records.files import SUFFIXES, browse, records_folder
from minesweeper.records.history import Entry, Outcome
from minesweeper.records.listing import ORDERS, Listing, entries, save_csv

PAGE = 50
ROW = 34
ICON = 24
# The width that each column needs. A narrow window drops the extras, in their order.
COLUMNS = {
    "Result": 108,
    "Board": 136,
    "Name": 80,
    "Played": 130,
    "Time": 66,
    "3BV": 50,
    "3BV/s": 60,
    "Efficiency": 90,
    "Notes": 130,
}
EXTRAS = "Name", "3BV", "Notes", "Efficiency", "3BV/s"
WIDE = 900
PERIODS = {"Today": 1, "Last 7 days": 7, "Last 30 days": 30, "Last 365 days": 365}

MAX_LISTED = 100  # folders, and as many replays
MAX_PATH = 1000
LEAST_HEIGHT = 380  # so that the buttons keep still from folder to folder


class HistoryPage(Tab):
    def __init__(self, section: Section) -> None:
        super().__init__(section)
        self._listing = Listing()
        self._ids: list[int] = []
        self._first = 0
        self._entries: list[Entry] = []
        self._filters: dict[str, Mapping[Any, str]] = {}  # the options for each field of a Listing
        self._saving: Future[Path] | None = None

    def load(self) -> None:
        days = {date.today() - timedelta(days - 1): text for text, days in PERIODS.items()}
        boards = {board: board.board_type for board in self.history.board_types()}
        self._filters = {
            "board": {None: "All boards", **boards},
            "outcome": {None: "All results", **{end: end.capitalize() for end in Outcome}},
            "ranked": {None: "All games", True: "Ranked", False: "Unranked"},
            "since": {None: "All time", **days},
        }
        if len(names := self.history.names()) > 1:
            players = {name: display.player_text(name) for name in names}
            self._filters["name"] = {None: "All names", **players}
        self._ids = self._listing.ids(self.history)
        self.turn(0)

    def turn(self, step: int) -> None:
        if 0 <= self._first + step * PAGE < len(self._ids):
            self._first += step * PAGE
        self._entries = list(entries(self.history, self._ids[self._first : self._first + PAGE]))

    @property
    def caption(self) -> tuple[str, str]:
        """How many games there are, and which are on show if not all."""
        shown = f"{self._first + 1:,} to {self._first + len(self._entries):,}"
        return counted(len(self._ids), "game"), shown if len(self._ids) > PAGE else ""

    def _filter(self, field: str, value: Any) -> None:
        """The page is read again when the dialog closes."""
        self._listing, self._first = replace(self._listing, **{field: value}), 0

    def _ask(self, field: str) -> None:
        chosen, choose = getattr(self._listing, field), partial(self._filter, field)
        self.ui.open(OptionsDialog(self.ui, "Show", self._filters[field], chosen, choose))

    def _sort(self, column: str) -> None:
        self._listing, self._first = self._listing.sorted_by(column), 0
        self.section.from_top()

    def _save(self) -> None:
        self._saving = in_background(partial(save_csv, self.history, self._ids))

    def follow_saving(self, canvas: Canvas) -> None:
        if self._saving and not canvas.awaits(self._saving):
            saving, self._saving = self._saving, None
            try:
                self.ui.tell(f"Saved as {saving.result()}")
            except MinesweeperError as error:
                self.ui.complain(str(error))

    def fill(self, flow: Flow, room: float) -> None:
        canvas, is_wide = flow.canvas, flow.box.width > WIDE
        row = flow.row(34, GAP)
        actions, filters = row.cut_right(290, 20) if is_wide else (flow.row(34, GAP), row)
        self._draw_filters(canvas, filters)
        left, right = actions.columns(2, 6)
        button = partial(widgets.button, canvas, look="raised")
        button(left, "Open a replay", self.section.home.choose_replay, icon="folder", key="Ctrl+O")
        save = self._save if self._ids and not self._saving else None
        button(right, "Saving…" if self._saving else "Save as CSV", save, icon="save")
        box = flow.row(ROW * max(len(self._entries), 2) + 52)
        widgets.card(canvas, box)
        table = Flow(canvas, box.inset(16, 10))
        columns = _columns(table.box.width, has_names="name" in self._filters)
        self._draw_header(canvas, _cells(table.row(30), columns))
        for entry in self._entries:
            _draw_game(canvas, table.row(ROW), entry, columns, partial(self.watch, entry))
        if not self._entries:
            has_games = len(self._filters["board"]) > 1
            empty = (
                "No game fits these filters." if has_games else "Your games will be listed here."
            )
            canvas.text(empty, table.row(2 * ROW), BODY, canvas.theme.muted, "centre")

    def _draw_filters(self, canvas: Canvas, box: Box) -> None:
        theme = canvas.theme
        for place, field in zip(box.columns(len(self._filters), 6), self._filters, strict=True):
            chosen = getattr(self._listing, field)
            ground, ink = (
                (theme.card, theme.text) if chosen is None else (theme.primary, theme.on_colour)
            )
            control = Control(f"Filter by {field}", place, partial(self._ask, field))
            widgets.surface(canvas, control, ground)
            arrow, words = place.inset(10 if place.width > 115 else 4, 0).cut_right(10)
            text = self._filters[field].get(chosen, str(chosen))  # midnight moves the periods
            canvas.text(text, words, BODY if place.width > 115 else SMALL, ink)
            canvas.icon("down", arrow.centre, 12, ink)

    def _draw_header(self, canvas: Canvas, cells: dict[str, Box]) -> None:
        for name, box in cells.items():
            is_sorted = name == self._listing.column
            ink = canvas.theme.accent if is_sorted else canvas.theme.muted
            if name in ORDERS:
                control = Control(f"Sort by {name}", box.inset(-3, 2), partial(self._sort, name))
                widgets.surface(canvas, control, None, 6)
            canvas.text(name.upper(), box, CAPITALS, ink)
            if is_sorted:
                centre = box.x + canvas.width(name.upper(), CAPITALS) + 9, box.centre[1]
                canvas.icon("down" if self._listing.descending else "up", centre, 14, ink)


def _columns(room: float, has_names: bool) -> dict[str, float]:
    """The widths, between the result's icon and the sign that a click plays the game."""
    widths = COLUMNS | ({} if room > WIDE else {"Played": 80})
    room -= 2 * ICON
    for name in EXTRAS:
        if sum(widths.values()) > room or (name == "Name" and not has_names):
            del widths[name]
    return {name: width * room / sum(widths.values()) for name, width in widths.items()}


def _cells(row: Box, columns: dict[str, float]) -> dict[str, Box]:
    rest, cells = row.cut_left(ICON)[1], {}
    for name, width in columns.items():
        cells[name], rest = rest.cut_left(width - 6, 6)
    return cells


def _draw_game(
    canvas: Canvas, row: Box, entry: Entry, columns: dict[str, float], watch: Command
) -> None:
    theme, result, is_wide = canvas.theme, entry.result, row.width > WIDE
    widgets.surface(canvas, Control(f"Game {entry.id}", row.inset(-8, 0), watch), None)
    icon, colour = {
        Outcome.WON: ("tick", theme.good),
        Outcome.LOST: ("mine", theme.bad),
        Outcome.ABANDONED: ("dash", theme.muted),
    }[entry.outcome]
    canvas.icon(icon, (row.x + 8, row.centre[1]), 16, colour)
    day = date_text(entry.played)
    texts = {
        "Result": entry.outcome_text,
        "Board": entry.board.board_type,
        "Name": display.player_text(entry.name),
        "Played": f"{day}, {entry.played:%H:%M}" if is_wide else day,
        "Time": display.time_text(result.seconds),
        "3BV": str(result.bbbv),
        "3BV/s": display.speed_text(result.speed),
        "Efficiency": display.share_text(result.efficiency),
        "Notes": display.marks_text(entry.marks),
    }
    for name, box in _cells(row, columns).items():
        ink = theme.muted if name in ("Played", "Notes") else None
        canvas.text(texts[name], box, BODY if is_wide else SMALL, ink)
    canvas.icon("play", (row.right - 8, row.centre[1]), 15, theme.accent)


class ReplaysDialog(Dialog):
    """pyglet 2.1 has no file dialog, and many Pythons lack tkinter."""

    title = "Open a replay"
    width = 600

    def __init__(self, ui: UI) -> None:
        super().__init__(ui)
        self._enter(records_folder() if records_folder().is_dir() else Path.home())

    @property
    def keys(self) -> dict[str, Command]:
        return {"enter": self._open_typed, "backspace": self._go_up}

    def _enter(self, folder: Path) -> None:
        self._folders, self._replays = browse(folder)
        self._folder, self._scroller.offset = folder, 0
        self.fields = (Field("Path", str(folder), MAX_PATH),)

    def _go_up(self) -> None:
        self._enter(self._folder.parent)

    def _open_typed(self) -> None:
        typed = self.fields[0].text.strip().strip('"')  # Windows copies a path in quotes
        # Path's own methods raise at an unknown ~name, or a name that is too long.
        path = self._folder / expanduser(typed)  # noqa: PTH111
        (self._enter if isdir(path) else self.ui.drop)(path)  # noqa: PTH112

    def fill(self, flow: Flow) -> None:
        canvas, top = flow.canvas, flow.y
        up, path = flow.row(38, gap=10).cut_left(38, 8)
        widgets.button(canvas, up, "Up one folder", self._go_up, icon="up", labelled=False)
        self.fields[0].draw(canvas, path)
        for kind, icon, paths, take in (
            ("Folder", "folder", self._folders, self._enter),
            ("Replay", "play", self._replays, self.ui.drop),
        ):
            for entry in paths[:MAX_LISTED]:
                option(flow, f"{kind} {entry.name}", icon, entry.name, partial(take, entry))
        flow.y += 8
        if max(len(self._folders), len(self._replays)) > MAX_LISTED:
            flow.note("There are more. Type a name above, or drop the file on the window.")
        elif not self._replays:
            flow.note(f"No replays here. Their names end in {', '.join(SUFFIXES)}.")
        flow.y = max(flow.y, top + LEAST_HEIGHT)

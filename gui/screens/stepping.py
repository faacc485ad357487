"""Steps through the student's Part 1 or Part 3, forwards and back, on the board."""

import random
from concurrent.futures import Future
from functools import partial
from typing import Any

from gui.background import Latest
from gui.paint import widgets
from gui.paint.box import Box, Point
from gui.paint.canvas import Canvas, Command, Control
from gui.paint.fonts import CODE, SMALL, STRONG, Font
from gui.paint.widgets import Flow, Scroller
from gui.screens import parts
from gui.screens.current import LogicWatcher
from gui.screens.playback import Playback
from gui.theme import Theme, mix
from gui.ui import UI, Screen
from minesweeper.course.stepping.moments import (
    UNKEPT,
    Moment,
    Walkthrough,
    describe,
    examples,
    failing_input,
    walk_through,
)
from minesweeper.course.stepping.recording import RECORDED_PARTS
from minesweeper.engine.contract import BOMB, CELLS, FUNCTIONS, SIDE
from minesweeper.engine.wording import counted

SPEEDS = 3, 10, 30, 100  # steps a second
GUTTER = 24  # for the labels of the rows
WIDE = 860  # in a narrower window the code goes under the board


class SteppingScreen(Screen):
    def __init__(self, ui: UI, watcher: LogicWatcher, part: int) -> None:
        self.ui, self._watcher = ui, watcher
        self.walk: Walkthrough | None = None
        self.playback = Playback(ui.clock, SPEEDS, speed=SPEEDS[0])
        self._recorder = Latest[Walkthrough]()
        self._recording: Future[Walkthrough] | None = None  # the one on show
        self._card = Scroller("Scroll the step")
        self._choose_part(part)

    @property
    def natural_size(self) -> Point:
        return 1272, 686

    @property
    def keys(self) -> dict[str, Command]:
        keys = {str(part): partial(self._choose_part, part) for part in RECORDED_PARTS}
        return keys | {"up": partial(self._next_cell, -1)}

    # What is recorded

    def _choose_part(self, part: int) -> None:
        self._part, self._failing = part, failing_input(self._watcher.report, part)
        self._inputs = [given for given in (self._failing, *examples(part)) if given]
        self._choose(self._inputs[0])

    def _next_input(self) -> None:
        self._inputs.append(self._inputs.pop(0))
        given = self._inputs[0]
        self._choose(given if given is self._failing else given | {"seed": random.getrandbits(30)})

    def _choose(self, given: dict[str, Any]) -> None:
        self.given, self._recording = given, None
        self._show(None)

    def _show(self, walk: Walkthrough | None) -> None:
        """The first moment is where playback starts, and each of the others takes one step."""
        self.walk = walk
        steps = range(1, len(walk.moments) if walk else 0)
        self.playback.load(steps, len(steps))

    def _follow_recording(self, canvas: Canvas) -> None:
        """There is a new one whenever the input or the file has changed."""
        source = self._watcher.logic.source
        latest = self._recorder.answer(canvas, walk_through, source, self._part, self.given)
        if latest and latest is not self._recording:
            self._recording = latest
            try:
                self._show(latest.result())
            except OSError as error:
                self.ui.complain(str(error))

    # Moving about

    def _go_to_trouble(self) -> None:
        if self.walk and self.walk.trouble:
            self.playback.go_to(self.walk.trouble[0])

    def _next_cell(self, direction: int) -> None:
        if moments := self.walk and self.walk.moments:
            ahead = range(self.playback.step, len(moments) if direction > 0 else -1, direction)
            here = None, moments[self.playback.step].current
            elsewhere = (step for step in ahead if moments[step].current not in here)
            self.playback.go_to(next(elsewhere, ahead[-1]))

    # Drawing

    def draw(self, canvas: Canvas) -> None:
        self._follow_recording(canvas)
        walk = self.walk
        self.playback.advance(canvas)
        moment = walk.moments[self.playback.step] if walk and walk.moments else None
        bar, body = canvas.box.inset(16, 0).cut_top(56)
        strip, body = body.cut_bottom(12)[1].cut_bottom(48, 10)
        if body.width >= WIDE:
            left, right = body.cut_left(min(body.height - 44, body.width / 2), 12)
            card, code = right.cut_top(right.height * 0.52, 10)
        else:
            code, upper = body.cut_bottom(body.height * 0.24, 8)
            left, card = upper.cut_left(min(upper.height - 42, upper.width * 0.52), 8)
        board, legend = left.cut_top(left.width, 6)
        self._draw_board(canvas, board, moment)
        widgets.card(canvas, card)
        widgets.card(canvas, code)
        with self._card.flow(canvas, card.inset(0, 10), 14) as flow:
            if walk and moment:
                self._explain(flow, walk, moment)
            else:
                flow.paragraph(walk.ending if walk else "Running your code…")
        if walk and moment:
            _draw_code(canvas, code.inset(8), walk.source, moment)
            _draw_legend(canvas, legend, walk, moment)
        self._draw_controls(canvas, strip)
        self._draw_bar(canvas, bar)

    def _draw_bar(self, canvas: Canvas, bar: Box) -> None:
        place, bar = bar.cut_right(124, 8)
        choices = {f"Part {part}": part for part in RECORDED_PARTS}
        widgets.choice(canvas, place.inset(0, 10), choices, self._part, self._choose_part)
        place, bar = bar.cut_right(120, 8)
        another = partial(widgets.button, canvas, key="N", look="raised")
        another(place.inset(0, 10), "Another board", self._next_input)
        detail = describe(self.given, self.given == self._failing)
        parts.title_bar(canvas, bar, FUNCTIONS[self._part], detail, self.ui.close)

    def _draw_board(self, canvas: Canvas, box: Box, moment: Moment | None) -> None:
        theme, grid = canvas.theme, self.given.get("grid", " " * CELLS)
        side = (box.width - GUTTER) // SIDE
        label, font = Font(min(side * 0.55, 10)), Font(side * 0.5).bold
        for cell in range(CELLS):
            row, col = divmod(cell, SIDE)
            place = Box(box.x + GUTTER + col * side, box.y + 18 + row * side, side, side)
            if not col:
                margin = Box(box.x - 4, place.y, GUTTER, side)
                canvas.text(str(cell), margin, label, theme.muted, "right")
            if not row:
                margin = Box(place.x - 4, box.y, side + 8, 16)
                offset = f"+{col}" if side > 20 else str(col)
                canvas.text(offset, margin, label, theme.muted, "centre")
            ground, is_blank = theme.open if grid[cell] in "0 " else theme.line, grid[cell] == "0"
            start = partial(self._choose, self.given | {"start": cell}) if is_blank else None
            tip = f"Cell {cell}: click to start here" if is_blank else f"Cell {cell}"
            canvas.control(Control(f"Cell {cell}", place, start, tip=tip, takes_focus=False))
            roles = [role for role in moment.cells if cell in moment.cells[role]] if moment else []
            if moment and moment.current == cell:
                roles.append("current")
            _draw_cell(canvas, place, ground, roles, self._part)
            if grid[cell] == BOMB:
                canvas.icon("mine", place.centre, side * 0.55, theme.muted)
            elif grid[cell] not in "0 " or cell == self.given.get("start"):
                ink = theme.ink if "found" in roles else theme.text if roles else theme.muted
                canvas.text("S" if is_blank else grid[cell], place, font, ink, "centre")

    def _explain(self, flow: Flow, walk: Walkthrough, moment: Moment) -> None:
        canvas, theme, step = flow.canvas, flow.theme, self.playback.step
        trouble_step, remark = walk.trouble or (None, "")
        if remark and flow.box.width > 400:
            box, name = flow.box.cut_top(32)[0].cut_right(160)[0], "Go to the trouble"
            widgets.button(canvas, box, name, self._go_to_trouble, icon="warning", key="W")
        canvas.text(moment.call, flow.row(20), STRONG)
        where = f"Depth {moment.depth:,}  ·  step {step + 1:,} of {len(walk.moments):,}"
        canvas.text(where, flow.row(18, gap=6), SMALL, theme.muted)
        if trouble_step == step:
            flow.paragraph(remark, STRONG, theme.bad, gap=4)
        flow.paragraph(moment.text, gap=4)
        if step == len(walk.moments) - 1:
            flow.paragraph(walk.ending, STRONG, gap=4)
        flow.rule()
        before = walk.moments[max(step - 1, 0)]
        for name, value in moment.variables.items():
            is_new = before.call == moment.call and before.variables.get(name) != value
            colour = theme.accent if is_new else theme.text
            canvas.text(f"{name} = {value}", flow.row(CODE.leading), CODE, colour)
        if moment.callers:
            flow.y += 8
            flow.label(f"{counted(moment.depth - 1, 'call')} waiting for this one")
            for caller in moment.callers:
                canvas.text(caller, flow.row(CODE.leading), CODE, theme.muted)

    def _draw_controls(self, canvas: Canvas, box: Box) -> None:
        theme, playback, walk = canvas.theme, self.playback, self.walk
        widgets.card(canvas, box)
        buttons, box = box.inset(8).cut_left(5 * 32, 6)
        playback.draw_buttons(canvas, buttons)
        place, box = box.cut_left(84, 16)
        name = "Next bomb" if self._part == 1 else "Next cell"
        widgets.button(canvas, place, name, partial(self._next_cell, 1), key="Down")
        speed, track = box.cut_right(52, 16)
        playback.draw_speed(canvas, speed, "/s", "Steps a second", "S")
        if not walk or len(walk.moments) < 2:
            return
        last = len(walk.moments) - 1
        # The depth over time: a recursion is seen to go down, and to come back or not.
        depths = [walk.moments[round(column * last / 120)].depth for column in range(121)]
        rise = (track.height - 12) / max(depths)
        for column, depth in zip(track.columns(len(depths), 0), depths, strict=True):
            canvas.fill(column.cut_bottom(8)[1].cut_bottom(depth * rise)[0], theme.line)
        playback.draw_timeline(canvas, track, track.cut_bottom(8)[0].inset(0, 1))
        if walk.trouble:
            mark = playback.x_of(walk.trouble[0], track), track.y + 8
            canvas.icon("warning", mark, 16, theme.bad)
            spot, tip = Box.around(mark, 20, 20), "Go to the trouble"
            canvas.control(Control("Trouble", spot, self._go_to_trouble, tip=tip, key="W"))


def _draw_cell(canvas: Canvas, box: Box, ground: str, roles: list[str], part: int) -> None:
    """Each role has a shape and a place of its own, since a cell can have all four."""
    theme, side = canvas.theme, box.width
    canvas.fill(box.inset(0.5), mix(ground, theme.gold, 0.25) if "waiting" in roles else ground)
    if "found" in roles and part == 1:
        canvas.icon("mine", box.centre, side * 0.75, theme.mine)
    elif "found" in roles:
        canvas.icon("disc", box.centre, side * 0.66, _green(theme))
    if "visited" in roles:
        canvas.fill(box.inset(side * 0.14, 1).cut_bottom(max(side * 0.1, 2))[0], theme.accent)
    if "waiting" in roles:
        corner = box.right - side * 0.24, box.y + side * 0.24
        canvas.icon("diamond", corner, side * 0.52, theme.gold)
    if "current" in roles:
        canvas.icon("frame", box.centre, side, theme.text)


def _green(theme: Theme) -> str:
    """Light enough in both themes for dark digits to be read on it."""
    return mix(theme.good, "#5ad795", 0.7)


def _draw_legend(canvas: Canvas, box: Box, walk: Walkthrough, moment: Moment) -> None:
    part = 3 if "waiting" in walk.names else 1
    at = "none" if moment.current is None else f"cell {moment.current}"
    entries = {"current": ("Current" if part == 3 else "Latest", at)}
    for role, name in walk.names.items():
        title = role.capitalize() if part == 3 else "Bombs"
        title = "Looked at" if name == UNKEPT else title
        entries[role] = f"{title}: {len(moment.cells[role])}", name
    is_wide = box.width > 400
    rows = [box] if is_wide else box.cut_top(box.height / 2)
    places = [place for row in rows for place in row.columns(4 // len(rows), 4)]
    for place, (role, (title, name)) in zip(places, entries.items(), strict=False):
        sample, words = place.cut_left(24 if is_wide else 18, 5)
        sample = Box.around(sample.centre, sample.width, sample.width)
        _draw_cell(canvas, sample, canvas.theme.open, [role], part)
        upper, lower = Box.around(words.centre, words.width, 32).cut_top(16)
        canvas.text(title, upper if is_wide else words, SMALL.bold)
        if is_wide:
            canvas.text(name, lower, SMALL, canvas.theme.muted)


def _draw_code(canvas: Canvas, box: Box, source: list[str], moment: Moment) -> None:
    """The function stays put while it runs, unless it is too long to show whole."""
    theme, room = canvas.theme, int(box.height // CODE.leading)
    first = max(moment.first_line, moment.line - room + 1 + room // 4)
    for number, text in enumerate(source[first - 1 : first - 1 + room], first):
        row, box = box.cut_top(CODE.leading)
        margin, words = row.cut_left(44, 10)
        if number == moment.line:
            canvas.fill(row, mix(theme.card, theme.accent, 0.25), 4)
            canvas.icon("play", (row.x + 9, row.centre[1]), 12, theme.accent)
        canvas.text(str(number), margin, CODE, theme.muted, "right")
        canvas.text(text.expandtabs(4).rstrip()[:200], words, CODE)

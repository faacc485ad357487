"""Buttons, switches and the other parts that screens are made of, and flows to lay them in."""

from collections.abc import Callable, Iterator, Mapping, Sequence
from contextlib import contextmanager
from functools import partial
from typing import Literal, TypeVar

from gui.paint.box import Box, Point
from gui.paint.canvas import Canvas, Command, Control
from gui.paint.fonts import BODY, CAPITALS, CODE, HEADING, SMALL, STRONG, Font, largest_fitting
from gui.theme import WHITE, mix

T = TypeVar("T")
Look = Literal["plain", "primary", "bare", "raised"]
RADIUS = 8
ICON = 18

WHEEL_STEP = 48
MAX_PARAGRAPH = 4000  # characters; a student's error message can be any length


def card(canvas: Canvas, box: Box, colour: str | None = None) -> None:
    canvas.fill(box, colour or canvas.theme.card, 12)
    bevel(canvas, box)


def bevel(canvas: Canvas, box: Box, is_sunk: bool = False) -> None:
    """The lit and shaded edges that the classic theme has."""
    if canvas.theme.is_bevelled:
        light, dark = WHITE, canvas.theme.tile_lip
        if is_sunk:
            light, dark = dark, light
        for edge, _ in box.cut_top(2), box.cut_left(2):
            canvas.fill(edge, light)
        for edge, _ in box.cut_bottom(2), box.cut_right(2):
            canvas.fill(edge, dark)


def surface(canvas: Canvas, control: Control, colour: str | None, radius: float = RADIUS) -> None:
    """The ground of a control, which shows that it is hovered, held or focused."""
    theme, control_state = canvas.theme, canvas.control_state
    if control_state.focused == control.name:
        canvas.fill(control.box.inset(-2), theme.text, radius + 2)
        colour = colour or theme.control
    if (control.click or control.tip) and canvas.control(control) and control.click:
        lift = 0.18 if control_state.held == control.name else 0.09
        colour = mix(colour or theme.card, theme.text, lift)
    if colour:
        canvas.fill(control.box, colour, radius)


def button(
    canvas: Canvas,
    box: Box,
    name: str,
    click: Command | None,
    *,
    icon: str = "",
    key: str = "",
    look: Look = "plain",
    labelled: bool = True,
) -> None:
    """`raised` suits the window's background and `plain` a card. With no `click` it is dimmed."""
    theme = canvas.theme
    ground = {"plain": theme.control, "primary": theme.primary, "raised": theme.card}.get(look)
    ink = theme.on_colour if look == "primary" else theme.muted if look == "bare" else theme.text
    if click is None:
        ink = mix(ink, ground or theme.background, 0.6)
    width = canvas.width(name, STRONG)
    if labelled and icon and width + ICON + 14 > box.width:
        labelled, icon = (True, "") if width + 8 <= box.width else (False, icon)
    tip = name if key or not labelled else ""
    surface(canvas, Control(name, box, click, tip=tip, key=key), ground)
    if ground:
        bevel(canvas, box, is_sunk=canvas.control_state.held == name)
    if not labelled:
        canvas.icon(icon, box.centre, ICON + 2, ink)
    elif icon:
        both = Box.around(box.centre, ICON + 6 + width, box.height)
        canvas.text(name, canvas.icon_before(both, icon, ICON, ink, 6), STRONG, ink)
    else:
        canvas.text(name, box.inset(4, 0), STRONG, ink, "centre")


def tool(canvas: Canvas, bar: Box, name: str, icon: str, key: str, click: Command) -> Box:
    """Put a button at the right end of the bar, and return the rest of the bar."""
    place, rest = bar.cut_right(38)
    box = Box.around(place.centre, 36, 36)
    button(canvas, box, name, click, icon=icon, key=key, look="bare", labelled=False)
    return rest


def switch(canvas: Canvas, box: Box, name: str, detail: str, on: bool, flip: Command) -> None:
    theme = canvas.theme
    surface(canvas, Control(name, box.inset(-8, 0), flip), None)
    end, words = box.cut_right(40, 12)
    caption(canvas, words, name, detail)
    track = Box.around(end.centre, 40, 22)
    canvas.fill(track, theme.primary if on else theme.line, 11)
    knob = (track.right - 11 if on else track.x + 11), track.centre[1]
    canvas.icon("disc", knob, 16, theme.on_colour)
    if on:
        canvas.icon("tick", knob, 12, theme.primary)


def caption(canvas: Canvas, box: Box, title: str, detail: str) -> None:
    upper, lower = Box.around(box.centre, box.width, 36).cut_top(19)
    canvas.text(title, upper if detail else box, STRONG)
    canvas.text(detail, lower, SMALL, canvas.theme.muted)


def choice(
    canvas: Canvas, box: Box, options: Mapping[str, T], chosen: T, choose: Callable[[T], object]
) -> None:
    theme = canvas.theme
    canvas.fill(box, theme.control, RADIUS)
    places = box.inset(3).columns(len(options), 2)
    for place, (name, value) in zip(places, options.items(), strict=True):
        on = value == chosen
        control = Control(name, place, partial(choose, value))
        surface(canvas, control, theme.primary if on else None, RADIUS - 2)
        canvas.text(name, place, STRONG, theme.on_colour if on else theme.muted, "centre")


def figure(canvas: Canvas, box: Box, value: str, label: str, size: float = 22) -> None:
    """A large number over its name, in type of at most `size`."""
    font = largest_fitting(value, box.width, Font(size))
    upper, lower = Box.around(box.centre, box.width, size + 22).cut_top(size + 6)
    canvas.text(value, upper, font, align="centre")
    canvas.text(label, lower, SMALL, canvas.theme.muted, "centre")


def shape(canvas: Canvas, box: Box, number: int) -> None:
    """What a number sits in, on the board and in a sentence alike."""
    canvas.icon(f"shape{number}", box.centre, box.width, canvas.theme.shapes[number])


def meter(canvas: Canvas, box: Box, share: float, colour: str) -> None:
    canvas.fill(box, canvas.theme.control, box.height / 2)
    if share > 0:
        canvas.fill(box._replace(width=max(box.width * share, box.height)), colour, box.height / 2)


def keycap(canvas: Canvas, box: Box, key: str) -> None:
    """A key's name on a cap, at the right of `box`."""
    key = canvas.keymap.reworded(key)
    cap, _ = box.inset(0, (box.height - 20) / 2).cut_right(max(canvas.width(key, SMALL) + 14, 22))
    canvas.fill(cap, canvas.theme.control, 5)
    canvas.text(key, cap, SMALL, align="centre")


def tooltip(canvas: Canvas, control: Control) -> None:
    tip = f"{control.tip} ({canvas.keymap.reworded(control.key)})" if control.key else control.tip
    width = canvas.width(tip, SMALL) + 20
    x = min(max(control.box.centre[0] - width / 2, 4), canvas.box.right - width - 4)
    y = control.box.bottom + 6 if control.box.y < 60 else control.box.y - 32
    box = Box(x, y, width, 26)
    canvas.fill(box, canvas.theme.text, 6)
    canvas.text(tip, box, SMALL, canvas.theme.card, "centre")


class Flow:
    """Lays things out from top to bottom."""

    def __init__(self, canvas: Canvas, box: Box) -> None:
        self.canvas = canvas
        self.theme = canvas.theme
        self.box = box
        self.y = box.y

    @property
    def height(self) -> float:
        return self.y - self.box.y

    def row(self, height: float, gap: float = 0) -> Box:
        """The next strip, with `gap` left under it."""
        box = Box(self.box.x, self.y, self.box.width, height)
        self.y += height + gap
        return box

    def grid(
        self, items: Sequence[T], across: int, height: float, gap: float
    ) -> Iterator[tuple[Box, T]]:
        """A place for each item, in as many rows as they need."""
        for first in range(0, len(items), across):
            yield from zip(self.row(height, gap).columns(across, gap), items[first:], strict=False)

    def paragraph(
        self, text: str, font: Font = BODY, colour: str | None = None, gap: float = 8
    ) -> None:
        for line in self.canvas.wrap(text[:MAX_PARAGRAPH], font, self.box.width):
            self.canvas.text(line, self.row(font.leading), font, colour)
        self.y += gap

    def note(self, text: str, font: Font = BODY, gap: float = 8) -> None:
        self.paragraph(text, font, self.theme.muted, gap)

    def heading(self, text: str, icon: str, colour: str, aside: str = "") -> None:
        words = self.canvas.icon_before(self.row(24, gap=8), icon, 22, colour)
        self.canvas.text(text, words, HEADING)
        self.canvas.text(aside, words, SMALL, self.theme.muted, "right")

    def label(self, text: str) -> None:
        self.canvas.text(text.upper(), self.row(16, gap=4), CAPITALS, self.theme.muted)

    def code(self, text: str) -> None:
        self.listing(self.canvas.wrap(text[:MAX_PARAGRAPH], CODE, self.box.width - 16), CODE)

    def listing(self, lines: Sequence[str], font: Font) -> None:
        if lines:
            box = self.row(len(lines) * font.leading + 12, gap=8)
            self.canvas.fill(box, self.theme.control, 6)
            inner = Flow(self.canvas, box.inset(8, 6))
            for line in lines:
                self.canvas.text(line, inner.row(font.leading), font)

    def rule(self) -> None:
        self.y += 2
        self.canvas.fill(self.row(1, gap=12), self.theme.control)

    def shortcut(self, what: str, key: str) -> None:
        row = self.row(25)
        self.canvas.text(what, row, BODY, self.theme.muted)
        keycap(self.canvas, row, key)


class Scroller:
    """Remembers how far one flow is scrolled, and how tall it was."""

    def __init__(self, name: str) -> None:
        self.name = name
        self.offset = 0.0
        self.height = 0.0
        self._followed: str | None = None  # the focused control that was last scrolled into view

    def scroll(self, notches: float) -> None:
        self.offset -= notches * WHEEL_STEP

    @contextmanager
    def flow(self, canvas: Canvas, box: Box, margin: float = 16) -> Iterator[Flow]:
        offset = self.offset = min(max(self.offset, 0), max(self.height - box.height, 0))
        flow = Flow(canvas, box.inset(margin, 0)._replace(y=box.y + 2 - offset))
        outside = canvas.focus_box
        with canvas.clipped(box):
            yield flow
        if canvas.focus_box and not outside and canvas.control_state.focused != self._followed:
            self._followed, focus = canvas.control_state.focused, canvas.focus_box.inset(-4)
            self.offset += max(focus.bottom - box.bottom, 0) - max(box.y - focus.y, 0)
        self.height = flow.height
        self.offset = min(self.offset, max(self.height - box.height, 0))
        if self.offset != offset:  # this frame was laid out by old figures
            canvas.again_in(0)
        if self.height > box.height + 4:
            canvas.wheels.append((box, self.scroll))
            scrollbar(canvas, self.name, box.cut_right(12)[0], offset, self.height, self._slide)

    @contextmanager
    def card(self, canvas: Canvas, room: Box, colour: str | None = None) -> Iterator[Flow]:
        """On a card that is only as tall as what it says."""
        with canvas.over(lambda: card(canvas, box, colour)):
            with self.flow(canvas, room.inset(0, 8)) as flow:
                yield flow
            box, _ = room.cut_top(min(flow.height + 20, room.height))

    def _slide(self, by: float) -> None:
        self.offset += by


def scrollbar(
    canvas: Canvas,
    name: str,
    track: Box,
    offset: float,
    length: float,
    slide: Callable[[float], None],
) -> None:
    """For a view as long as `track`, `offset` along something of this `length`."""
    axis = int(track.height > track.width)
    room = track[2 + axis]
    start, size = track[axis] + room * offset / length, room * room / length
    x, y = track.centre
    thumb = Box(x - 2, start, 4, size) if axis else Box(start, y - 2, size, 4)
    active = name in (canvas.control_state.hovered, canvas.control_state.held)
    canvas.fill(thumb.overlap(track), canvas.theme.muted, 2, opacity=1 if active else 0.55)

    def centre_on(point: Point) -> None:
        slide((point[axis] - start - size / 2) * length / room)

    canvas.control(Control(name, track, drag=centre_on))

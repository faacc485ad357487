"""Buttons, switches and the other parts that screens are made of."""

from collections.abc import Callable, Mapping
from functools import partial
from typing import Literal, TypeVar

from gui.paint.box import Box
from gui.paint.canvas import Canvas, Command, Control
from gui.paint.fonts import SMALL, STRONG, Font, largest_fitting
from gui.theme import WHITE, mix

T = TypeVar("T")
Look = Literal["plain", "primary", "bare", "raised"]
RADIUS = 8
ICON = 18


def card(canvas: Canvas, box: Box) -> None:
    canvas.fill(box, canvas.theme.card, 12)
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
        picture, words = Box.around(box.centre, ICON + 6 + width, box.height).cut_left(ICON, 6)
        canvas.icon(icon, picture.centre, ICON, ink)
        canvas.text(name, words, STRONG, ink)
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

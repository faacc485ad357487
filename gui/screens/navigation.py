"""The right of the top bar, which is the same in every section."""

from collections.abc import Mapping

from gui.paint import widgets
from gui.paint.box import Box
from gui.paint.canvas import Canvas, Command, Control
from gui.ui import UI

ROOMY = 800  # a narrower bar has no icons on its tabs
ROOM_FOR_THEME = 680  # Settings has it too
ROOM_FOR_ANALYSIS = 872
_ICONS = {
    "Play": "flag",
    "Learn": "book",
    "Daily": "star",
    "Progress": "chart",
    "Analysis": "percent",
}


def has_analysis_tab(canvas: Canvas) -> bool:
    """Without it, Learn has a card that leads there."""
    return canvas.box.width >= ROOM_FOR_ANALYSIS


class Navigation:
    def __init__(self, ui: UI, sections: Mapping[str, Command], keys: dict[str, Command]) -> None:
        self._ui, self._sections = ui, sections
        self.keys = keys  # that work in every section

    def draw(self, canvas: Canvas, bar: Box, shown: str) -> Box:
        """Returns the room that is left."""
        theme, is_roomy = canvas.theme, bar.width >= ROOMY
        sections = dict(self._sections)
        if not has_analysis_tab(canvas) and shown != "Analysis":
            del sections["Analysis"]
        bar = widgets.tool(canvas, bar, "Help", "help", "F1", self.keys["f1"])
        bar = widgets.tool(canvas, bar, "Settings", "settings", "comma", self.keys["comma"])
        if canvas.box.width >= ROOM_FOR_THEME:
            other, icon = ("Light", "sun") if theme.name == "dark" else ("Dark", "moon")
            bar = widgets.tool(canvas, bar, f"{other} theme", icon, "T", self._ui.switch_theme)
        padding = 48 if is_roomy else 16
        widths = [round(canvas.width(it, widgets.LABEL)) + padding for it in sections]
        tabs, bar = bar.cut_right(8 if is_roomy else 2)[1].cut_right(sum(widths) + 6, 6)
        canvas.fill(tabs.inset(0, 9), theme.card, widgets.RADIUS + 2)
        tabs = tabs.inset(3, 12)
        for (name, show), width in zip(sections.items(), widths, strict=True):
            place, tabs = tabs.cut_left(width)
            ground, ink = (theme.primary, theme.on_colour) if name == shown else (None, theme.text)
            widgets.surface(canvas, Control(name, place, show), ground)
            if is_roomy:
                picture, place = place.inset(10, 0).cut_left(20, 2)
                canvas.icon(_ICONS[name], picture.centre, 17, ink if ground else theme.muted)
            canvas.text(name, place, widgets.LABEL, ink, "centre")
        return bar

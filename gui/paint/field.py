"""A box to type one line in."""

from dataclasses import dataclass

from gui.paint.box import Box
from gui.paint.canvas import Canvas, Control
from gui.paint.fonts import BODY
from gui.paint.widgets import RADIUS


@dataclass
class Field:
    name: str
    text: str
    limit: int
    selected: bool = True  # so that typing replaces the text

    def select(self) -> None:
        self.selected = True

    def type(self, letters: str) -> None:
        kept = "" if self.selected else self.text
        if letters := "".join(filter(str.isprintable, letters[:1000])):
            self.text, self.selected = (kept + letters)[: self.limit], False

    def erase(self) -> None:
        self.text, self.selected = "" if self.selected else self.text[:-1], False

    def draw(self, canvas: Canvas, box: Box, placeholder: str = "") -> None:
        theme = canvas.theme
        focused = canvas.control_state.focused == self.name
        if not focused:
            self.select()
        canvas.control(Control(self.name, box, self.select, keeps_focus=True))
        canvas.fill(box, theme.accent if focused else theme.line, RADIUS)
        canvas.fill(box.inset(2 if focused else 1), theme.card, RADIUS - 1)
        inside = box.inset(10, 8)
        shown = self.text
        while focused and canvas.width(shown, BODY) > inside.width:
            shown = shown[1:]
        typed, after = inside.cut_left(canvas.width(shown, BODY), 1)
        if focused and self.selected and shown:
            canvas.fill(typed.inset(-1, 0), theme.accent, 2, opacity=0.35)
        elif focused:
            canvas.fill(after._replace(width=1.5), theme.text)
        canvas.text(shown or placeholder, inside, BODY, theme.text if shown else theme.muted)

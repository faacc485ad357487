"""Plays the shortest solution that was found for a board. It is neither graded nor stored."""

from gui.paint import widgets
from gui.paint.canvas import Canvas
from gui.paint.flow import Flow
from gui.screens import parts
from gui.screens.archive.playback import PlaybackScreen
from minesweeper.engine.wording import counted
from minesweeper.play.display import View
from minesweeper.play.game import Action


class SolutionScreen(PlaybackScreen):
    _shown = 0  # the moves made that the view is of

    def draw(self, canvas: Canvas) -> None:
        record, timeline, theme = self.playback.record, self.playback.timeline, canvas.theme
        self.playback.advance(canvas.now)
        if (made := timeline.made) != self._shown:
            self._shown = made
            self.view.show(View.of(timeline))
            self.view.cursor = record.moves[made - 1].cell if made else None
            if self.view.cursor is not None:
                self.view.look_at(self.view.cursor)
        layout = self._draw_board(canvas, None)
        with self._card.flow(canvas, layout.card.inset(0, 12)) as flow:
            last = record.moves[made - 1].action.capitalize() if made else ""
            flow.heading(f"Click {made:,} of {len(record.moves):,}", "play", theme.accent, last)
            self._describe(flow)
        back = layout.actions.cut_top(38, 10)[1]
        widgets.button(canvas, back, "Back to the review", self.ui.close, key="Esc", look="primary")
        self.view.draw_zoom_buttons(canvas, layout.bar)
        bar = layout.bar.cut_right(114)[1]
        parts.title_bar(
            canvas, bar, "The short solution", record.settings.board_type, self.ui.close
        )

    def _describe(self, flow: Flow) -> None:
        actions = [move.action for move in self.playback.record.moves]
        digs, flags, chords = (counted(actions.count(it), it) for it in Action)
        flow.paragraph(f"{digs}, {flags} and {chords} clear this board.", parts.PROSE)
        text = "It knows where the mines are, so it digs cells that you could not have proved safe."
        flow.paragraph(text, parts.PROSE, flow.canvas.theme.muted)

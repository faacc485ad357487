"""The commands that put another game on the board."""

from gui.paint.canvas import Command
from gui.screens.play.current import CurrentGame
from gui.ui import UI
from minesweeper.engine.settings import Settings
from minesweeper.engine.textboard import Layout
from minesweeper.play.record import SharedBoard
from minesweeper.play.session import Session


class GameStarts:
    def __init__(self, ui: UI, current: CurrentGame, show: Command) -> None:
        self._ui, self._current, self._show = ui, current, show

    def new_game(self) -> None:
        self._current.deal(self._current.next_board)
        self._show()

    def choose_board(self, board: Settings) -> None:
        self._ui.prefer(board=Settings.from_data(board.type_data))
        self._current.deal(board)
        self._show()

    def play_daily(self) -> None:
        if not self._current.is_daily_under_way:
            self._current.deal_daily()
        self._show()
        self._current.is_offered = False
        self._current.session.resume()

    def go_back(self) -> None:
        self._current.go_back(self._current.store.left[0])
        if not self._current.session.unranked:  # so it was on the board that was chosen before
            self._ui.prefer(board=Settings.from_data(self._current.game.settings.type_data))
        self._show()

    def same_board(self) -> None:
        self._current.switch_to(self._current.session.again())
        self._show()

    def retry(self) -> None:
        self.take_over(self._current.session.retry())

    def take_over(self, session: Session) -> None:
        session.name = self._current.name
        self._current.switch_to(session)
        self._show()

    def play_known_board(self, board: Layout | SharedBoard) -> None:
        if isinstance(board, Layout):
            self._current.deal(board.settings, board.mines)
        else:
            self._current.deal(*board)
        self._show()

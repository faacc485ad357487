"""The animations and sounds that answer a move."""

from gui.board.effects import Confetti, Effect, Pulse, Uncover
from gui.board.mouse import Gesture
from gui.board.view import BoardView
from gui.ui import UI
from minesweeper.play.display import Face
from minesweeper.play.game import Action, Game, Status
from minesweeper.records.store import GameSummary

# These sounds come with arcade.
DIG, FLAG = "hit3", "coin1"
_ENDINGS = {Status.WON: "upgrade1", Status.LOST: "explosion2"}


def on_move(ui: UI, view: BoardView, game: Game, move: Gesture, changed: list[int]) -> None:
    if game.exploded:
        blast = game.exploded[0]
        others = [mine for mine in game.mines or () if view.faces[mine] == Face.MINE]
        ui.sound(_ENDINGS[game.status])
        animate(ui, view, Uncover(others, blast, game.board.cols, seconds=0.7))
        animate(ui, view, Pulse(blast, ui.theme.blast, reach=3, seconds=0.5))
    else:
        on_change(ui, view, move, changed, _ENDINGS.get(game.status))


def on_change(
    ui: UI, view: BoardView, move: Gesture, changed: list[int], sound: str | None = None
) -> None:
    action, cell = move
    ui.sound(sound or (FLAG if action is Action.FLAG else DIG))
    if action is Action.FLAG:
        animate(ui, view, Pulse(cell, ui.theme.flag, reach=0.25, seconds=0.16))
    else:
        seconds = 0.3 if len(changed) > 9 else 0.2
        animate(ui, view, Uncover(changed, cell, view.viewport.cols, seconds))


def on_ending(ui: UI, view: BoardView, game: Game, outcome: GameSummary) -> None:
    if game.status is Status.WON:
        animate(ui, view, Confetti(160, 2.2) if outcome.personal_best else Confetti(50, 1.4))
    for cell in (*view.marks, *game.exploded[:1]):
        view.look_at(cell)


def animate(ui: UI, view: BoardView, effect: Effect) -> None:
    if ui.preferences.animations:
        view.animate(effect)

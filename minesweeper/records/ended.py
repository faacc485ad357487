"""A game that has ended, and that the history or high_scores.csv may not have yet."""

from dataclasses import dataclass
from pathlib import Path

from minesweeper.play.game import Game
from minesweeper.play.record import Record
from minesweeper.records.format import Data
from minesweeper.records.history import Standing
from minesweeper.records.journal import Journal


@dataclass(eq=False)
class EndedGame:
    """One line in its journal ends the game. The journal stays until both stores have it."""

    record: Record | None  # None if only the row was left, by a release with `waiting/`
    row: Data | None  # for high_scores.csv, until it is there
    order: int  # among the games that wait: streaks go by it
    journal: Journal | None
    is_on_disk: bool = False
    game: Game | None = None  # the last board, which spares playing the record again
    standing: Standing | None = None  # once the history has the game

    @classmethod
    def in_journal(cls, journal: Journal, record: Record | None) -> "EndedGame | None":
        """None if the game is under way. A file in `waiting/` reads as a journal of one line."""
        data, folder = journal.data, journal.path.parent
        if "ended" not in data and folder.parent.name != "waiting":
            return None
        bare_row = None if record else data | {"project": folder.name.removeprefix("scores-")}
        order = int(data.get("ended", 0))
        return cls(record, data.get("row", bare_row), order, journal, is_on_disk=True)

    @property
    def promise(self) -> str:
        return "will be tried again" + ("" if self.is_on_disk else " until you quit")

    def save(self, folder: Path) -> None:
        """Raises OSError only if that leaves an older account of the ending on the disk."""
        try:
            self.journal = self.journal or Journal.create(folder)
            self.journal.save(self.record, ended=self.order, row=self.row)
            self.is_on_disk = True
        except OSError:
            if self.is_on_disk:
                raise

"""Ways to hand a game to someone else."""

from pathlib import Path

from gui.ui import UI
from minesweeper.engine.errors import InputError
from minesweeper.engine.textboard import Layout
from minesweeper.play.record import Record, SharedBoard
from minesweeper.records import codes


def copy_code(ui: UI, board: Record | SharedBoard) -> None:
    code = codes.encode(board) if isinstance(board, Record) else codes.encode_board(board)
    ui.host.set_clipboard_text(code)
    ui.tell("Board code copied: Ctrl+V in any Minesweeper window plays it")


def copy_result(ui: UI, line: str) -> None:
    ui.host.set_clipboard_text(line)
    ui.tell("Result copied: it gives nothing away")


def save(ui: UI, record: Record) -> None:
    from minesweeper.records.files import save_record  # games start without the file readers

    if record.mines is None:
        raise InputError("there is nothing to save before the first dig")
    _tell_saved(ui, save_record(record))


def save_layout(ui: UI, layout: Layout) -> None:
    from minesweeper.engine.notations import mbf_bytes
    from minesweeper.records.files import records_folder, save_new

    name = f"layout-{layout.rows}x{layout.cols}-{len(layout.mines)}.mbf"
    _tell_saved(ui, save_new(records_folder() / name, mbf_bytes(layout), "the layout"))


def _tell_saved(ui: UI, path: Path) -> None:
    message = f"Saved as {path}"
    print(message, flush=True)
    ui.tell(message)

"""Ways to hand a game to someone else."""

from gui.ui import UI
from minesweeper.engine.errors import InputError
from minesweeper.records import codes
from minesweeper.records.record import Record


def copy_code(ui: UI, record: Record) -> None:
    ui.host.set_clipboard_text(codes.encode(record))
    ui.tell("Board code copied: Ctrl+V in any Minesweeper window plays it")


def copy_result(ui: UI, line: str) -> None:
    ui.host.set_clipboard_text(line)
    ui.tell("Result copied: it gives nothing away")


def save(ui: UI, record: Record) -> None:
    from minesweeper.records.files import save_record  # games start without the file readers

    if record.mines is None:
        raise InputError("there is nothing to save before the first dig")
    message = f"Saved as {save_record(record)}"
    print(message, flush=True)
    ui.tell(message)

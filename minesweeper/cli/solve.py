"""Show the chance of a mine under each hidden cell of a position, and the best move."""

import argparse
import json
from collections.abc import Iterator
from pathlib import Path

from minesweeper.engine.errors import InputError
from minesweeper.engine.geometry import cell_name
from minesweeper.engine.notations import read_file
from minesweeper.engine.position import Position
from minesweeper.engine.textboard import Layout
from minesweeper.play.display import whole_percent
from minesweeper.solver.frames import percent, winning
from minesweeper.solver.guessing import best_guess, win_chances
from minesweeper.solver.odds import Analysis, analyse

LEGEND = "S is safe, M is a mine, and 25% is the chance of one. F marks your flags."


def add_arguments(parser: argparse.ArgumentParser) -> None:
    add = parser.add_argument
    add("file", type=Path, metavar="FILE", help="a .mine, or rows of # hidden, F flag, 0 to 8 open")
    add("--mines", type=int, help="on the whole board, flagged or not, unless the file says")
    add("--json", action="store_true", help="print the full figures, with cells counted from 0")


def run(args: argparse.Namespace) -> int:
    position = _read_position(args.file, args.mines)
    analysis = analyse(position)
    finished = position.numbers.count(None) == len(analysis.mines)
    move = None if finished else best_guess(position, analysis)
    if args.json:
        print(json.dumps(_as_json(position, analysis, move)))
    else:
        print(
            *_grid(position, analysis), "", LEGEND, *_findings(position, analysis, move), sep="\n"
        )
    return 0


def _read_position(path: Path, mines: int | None) -> Position:
    typed = read_file(path)
    if isinstance(typed, Layout):
        raise InputError(f"{path} is a layout of mines, not a position: play it with --layout")
    if mines is None:
        mines = typed.mines
    if mines is None:
        raise InputError(f"{path} does not say how many mines the board has: add --mines N")
    if typed.mines not in (None, mines):
        raise InputError(f"--mines says {mines}, but {path} says {typed.mines}")
    return typed.position(mines)


def _grid(position: Position, analysis: Analysis) -> Iterator[str]:
    def label(cell: int) -> str:
        if position.numbers[cell] is not None:
            return str(position.numbers[cell])
        flag = "F" if cell in position.flags else ""
        if cell in analysis.safe or cell in analysis.mines:
            return flag + ("S" if cell in analysis.safe else "M")
        return f"{flag}{whole_percent(analysis.risk[cell])}%"

    labels = [label(cell) for cell in range(len(position.numbers))]
    cols = position.cols
    width = max(map(len, [*labels, str(cols)])) + 1
    margin = len(str(position.rows))
    yield " " * (margin + 2) + "".join(f"{col + 1:>{width}}" for col in range(cols))
    yield " " * (margin + 1) + "+" + "-" * (width * cols)
    for row in range(position.rows):
        cells = "".join(text.rjust(width) for text in labels[row * cols : (row + 1) * cols])
        yield f"{row + 1:>{margin}} |{cells}"


def _findings(position: Position, analysis: Analysis, move: int | None) -> Iterator[str]:
    if analysis.exact:
        yield "The chances are exact."
    else:
        yield "Too tangled to count: the chances are estimates, but S and M are still proven."
    yield f"Proven safe: {len(analysis.safe)}. Proven mines: {len(analysis.mines)}."
    for cell in sorted(position.flags & analysis.safe):
        yield f"The flag at {cell_name(cell, position.cols)} is wrong."
    if move is None:
        yield "Nothing is left to dig: every safe cell is open."
    elif move in analysis.safe:
        yield f"Best move: dig {cell_name(move, position.cols)}, which is safe."
    else:
        risk = percent(analysis.risk[move])
        yield f"Best move: guess {cell_name(move, position.cols)}, where the risk is {risk}."
        if move in (chances := win_chances(position, analysis, [move])):
            yield winning("it", chances[move])


def _as_json(position: Position, analysis: Analysis, move: int | None) -> dict[str, object]:
    cols = position.cols

    def place(cell: int) -> dict[str, int]:
        return {"row": cell // cols, "col": cell % cols}

    return {
        "exact": analysis.exact,
        "risk": [analysis.risk[row * cols : (row + 1) * cols] for row in range(position.rows)],
        "best_move": None if move is None else place(move),
    }

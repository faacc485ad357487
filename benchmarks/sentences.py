"""The hard steps of Hard boards, and a check of the form of what is said about them."""

import re
from collections.abc import Iterator, Sequence
from dataclasses import replace
from math import inf
from random import Random
from sys import maxsize

from benchmarks.positions import QuickGame
from minesweeper import Position, analyse, deal
from minesweeper.engine.settings import PRESETS
from minesweeper.solver.deduction import Chain, read_clues
from minesweeper.solver.frames import Frame, Mark, in_words
from minesweeper.solver.odds.budget import Budget

_MANY = r"(two|three|four|five|six|seven|eight|[2-9]|\d\d+)"
_GARBLED = {
    "markup": r"[][<>{}|]|[a-z]/|  | [,.]|^[^A-Z]|[^.]$",
    "a count of nothing": r"(last|needs?|most|only|its|all) (no|0)\b|-\d|no more|for no\b",
    "a wrong plural": rf"\bone (more |other |hidden )?(mine|cell|flag)s|(?<!column )(?<!\d )"
    rf"(?<![Tt]he )\b{_MANY} (more |other |hidden |outlined )?(mine|cell|flag)\b",
    "a wrong verb": r"\b(cells|mines) is\b|(ticked|that|the) cell are\b",
    "a choice of one": r"somewhere in the outlined cell\b",
    "a word twice": r"\b(\w+) \1\b",
}
_AS_FACT = r"\b(is|are|must|needs|already has|completes|allows|leaves)\b"
_NO_REASON = r"every layout|One step at a time"
_SUPPOSED = {Mark.SUPPOSED_MINE, Mark.SUPPOSED_SAFE}


def hard_steps(preset: str, seed: int) -> Iterator[Position]:
    """Where one or two numbers decide nothing more. Each mine that they show has its flag."""
    settings = replace(PRESETS[preset], level="hard", seed=seed)
    first = Random(seed).randrange(settings.cells)
    game = QuickGame(*settings.shape, seed, first, layout=frozenset(deal(settings, first)))
    while not game.won:
        chain = Chain(read_clues(position := game.position)[0], Budget(maxsize, inf))
        chain.reach(frozenset())
        if not (safe := frozenset(cell for cell, mine in chain.known.items() if not mine)):
            yield replace(position, flags=frozenset(chain.known))
            safe = analyse(position).safe
        game.dig(safe)


def lacks_a_reason(frames: Sequence[Frame]) -> bool:
    return any(re.search(_NO_REASON, frame.text) for frame in frames)


def faults(frames: Sequence[Frame]) -> Iterator[str]:
    """What is wrong with the form of each sentence of one argument, or with its marks."""
    is_supposing, told = False, set[tuple[int, Mark]]()
    for frame in frames:
        text, marks = frame.text, set(frame.marks.values())
        found = [name for name, form in _GARBLED.items() if re.search(form, text)]
        if re.search(_GARBLED["markup"], frame.spoken):
            found.append("spoken markup")
        if len(text.split()) > 25:
            found.append("too long")
        is_supposing = (is_supposing or bool(marks & _SUPPOSED)) and "cannot be" not in text
        if is_supposing and re.search(_AS_FACT, text):
            found.append("supposed, but stated as fact")
        if "ticked" in text and not marks & {Mark.SAFE, Mark.SUPPOSED_SAFE}:
            found.append("nothing is ticked")
        size = re.search(r"the (\w+) outlined cells", text)
        if ("outline" in text and not frame.area) or (
            size and size[1] != in_words(len(frame.area))
        ):
            found.append("a wrong outline")
        if text.startswith("So the outlined cell would"):  # the other case starts afresh
            told = {it for it in told if it[1] not in _SUPPOSED}
        facts = {it for it in frame.marks.items() if it[1] not in (Mark.CLUE, Mark.HIDDEN)}
        if re.search(r"so .* (safe|a mine|be mines|are mines)\.$", text) and facts <= told:
            found.append("told before")
        told |= facts
        yield from (f"{fault}: {text}" for fault in found)

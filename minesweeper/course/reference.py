"""Makes the cases: inputs that each hold one trap, drawn ones, and a trusted solution's answers.

The public cases and the unseen ones differ only in their seed. The handout leaves this module out.
"""

import datetime
from collections.abc import Iterable, Iterator, Sequence
from dataclasses import replace
from pathlib import Path
from random import Random

from minesweeper.course.cases import Case, Cases, public_cases
from minesweeper.course.checker import PROBE, check_file, read_source
from minesweeper.course.judges import JUDGES
from minesweeper.course.judges.bombs import BOMBS, DEALS
from minesweeper.course.judges.crashes import what_it_did
from minesweeper.course.results import State
from minesweeper.course.runner import Batch, Connection, Held, Runner
from minesweeper.engine.contract import CELLS, FUNCTIONS, SIDE
from minesweeper.engine.errors import InputError

LAST = SIDE - 1
CORNERS = [0, LAST, CELLS - SIDE, CELLS - 1]
NAMES = ["Ada", "Ben", "Chen", "Dara", "Emil", "Femi", "Gus", "Hana", "Ivo", "Jo", "Kiri", "Lou"]
HARDER_NAMES = ["Mary Ann", "O'Neil", "Zoë", "UPDATE_ME", "de la Cruz-Li"]
YEAR_END = "2024-12-30"  # no leading zeros, no thirtieth month, and in week 1 of 2025


class FaultyReference(InputError):
    """The reference cannot be trusted with the answers. The message says why, in one line."""


def reference_cases(path: str | Path) -> Cases:
    """The public cases, and after them unseen ones. The same every time."""
    path = Path(path)
    public = public_cases()
    _require_full_marks(path, public)
    try:
        drawn = solved_cases(path, seed="further")
    except (ValueError, Held) as cause:
        raise _refusal(path, f"is faulty: {cause}") from cause
    seen = [case.given for case in public.all]
    unseen = [case for case in drawn if case.given not in seen and case.check != PROBE]
    cases = Cases((*public.all, *(case for case in unseen if not case.optional)))
    _require_full_marks(path, cases)
    return cases


def solved_cases(path: Path, seed: str) -> list[Case]:
    """Cases for Parts 2 to 6, with the answers that the file gives."""
    rng = Random(seed)
    with Connection() as worker:
        runner = Runner(read_source(path), worker)
        numbered = _solve(runner, list(number_cases(rng)))
        boards = [case.expected for case in numbered[-5:]]
        rest = blank_cases(rng, boards), win_cases(rng), writing_cases(rng), top_five_cases(rng)
        return numbered + [case for cases in rest for case in _solve(runner, list(cases))]


def _solve(runner: Runner, cases: list[Case]) -> list[Case]:
    batches = [Batch(case.part, [case.given]) for case in cases]
    runner.run(batches)
    solved = []
    for case, batch in zip(cases, batches, strict=True):
        judge, function = JUDGES[case.part], FUNCTIONS[case.part]
        try:
            if batch.error:
                raise ValueError(f"it {what_it_did(batch.error)}")
            solved.append(replace(case, expected=judge.answer(case, batch.outcomes[0])))
        except (ValueError, TypeError, LookupError) as cause:
            if not case.optional:
                problem = cause if batch.error else "it gave no usable answer"
                raise ValueError(f"{function}: {judge.describe(case)}, {problem}.") from cause
    return solved


def _require_full_marks(path: Path, cases: Cases) -> None:
    report = check_file(path, cases=cases)
    for part in report.parts:
        if part.state is not State.CORRECT:
            reasons = [failure.happened for failure in part.failures]
            reason = [*reasons, *part.notes, *report.notes][0]
            score = f"scores {report.total:g}/{report.max:g}"
            raise _refusal(path, f"{score}. Part {part.part} ({part.function}): {reason}")


def _refusal(path: Path, reason: str) -> FaultyReference:
    return FaultyReference(" ".join(f"The reference {path.name} {reason}".split()))


def block(rows: Iterable[int], cols: Iterable[int]) -> list[int]:
    return [row * SIDE + col for col in cols for row in rows]


def bomb_cases() -> Iterator[Case]:
    """Part 1 has no known answers, so it needs no unseen cases."""
    for check, numbers in {
        "first": [1, 0],
        "count": [*range(2, 13), *range(16, 99, 9), 98, *[99] * 8],
        "random": [BOMBS] * DEALS,
        PROBE: [1, 0, 2, BOMBS, 99, 99],
    }.items():
        yield from (Case(1, check, {"number": number}) for number in numbers)


def number_cases(rng: Random) -> Iterator[Case]:
    inner = block(range(2, LAST - 1), range(2, LAST - 1))
    centre = rng.choice(block(range(3, LAST - 2), range(3, LAST - 2)))
    row, col = divmod(centre, SIDE)
    ring = [c for c in block(range(row - 1, row + 2), range(col - 1, col + 2)) if c != centre]
    along = rng.randrange(3, LAST - 2)
    near_edges = [0, LAST, 1, LAST - 1]
    extra = rng.sample(inner, 3)  # there are too few lone bombs at an edge to keep any unseen
    layouts: dict[str, Sequence[Iterable[int]]] = {
        "straight": [[centre]],
        "one": [[cell] for cell in rng.sample(inner, 2)],
        "several": [[centre - 1, centre + 1], [centre, centre + 1], ring, rng.sample(inner, 25)],
        "sides": [[cell] for cell in block([along], near_edges)] + [[along * SIDE, *extra]],
        "ends": [[cell] for cell in block(near_edges, [along])] + [[along, *extra]],
        "corners": [[cell] for cell in CORNERS + block([1, LAST - 1], [1, LAST - 1])]
        + [CORNERS + extra],
        "boards": [
            [],
            # Between them, these put a lone bomb on every cell, then bombs all round every cell.
            *_lattices(4),
            *(set(range(CELLS)) - set(holes) for holes in _lattices(2)),
            range(CELLS),
            *(rng.sample(range(CELLS), number) for number in (10, 40, 40, 40, 99)),
        ],
    }
    for check, boards in layouts.items():
        yield from (Case(2, check, {"bombs": sorted(bombs)}) for bombs in boards)


def _lattices(step: int) -> list[list[int]]:
    return [
        block(range(top, SIDE, step), range(left, SIDE, step))
        for top in range(step)
        for left in range(step)
    ]


def blank_cases(rng: Random, boards: list[str]) -> Iterator[Case]:
    """`boards` are real ones, already numbered."""

    def case(check: str, zeros: Iterable[int], start: int, island: int | None = None) -> Case:
        cells = {*zeros, start, island}
        grid = "".join("0" if cell in cells else "1" for cell in range(CELLS))
        return Case(3, check, {"grid": grid, "start": start})

    mid = rng.choice(block(range(5, 11), range(5, 11)))
    row, col = divmod(mid, SIDE)
    far = SIDE + 1
    yield case("patch", [], mid)
    steps = (1, -1, SIDE, -SIDE)
    yield from (case("patch", [mid + step], mid) for step in steps)
    yield case("patch", [mid + step for step in steps], mid)
    yield case("patch", [mid + 2 * step for step in steps], mid, far)
    yield case("patch", block(range(row - 1, row + 2), range(col - 1, col + 3)), mid, far)
    for corner in (SIDE + 1, SIDE - 1, -SIDE + 1, -SIDE - 1):
        away = -SIDE if corner > 0 else SIDE
        yield case("diagonal", [mid + away, mid + corner], mid, far)

    for rows in ([row, row + 1], range(1, LAST)):
        for side in (LAST, 0):
            yield case("sides", block(rows, [0, LAST]), row * SIDE + side, mid)
    for cols in ([col, col + 1], range(SIDE)):
        for end in (0, LAST):
            yield case("ends", block([0, LAST], cols), end * SIDE + col, mid)
    yield from (case("ends", CORNERS, corner, mid) for corner in CORNERS)

    # Corridors leave no second way round, and these take every step on the board both ways.
    for first in (0, 1):
        path = _corridor(range(first, SIDE, 2))
        for cells in (path, [cell % SIDE * SIDE + cell // SIDE for cell in path]):
            yield case("winding", cells, cells[0])
            yield case("winding", cells, cells[-1])
    yield case("winding", range(CELLS), mid)
    yield case("winding", range(CELLS), 0)

    # A walled-in cell among zeros: any stray step from a corner, an edge or the middle shows.
    for start in block([0, row, LAST], [0, col, LAST]):
        r, c = divmod(start, SIDE)
        walls = [cell for cell in range(CELLS) if abs(cell // SIDE - r) + abs(cell % SIDE - c) == 1]
        yield case("boards", set(range(CELLS)) - set(walls), start)
    for grid in boards:
        zeros = [cell for cell in range(CELLS) if grid[cell] == "0"]
        for start in rng.sample(zeros, min(3, len(zeros))):
            yield Case(3, "boards", {"grid": grid, "start": start})

    winding = _corridor(range(1, 12, 2), margin=1)
    yield case(PROBE, [], winding[0], CELLS - 2 * SIDE + 3)
    yield case(PROBE, [*winding, *block([LAST - 1], [3, 5, 7])], winding[len(winding) // 2])


def _corridor(rows: range, margin: int = 0) -> list[int]:
    """A path that runs along each of the rows in turn, joined at alternate ends."""
    path: list[int] = []
    for turn, row in enumerate(rows):
        line = block([row], range(margin, SIDE - margin))[:: -1 if turn % 2 else 1]
        path += [line[0] - SIDE, *line] if path else line
    return path


def win_cases(rng: Random) -> Iterator[Case]:
    """Every check has a win and a non-win, so that a fixed answer earns nothing."""

    def case(check: str, bombs: list[int], hidden: Iterable[int], hit: int = 0) -> Case:
        unpressed = {*bombs[hit:], *hidden}
        pressed = "".join("0" if cell in unpressed else "1" for cell in range(CELLS))
        return Case(4, check, {"pressed": pressed, "bombs": sorted(bombs)})

    def deal(number: int, among: Iterable[int] = range(CELLS)) -> tuple[list[int], list[int]]:
        bombs = rng.sample(sorted(among), number)
        safe = [cell for cell in range(CELLS) if cell not in bombs]
        return bombs, rng.sample(safe, len(safe))

    bombs, safe = deal(BOMBS)
    yield from (case("plain", bombs, hidden) for hidden in ([], safe, safe[:100]))
    diagonal = range(0, CELLS, SIDE + 1)
    bombs, safe = deal(BOMBS, set(range(CELLS)) - {*CORNERS, *diagonal})
    yield case("last", bombs, [])
    yield from (case("last", bombs, [cell]) for cell in sorted({*CORNERS, *diagonal, *safe[:6]}))
    yield case("last", CORNERS + bombs[4:], [])
    yield from (case("last", bombs, [pick(bombs) + step]) for pick, step in ((min, -1), (max, 1)))
    bombs, safe = deal(BOMBS)
    yield from (case("bomb", bombs, safe[:swapped], swapped) for swapped in (0, 1, BOMBS))
    yield case("bomb", bombs, safe[:1], hit=2)
    for number in (1, 0, 10, 99, CELLS - 1):
        bombs, safe = deal(number)
        yield from (case("any", bombs, hidden) for hidden in ([], safe[:1]))


def _day(rng: Random) -> str:
    """Day and month differ and need their leading zeros; and it is never today."""
    month, day = rng.sample(range(1, 10), 2)
    return datetime.date(rng.randrange(2018, 2025), month, day).isoformat()


def _file(
    rng: Random, wins: list[int], losses: Iterable[int] = (), names: list[str] = NAMES
) -> str:
    games = [(seconds, True) for seconds in wins]
    for seconds in losses:
        games.insert(rng.randrange(len(games) + 1), (seconds, False))
    players = rng.sample(names, len(names))
    return "".join(
        f"{players[number % len(players)]},{_day(rng)},{seconds},{won}\n"
        for number, (seconds, won) in enumerate(games)
    )


def writing_cases(rng: Random) -> Iterator[Case]:
    def case(check: str, file: str | None, name: str, seconds: int, won: bool) -> Case:
        given = {"file": file, "game": [name, _day(rng), seconds, won]}
        return Case(5, check, given, optional=not file)

    seconds = rng.sample(range(10, 60), 12)
    yield case("win", _file(rng, seconds[:1]), rng.choice(NAMES), seconds[1], True)
    yield case("win", _file(rng, seconds[2:4], [7]), rng.choice(NAMES), seconds[4], True)
    yield case("loss", _file(rng, seconds[:1]), rng.choice(NAMES), seconds[5], False)
    yield case("loss", _file(rng, seconds[:1], [9]), rng.choice(NAMES), seconds[8], False)
    for name, time in zip(HARDER_NAMES, [0, 61, 999, 4000, 5], strict=True):
        yield case("any", _file(rng, seconds[:2], names=[name]), name, time, True)
    yield case("any", _file(rng, seconds * 10, [3, 4]), rng.choice(NAMES), 75, True)
    day = _day(rng)
    yield Case(5, "any", {"file": f"Ada,{day},20,True\n" * 2, "game": ["Ada", day, 20, True]})
    yield Case(5, "any", {"file": f"Ada,{day},20,True\n", "game": ["Ben", YEAR_END, 1, True]})
    yield case("any", "", rng.choice(NAMES), seconds[6], True)
    yield case("any", None, rng.choice(NAMES), seconds[7], True)


def top_five_cases(rng: Random) -> Iterator[Case]:
    """Each check varies one thing, so that one mistake fails few of them."""
    a, b, c, d, e, f, g = sorted(rng.sample(range(20, 100), 7))
    twice = _file(rng, [b])
    for check, files in {
        "order": [
            _file(rng, [c, a, e, b, d]),
            _file(rng, [f, d, g, b, e, c, a]),
            _file(rng, [e, d, c, b, a], names=HARDER_NAMES),
            _file(rng, [e, *rng.choices(range(f, 100), k=150), d, c, b, a]),
        ],
        "digits": [
            _file(rng, [100, 9, a, 250, 1000]),
            _file(rng, [1200, 0, 101, 8, 61, g + 100, 10]) + f"Ben,{YEAR_END},1,True\n",
        ],
        "losses": [
            _file(rng, [b, c, d, e, f], [a]),
            _file(rng, [f, e, d, c, b], [10, 11, 12, 13, 14, a, d]),
            _file(rng, [b, c, d, e, f], names=["Falsetto"]) + _file(rng, [], [a], ["Trueman"]),
        ],
        "few": [_file(rng, wins) for wins in ([b, a], [a], [d, a, c, b])]
        + [_file(rng, [], [a, b])],
        "ties": [
            _file(rng, [c, a, b, a, d]),
            _file(rng, [c, a, e, b, d, f], names=NAMES[:1]),
            _file(rng, [c, a]) + twice * 2 + _file(rng, [e, d]),
            _file(rng, [d, a, d, b, d, c, d]),
        ],
    }.items():
        yield from (Case(6, check, {"file": file}) for file in files)
    yield Case(6, "few", {"file": ""}, [], optional=True)

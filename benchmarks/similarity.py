"""How many disguised copies are found, how many honest pairs are accused, and how long it takes.

Run from the project's folder as `python -m benchmarks.similarity`: the solutions are in tests/.
"""

import re
import time
from collections.abc import Callable
from functools import partial
from importlib import import_module
from random import Random

from minesweeper.course.marking.similarity import PUBLISHED, Parsed, similar_pairs

copies = import_module("tests.course.gallery.copies")  # the tests have no types to check
SOLUTIONS: dict[str, str] = copies.INDEPENDENT
REFERENCE = (PUBLISHED / "1.0.txt").read_text(encoding="utf-8")
SIZES = (5, 10, len(SOLUTIONS))


def pairs(class_: dict[str, str], parsed: Parsed | None = None) -> set[frozenset[str]]:
    found = similar_pairs(class_, {}, REFERENCE, {} if parsed is None else parsed)
    return {frozenset(pair.names) for pair in found}


def classmates(rng: Random, size: int, without: tuple[str, ...] = ()) -> dict[str, str]:
    names = [name for name in SOLUTIONS if name not in without]
    return {name: SOLUTIONS[name] for name in rng.sample(names, min(size, len(names)))}


def found(disguise: Callable[[str], str], size: int, parts: set[int] | None = None) -> int:
    """Each solution is copied in turn. With `parts`, the copier writes the other parts."""
    rng, count = Random(size), 0
    for name, source in SOLUTIONS.items():
        copier = rng.choice([other for other in SOLUTIONS if other != name])
        copy = source
        if parts:
            rest = copies.only_parts(SOLUTIONS[copier], sorted({1, 2, 3, 4, 5, 6} - parts))
            copy = copies.only_parts(source, sorted(parts)) + rest
        class_ = classmates(rng, size - 2, (name, copier)) | {name: source, "copy": disguise(copy)}
        count += {name, "copy"} in pairs(class_)
    return count


def large_class(size: int) -> dict[str, str]:
    """Parts drawn from the solutions, with a third of their numbers changed to make rare code."""
    rng = Random(size)
    parts = [[copies.only_parts(each, [n]) for each in SOLUTIONS.values()] for n in range(1, 7)]

    def vary(number: re.Match[str]) -> str:
        return rng.choice([number[0], number[0], str(rng.randrange(size))])

    return {
        f"student {n}": re.sub(r"\b\d+", vary, "".join(map(rng.choice, parts))) for n in range(size)
    }


def seconds(class_: dict[str, str], parsed: Parsed) -> float:
    started = time.process_time()
    pairs(class_, parsed)
    return time.process_time() - started


def main() -> None:
    print(f"The first call, which reads the handout: {seconds(SOLUTIONS, {}):.2f} s")
    print(f"Copies found, of {len(SOLUTIONS)}, in classes of {SIZES}")
    trials = {disguise.__name__: partial(found, disguise) for disguise in copies.WHOLE_DISGUISES}
    for parts in ({1, 2, 3}, {2, 3}, {4, 5, 6}, {2}):
        trials[f"parts {parts}"] = partial(found, copies.all_at_once, parts=parts)
    for name, trial in trials.items():
        print(f"  {name:16}", *(f"{trial(size):3}" for size in SIZES))
    for size in (2, *SIZES):
        wrong = set().union(*(pairs(classmates(Random(seed), size)) for seed in range(100)))
        print(f"Independent solutions paired, in 100 classes of {size}: {len(wrong)}")
    for class_ in map(large_class, (300, 3000)):
        parsed: Parsed = {}
        first, again = seconds(class_, parsed), seconds(class_, parsed)
        print(f"CPU for {len(class_):,} files: {first:.2f} s, and {again:.2f} s in a later run")


if __name__ == "__main__":
    main()

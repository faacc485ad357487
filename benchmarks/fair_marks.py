"""How near the marks are to a teacher's, and how often the faulty line is named.

The classes, their marks and the accepted lines are model-written and model-labelled, blind to the
marker. The marker was tuned on all but the held-out one.
"""

import re
import tempfile
from collections.abc import Iterator
from concurrent.futures import ThreadPoolExecutor
from contextlib import suppress
from itertools import combinations
from pathlib import Path
from statistics import fmean

from minesweeper.course.checker import check_file
from minesweeper.course.results import PartResult
from minesweeper.engine.contract import LOGIC_FILE, PARTS
from tests.course.gallery import BASE, sections, with_edits

CLASSES = ("first", "second", "hard", "held-out")


def marked(source: str, *parts: int) -> tuple[PartResult, ...]:
    with tempfile.TemporaryDirectory() as folder:
        Path(folder, LOGIC_FILE).write_text(source, encoding="utf-8")
        return check_file(Path(folder, LOGIC_FILE), parts=parts or PARTS).parts


def whole_class(name: str, pool: ThreadPoolExecutor) -> tuple[float, int, int]:
    """The mean distance of a total from the markers' mean, the parts far off, and all parts."""
    files = list(sections(f"classes/{name}.txt"))
    distances, far = [], 0
    for (heading, _), parts in zip(
        files, pool.map(lambda file: marked(file[1]), files), strict=True
    ):
        markings = ([*map(float, marks.split())] for marks in heading[1:])
        wanted = map(fmean, zip(*markings, strict=True))
        errors = [part.score - mark for part, mark in zip(parts, wanted, strict=True)]
        distances.append(abs(sum(errors)))
        far += sum(abs(error) > 0.3 * part.max for error, part in zip(errors, parts, strict=True))
    return fmean(distances), far, len(files) * len(PARTS)


def one_mistake(name: str, pool: ThreadPoolExecutor) -> dict[str, int]:
    files = list(sections(f"classes/{name}-one-mistake.txt"))
    parts = list(pool.map(lambda file: marked(file[1], int(file[0][0]))[0], files))
    accepted = [set(map(int, re.findall(r"\d+", heading[-1]))) for heading, _ in files]
    right = [bool(lines & {*part.lines}) for part, lines in zip(parts, accepted, strict=True)]
    return {
        "files": len(files),
        "zeros": sum(not part.score for part in parts),
        "full": sum(part.score == part.max for part in parts),
        "half or more": sum(part.score >= part.max / 2 for part in parts),
        "a right line": sum(right),
        "only wrong lines": sum(bool(part.lines) for part in parts) - sum(right),
    }


def pairs_of_mistakes() -> Iterator[tuple[int, str, str, str]]:
    """A part, and the gallery's solution with one mistake, another, and both."""
    edits = [(int(heading[0]), body) for heading, body in sections("faulty.txt") if " =>" in body]
    for (part, one), (other_part, other) in combinations(edits, 2):
        if part == other_part:
            first, second = with_edits(BASE[part], one), with_edits(BASE[part], other)
            changed = [{*BASE[part].split("\n")} - {*each.split("\n")} for each in (first, second)]
            if changed[0].isdisjoint(changed[1]):
                with suppress(AssertionError):  # one edit leaves nothing for the other to find
                    yield part, first, second, with_edits(first, other)


def main() -> None:
    with ThreadPoolExecutor(2) as pool:
        for name in CLASSES:
            distance, far, parts = whole_class(name, pool)
            print(
                f"{name}: {distance:.2f} from the markers; {far} of {parts} parts off by over 30%"
            )
            print("  one mistake:", one_mistake(name, pool), flush=True)
        pairs = list(pairs_of_mistakes())
        jobs = {(source, part) for part, *sources in pairs for source in sources}
        marks = dict(zip(jobs, pool.map(lambda job: marked(*job)[0].score, jobs), strict=True))
    drops = [marks[both, part] - marks[one, part] for part, *each, both in pairs for one in each]
    worse = [drop for drop in drops if drop > 0]
    print(f"Mending one of two mistakes: {len(worse)} of {len(drops)} lower the mark, by {worse}")


if __name__ == "__main__":
    main()

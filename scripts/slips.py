"""How many slips are recognised as near misses: `python -m scripts.slips`, from the root.

It puts slips into the gallery's correct solutions, by patterns that share no code with the search.
"""

import argparse
import os
import re
import tempfile
from collections import Counter, defaultdict
from concurrent.futures import ThreadPoolExecutor
from pathlib import Path
from random import Random

from minesweeper.course.checker import check_file
from minesweeper.course.results import PartResult
from minesweeper.engine.contract import LOGIC_FILE
from tests.course.gallery import CORRECT

VARIABLE = r"(?<![\w.\"'%\\])[a-z_]+\b(?![(\"'=.])"
SLIPS = {
    "return": [(r"\breturn (?=[\w.]+\()", ""), (r"(?<=\n) +return \w+\n", "")],
    "print": [(r"\breturn (.*[^(\n])$", r"print(\1)")],
    "leftover": [
        (r"^(def .*:\n)(\s+)", r"\1\2raise NotImplementedError\n\2"),
        *[(r"^(\s+)(\w.*[^:\n]\n)", rf"\1{word}\n\1\2") for word in ("return", "break")],
    ],
    "number": [(r"(?<![\w.])\d+\b", step) for step in (1, -1, 2, -2)],
    "operator": [
        (rf"(?<= ){re.escape(right)}(?= )", wrong)
        for pair in ("< <=", "> >=", "< >", "== !=", "+ -", "and or",
                     "// %", "// /", "== =", "+= =", "* +")
        for right, wrong in (pair.split(), pair.split()[::-1])
    ],
    "truth": [(r"\bnot ", ""), (r"\bif ", "if not "), ("True", "False"), ("False", "True")],
    "name": [(VARIABLE, None), (r"\bgrid\[(\w+)\]", r"\1"), (r"\((\w+), (\w+)", r"(\2, \1")],
    "spelling": [(r"\b(?!return|import|while|from|el)([a-z_]{2,})[a-z]([a-z])\b", r"\1\2")],
    "method": [(r"\.add\(", ".append("), (r"\.append\(", ".add("), (r"\.choice\(", ".choices(")],
    "indent": [(r"^    (?=\s*\w)", ""), (r"^(?=    +\w)", "    ")],
    "import": [(r"^\s*(import|from) .*\n", "")],
    "punctuation": [(r":$", ""), (r"[)\]]", ""), (r'"(?=[,)\]])', ""), (r"(?<=\w)\(\)", "")],
    "result": [(r"^(\s+)(\w+)(\.(add|append|sort|remove)\()", r"\1\2 = \2\3")],
}  # fmt: skip
KEYWORDS = re.compile(r"(if|in|not|and|or|for|else|def|return|import|from|as|with|is|while)$")


def with_slip(source: str, rng: Random) -> tuple[str, str]:
    """A kind of slip, and the source with one of that kind."""
    while True:
        kind = rng.choice(sorted(SLIPS))
        pattern, wrong = rng.choice(SLIPS[kind])
        if not (places := list(re.finditer(pattern, source, re.MULTILINE))):
            continue
        place = rng.choice(places)
        before = source[: place.start()].rpartition("\n")[2]
        if "#" in before or before.count('"') % 2 > before.count("{") - before.count("}") + (
            kind == "punctuation"
        ):
            continue  # in a comment or a string
        if wrong is None:
            function = source[max(0, source.rfind("\ndef ", 0, place.start())) : place.start()]
            names = [name for name in re.findall(VARIABLE, function) if not KEYWORDS.match(name)]
            if (
                KEYWORDS.match(place[0])
                or not names
                or before.lstrip().startswith(("def", "import", "from"))
            ):
                continue
            text = rng.choice(names)
        else:
            text = str(int(place[0]) + wrong) if isinstance(wrong, int) else place.expand(wrong)
        return kind, source[: place.start()] + text + source[place.end() :]


def marked(source: str, part: int) -> PartResult:
    with tempfile.TemporaryDirectory() as folder:
        Path(folder, LOGIC_FILE).write_text(source, encoding="utf-8")
        return check_file(Path(folder, LOGIC_FILE), parts=[part]).parts[0]


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--each", type=int, default=4, help="files made from each solution")
    parser.add_argument("--slips", type=int, default=1, choices=(1, 2), help="in each file")
    parser.add_argument("--seed", type=int, default=0)
    args = parser.parse_args()
    rng, files = Random(args.seed), []
    for entry in CORRECT * args.each:
        source, kinds = entry.source, []
        for _ in range(args.slips):
            kind, source = with_slip(source, rng)
            kinds.append(kind)
        files.append((entry, " and ".join(kinds), source))
    tally: dict[str, Counter[str]] = defaultdict(Counter)
    with ThreadPoolExecutor(os.cpu_count()) as pool:
        results = pool.map(lambda file: marked(file[2], file[0].part), files)
        for (entry, kind, source), part in zip(files, results, strict=True):
            if part.score == part.max:
                continue
            kept = part.score >= (0.6 * part.max if args.slips == 1 else part.max // 2)
            for row in ("all", kind) if args.slips == 1 else ("all",):
                tally[row].update(faulty=1, found=bool(part.near_miss), kept=kept)
            if not part.near_miss:
                new = [line for line in source.split("\n") if line not in entry.source.split("\n")]
                print(f"not found: {entry}, {kind}, {part.score:g} marks: {new}", flush=True)
    for row, n in sorted(tally.items()):
        print(
            f"{row:12} {n['faulty']:4} faulty {n['found']:4} near misses {n['kept']:4} keep a share"
        )


if __name__ == "__main__":
    main()

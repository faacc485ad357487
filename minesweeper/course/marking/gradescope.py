"""The Gradescope autograder: `autograder_zip` builds it, and `grade` runs inside it.

The zip carries the checks and the expected results, but no solution.
"""

import ast
import io
import json
import shlex
import stat
import sys
import tempfile
import zipfile
from collections.abc import Iterator
from contextlib import closing
from pathlib import Path

import minesweeper
from minesweeper.course.cases import Cases
from minesweeper.course.marking.intake.submissions import one_submission
from minesweeper.course.marking.marker import Marker
from minesweeper.course.results import PartResult, Report, State
from minesweeper.course.rubric import Rubric
from minesweeper.course.sandbox import Sandbox
from minesweeper.course.text import explain_part, table, why_held

PACKAGE = Path(minesweeper.__file__).parent
CARRIED = (
    "__init__.py",
    "engine/__init__.py",
    "engine/contract.py",
    "engine/errors.py",
    "engine/paths.py",
    "engine/wording.py",
    "engine/runner/*.py",
    "course/**/*.py",
    "course/*.json",
)
LEFT_OUT = {"handout", "pages.py", "summary.py", "gradebooks.py", "viva.py"}
UNIX = 3  # the zip format's number for the system whose permission bits a member has

_START = """\
#!/usr/bin/env bash
set -e
root="$(cd "${AUTOGRADER_ROOT:-/autograder}" && pwd)"
cd "$root/source"
export XDG_CACHE_HOME="$root/cache"  # where setup.sh leaves the sandbox for every run
python="$root/venv/bin/python"
"""
SCRIPTS = {
    "setup.sh": f"""{_START}\
if ! python3 -c "import ensurepip" 2>/dev/null; then
    apt-get update
    apt-get install -y python3 python3-venv
fi
python3 -m venv "$root/venv"
"$python" -m pip install --only-binary=:all: PACKAGES
"$python" -c "from minesweeper.course.sandbox import Sandbox; Sandbox().close()"
""",
    "run_autograder": f"""{_START}\
rm -f "$root/results/results.json"
exec "$python" -m minesweeper.course.marking.gradescope "$root"
""",
}
CASES_FILE = "cases.json"
RUBRIC_FILE = "rubric.txt"


def autograder_zip(marker: Marker, packages: list[str]) -> bytes:
    """`packages` are those that the sandbox needs."""
    members: dict[str, str | bytes] = {
        **{name: text.replace("PACKAGES", shlex.join(packages)) for name, text in SCRIPTS.items()},
        RUBRIC_FILE: repr(vars(marker.rubric)),
        CASES_FILE: marker.cases.to_json(),
        **{path.relative_to(PACKAGE.parent).as_posix(): path.read_bytes() for path in _sources()},
    }
    packed = io.BytesIO()
    with zipfile.ZipFile(packed, "w") as archive:
        for name, content in members.items():
            member = zipfile.ZipInfo(name)
            member.create_system = UNIX
            member.external_attr = (stat.S_IFREG | (0o755 if name in SCRIPTS else 0o644)) << 16
            archive.writestr(member, content, zipfile.ZIP_DEFLATED)
    return packed.getvalue()


def _sources() -> Iterator[Path]:
    paths = sorted(path for pattern in CARRIED for path in PACKAGE.glob(pattern))
    return (path for path in paths if LEFT_OUT.isdisjoint(path.relative_to(PACKAGE).parts))


def grade(root: Path) -> None:
    """results.json must have a score, so the only way to give no mark is to write none."""
    rubric = Rubric(**ast.literal_eval((root / "source" / RUBRIC_FILE).read_text(encoding="utf-8")))
    cases = Cases.from_json((root / "source" / CASES_FILE).read_text(encoding="utf-8"))
    with tempfile.TemporaryDirectory() as scratch, closing(Sandbox(Path(scratch))) as host:
        submission = one_submission(root / "submission", Path(scratch))
        report = Marker(rubric, cases, host=host).mark(submission).report
    if report.held:
        sys.exit(f"Held for the instructor. {why_held(report)}\n{table(report)}")
    results = root / "results" / "results.json"
    results.parent.mkdir(exist_ok=True)
    results.write_text(json.dumps(_results(report), indent=2), encoding="utf-8")


def _results(report: Report) -> dict[str, object]:
    return {
        "score": report.total,
        "output": "\n".join([f"{report.total:g} out of {report.max:g}.", *report.notes]),
        "output_format": "text",
        "tests": [_test(part) for part in report.parts],
    }


def _test(part: PartResult) -> dict[str, object]:
    paragraphs = [*part.notes, *explain_part(part)]
    return {
        "name": f"Part {part.part}: {part.function}",
        "score": part.score,
        "max_score": part.max,
        "status": "passed" if part.state is State.CORRECT else "failed",
        "output": "\n\n".join(paragraphs) or f"{part.state}.".capitalize(),
        "output_format": "text",
        "visibility": "visible",
    }


if __name__ == "__main__":
    grade(Path(sys.argv[1]))

"""Builds the autograder's zip. It carries the checks and the expected results, but no solution."""

import io
import json
import stat
import zipfile
from collections.abc import Iterator
from pathlib import Path

import minesweeper
from minesweeper.course.marking.gradescope.autograder import CASES_FILE, RUBRIC_FILE
from minesweeper.course.marking.marker import Marker

PACKAGE = Path(minesweeper.__file__).parent
UNIX = 3  # the zip format's number for the system whose permission bits a member has

SCRIPTS = {
    "setup.sh": """\
#!/usr/bin/env bash
set -e
if ! python3 -c "import json, zipfile" 2>/dev/null; then
    apt-get update
    apt-get install -y python3
fi
""",
    "run_autograder": """\
#!/usr/bin/env bash
set -e
root="$(cd "${AUTOGRADER_ROOT:-/autograder}" && pwd)"
cd "$root/source"
exec python3 -m minesweeper.course.marking.gradescope.autograder "$root"
""",
}


def autograder_zip(marker: Marker) -> bytes:
    rubric = {"marks": list(marker.rubric.marks.items()), "caps": list(marker.rubric.caps.items())}
    members: dict[str, str | bytes] = {
        **SCRIPTS,
        RUBRIC_FILE: json.dumps(rubric),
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
    yield from (
        PACKAGE / name for name in ("__init__.py", "engine/__init__.py", "engine/contract.py")
    )
    course = PACKAGE / "course"
    for path in sorted(course.rglob("*")):
        needed = {"handout", "reports", "gradebooks"}.isdisjoint(path.relative_to(course).parts)
        if needed and path.suffix in (".py", ".json"):
            yield path

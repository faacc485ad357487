"""Where the checks' worker runs. This host is a plain child process; `sandbox` has the other."""

import errno
import os
import shutil
import sys
import tempfile
from contextlib import suppress
from pathlib import Path
from typing import Any

from minesweeper.course.worker.main import CheckWorker
from minesweeper.engine.runner.child import Child, Ended, serve

MEMORY_BYTES = 512 * 2**20
FILE_BYTES = 16 * 2**20
MIN_FREE_BYTES = 4 * 2**20
# The statuses with which the sandbox says that the student's code ended it, and how.
ENDINGS = {101: "died", 102: "RecursionError", 103: "disk"}
PATHS_CHANGED = {"os.remove": 1, "os.rename": 2, "os.rmdir": 1, "os.mkdir": 1, "shutil.rmtree": 1}


class HostError(OSError):
    """The checks cannot run at all. That is no student's fault, so there are no marks."""


class WorkerHost:
    """It stops accidents, such as a full path to a real file. It does not stop attacks."""

    where = "on this machine"

    def __init__(self, scratch: Path | None = None) -> None:
        """The workers' folders are made in `scratch`, by default the temporary folder."""
        self._scratch = scratch
        self._folders: dict[Child, Path] = {}

    def start(self) -> Child:
        self.require_room()
        folder = None
        try:
            folder = Path(tempfile.mkdtemp(prefix="minesweeper-", dir=self._scratch)).resolve()
            child = self._child_in(folder)
        except (OSError, Ended) as error:
            if folder:
                remove_folder(folder)
            raise HostError(f"the checks cannot start: {error}. Nothing was marked.") from error
        self._folders[child] = folder
        return child

    def release(self, child: Child) -> None:
        child.close()
        remove_folder(self._folders.pop(child))

    def require_room(self) -> None:
        place = self._scratch or tempfile.gettempdir()
        if (free := shutil.disk_usage(place).free) < MIN_FREE_BYTES:
            raise HostError(
                f"the checks cannot run in the temporary folder {place}: it is full, with "
                f"{free // 1000:,} kB free. Nothing was marked. Free some space there, or set "
                "TMPDIR to another folder."
            )

    def _child_in(self, folder: Path) -> Child:
        project = folder / "project"
        project.mkdir()
        same_everywhere = {"PYTHONHASHSEED": "0", "PYTHONOPTIMIZE": "", "OPENBLAS_NUM_THREADS": "1"}
        return Child(serve_plainly, folder=project, TMPDIR=str(project), **same_everywhere)


PLAIN = WorkerHost()


def remove_folder(folder: Path) -> None:
    with suppress(RecursionError):  # folders within folders, a thousand deep
        shutil.rmtree(folder, ignore_errors=True)


def limit_resources(**limits: int) -> None:
    """Such as DATA=1000. Windows has no such limits."""
    if sys.platform != "win32":
        import resource

        for name, limit in limits.items():
            with suppress(ValueError, OSError):  # macOS refuses some, and a lower limit may stand
                resource.setrlimit(getattr(resource, f"RLIMIT_{name}"), (limit, limit))


def serve_plainly() -> None:
    folder = Path.cwd()

    def refuse_outside_changes(event: str, args: tuple[Any, ...]) -> None:
        is_write = event == "open" and args[2] & (os.O_WRONLY | os.O_RDWR)
        for path in args[: 1 if is_write else PATHS_CHANGED.get(event, 0)]:
            if isinstance(path, int) or path == os.devnull:
                continue
            if not Path(os.fsdecode(path)).resolve().is_relative_to(folder):
                raise PermissionError(errno.EACCES, "it is outside the project's folder", path)
        if event in ("os.kill", "os.killpg") and args[0] != os.getpid():
            raise PermissionError("the checks do not let code stop other programs")

    limit_resources(DATA=MEMORY_BYTES, FSIZE=FILE_BYTES, CORE=0)
    sys.addaudithook(refuse_outside_changes)
    serve(CheckWorker(folder).answer)

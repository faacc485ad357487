"""Where the checks' worker runs. This host is a plain child process; `sandbox` has the other."""

import shutil
import tempfile
from contextlib import suppress
from pathlib import Path

from minesweeper.engine.runner.child import Child, Ended

PLAIN_WORKER = "minesweeper.course.worker.main:serve_plainly"
MIN_FREE_BYTES = 4 * 2**20
# The statuses with which the sandbox says that the student's code ended it, and how.
ENDINGS = {101: "died", 102: "RecursionError", 103: "disk"}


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
        return Child(PLAIN_WORKER, folder=project, TMPDIR=str(project), **same_everywhere)


PLAIN = WorkerHost()


def remove_folder(folder: Path) -> None:
    with suppress(RecursionError):  # folders within folders, a thousand deep
        shutil.rmtree(folder, ignore_errors=True)

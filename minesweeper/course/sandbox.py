"""The host for strangers' code: the worker on CPython compiled to WebAssembly, run by wasmtime.

An instance is handed one empty folder, and nothing else of the machine. One child process holds
instance after instance, so that the clock can end it like any other worker.
"""

import hashlib
import os
import subprocess
import sys
import tempfile
import threading
import time
from collections.abc import Callable
from contextlib import suppress
from importlib import metadata
from pathlib import Path

from minesweeper.course.runner import (
    ENDINGS,
    HostError,
    WorkerHost,
    remove_folder,
)
from minesweeper.course.worker.environment import FILE_BYTES, MEMORY_BYTES, limit_resources
from minesweeper.engine.runner.child import Child, Ended
from minesweeper.engine.runner.worker import request_for, serve

PACKAGE = Path(__file__).resolve().parents[1]
WORKER_FILES = (
    "__init__.py",
    "engine/__init__.py",
    "engine/contract.py",
    "engine/runner/*.py",
    "course/__init__.py",
    "course/worker/*.py",
)
TOOLS = ("componentize-py", "wasmtime")
GUEST_FOLDER = "/scratch/project"
STACK_BYTES = 2 * 2**20  # the most that wasmtime allows
FOLDER_BYTES, FOLDER_ENTRIES = 2 * FILE_BYTES, 200
BUILDS_KEPT = 3
STATUS_OF = {kind: status for status, kind in ENDINGS.items()}

WORLD = "package minesweeper:checks; world checks { export run: func(request: string) -> string; }"
# The build is a snapshot of a running Python, so a module exists only if it is imported here.
APP = f"""
import contextlib, gc, importlib, pathlib, pkgutil, sys

names = sorted(sys.stdlib_module_names - {{"antigravity", "this", "idlelib", "turtledemo"}})
for name in names:
    with contextlib.suppress(Exception):
        inside = pkgutil.iter_modules(getattr(importlib.import_module(name), "__path__", []))
        names += [f"{{name}}.{{module.name}}" for module in inside if module.name != "__main__"]

from minesweeper.course.worker.main import CheckWorker

worker = CheckWorker(pathlib.Path({GUEST_FOLDER!r}))
# Patterns and tables that are made on first use would be made again in every instance.
sample = "def write_score(name):\\n    for n in range(9):\\n        log.add(name.ljust(n, 'x'))"
worker.outline(sample)
worker.edits(sample, "write_score", [1, 2, 3])
gc.freeze()

class WitWorld:
    def run(self, request):
        return worker.answer(request)
"""
# The order of a set of strings must not differ from build to build. componentize-py passes on no
# variables, but it links in any extension module, whose constructor runs before Python starts.
HASH_SEED = r"""(module
  (@dylink.0 (mem-info (memory 32 0)) (needed "libc.so"))
  (import "env" "memory" (memory 0))
  (import "env" "__memory_base" (global $text i32))
  (import "env" "putenv" (func $putenv (param i32) (result i32)))
  (data (global.get $text) "PYTHONHASHSEED=0\00")
  (func (export "__wasm_call_ctors") (drop (call $putenv (global.get $text)))))"""


class Sandbox(WorkerHost):
    where = "in the sandbox (--no-sandbox runs files without it)"

    def __init__(self, scratch: Path | None = None, say: Callable[[str], object] = print) -> None:
        """Builds it on first use, and `say`s how that is going. Raises `HostError`."""
        super().__init__(scratch)
        self._idle: list[Child] = []
        self.require_room()
        try:
            self._image = _image_path()
            try:
                self.release(self.start())
            except HostError:  # not built yet, damaged, or compiled for another processor
                _build(self._image, say)
                self.release(self.start())
        except (OSError, ImportError) as error:
            raise HostError(
                f"the sandbox cannot start, so nothing was marked: {str(error).rstrip('.')}. "
                "--no-sandbox marks without it, and lets each file do all that you can."
            ) from error

    def start(self) -> Child:
        with suppress(IndexError):
            return self._idle.pop()
        return super().start()

    def release(self, child: Child) -> None:
        try:
            if child.close.alive:
                child.ask("renew", 20)  # nothing of one student's is left for the next
                self._idle.append(child)
                return
        except Ended:
            pass
        super().release(child)

    def close(self) -> None:
        while self._idle:
            super().release(self._idle.pop())

    def _child_in(self, folder: Path) -> Child:
        return Child(f"{__name__}:serve_instances", str(self._image), folder=folder)


def _sources() -> dict[str, bytes]:
    paths = sorted(path for pattern in WORKER_FILES for path in PACKAGE.glob(pattern))
    files = {path.relative_to(PACKAGE.parent).as_posix(): path.read_bytes() for path in paths}
    return files | {"app.py": APP.encode(), "world.wit": WORLD.encode()}


def _image_path() -> Path:
    from platformdirs import user_cache_path

    recipe = repr((_sources(), HASH_SEED, [metadata.version(tool) for tool in TOOLS]))
    name = f"sandbox-{hashlib.sha256(recipe.encode()).hexdigest()[:16]}.cwasm"
    return user_cache_path("minesweeper", appauthor=False) / name


def _build(image: Path, say: Callable[[str], object]) -> None:
    import wasmtime
    from wasmtime.component import Component

    say(f"Building the sandbox in {image.parent}. It happens once, and takes under a minute.")
    image.parent.mkdir(parents=True, exist_ok=True)
    with tempfile.TemporaryDirectory(dir=image.parent) as name:
        folder = Path(name)
        seed = {"seed.abi3.so": bytes(wasmtime.wat2wasm(HASH_SEED))}
        for file, content in (_sources() | seed).items():
            (folder / file).parent.mkdir(parents=True, exist_ok=True)
            (folder / file).write_bytes(content)
        (folder / "empty" / "lib" / "site-packages").mkdir(parents=True)
        say("1 of 2: packing Python and the checks")
        tool = [sys.executable, "-c", "import componentize_py; componentize_py.script()"]
        done = subprocess.run(
            [*tool, "-d", "world.wit", "-w", "checks", "componentize", "app", "-o", "app.wasm"],
            cwd=folder,
            env=os.environ | {"VIRTUAL_ENV": str(folder / "empty")},  # or it takes in our packages
            capture_output=True,
        )
        if done.returncode:
            raise HostError(done.stderr.decode(errors="replace").strip()[-500:])
        say("2 of 2: compiling it for this machine")
        try:
            compiled = Component.from_file(wasmtime.Engine(), folder / "app.wasm").serialize()
        except wasmtime.WasmtimeError as error:
            raise HostError(str(error)) from error
        (folder / image.name).write_bytes(compiled)
        (folder / image.name).replace(image)
    with suppress(OSError):
        built = sorted(image.parent.glob("sandbox-*.cwasm"), key=lambda path: path.stat().st_mtime)
        for old in built[:-BUILDS_KEPT]:
            old.unlink()


class Instances:
    """The child's side: one instance at a time, each in a new folder."""

    def __init__(self, image: str) -> None:
        import wasmtime
        from wasmtime.component import Component, Linker

        config = wasmtime.Config()
        config.max_wasm_stack = STACK_BYTES
        self._engine = wasmtime.Engine(config)
        self._component = Component.deserialize_file(self._engine, image)
        self._linker = Linker(self._engine)
        self._linker.add_wasip2()
        self._folder, self._is_used = Path(tempfile.mkdtemp(dir=".")), False
        self._renew()

    def answer(self, request: str) -> str:
        import wasmtime

        if request.strip() == request_for("renew", {}):
            if self._is_used:
                self._renew()
            return "{}"
        self._is_used = True
        try:
            reply: str = self._run(self._store, request)
        except (wasmtime.WasmtimeError, wasmtime.Trap) as trap:
            os._exit(STATUS_OF["RecursionError" if "stack exhausted" in str(trap) else "died"])
        if "\n" in reply or not reply.startswith("{"):  # it would pass for a later reply, or ours
            os._exit(STATUS_OF["died"])
        self._end_if_folder_is_full()
        return reply

    def watch_folder(self) -> None:
        while True:
            time.sleep(0.02)
            self._end_if_folder_is_full()

    def _renew(self) -> None:
        import wasmtime

        wasi = wasmtime.WasiConfig()  # it starts with no variable, stream, folder or address
        used, self._folder = self._folder, Path(tempfile.mkdtemp(dir="."))
        wasi.env = [("HOME", GUEST_FOLDER), ("USER", "student")]
        wasi.preopen_dir(str(self._folder), GUEST_FOLDER)
        self._store = wasmtime.Store(self._engine)
        self._store.set_wasi(wasi)
        self._store.set_limits(memory_size=MEMORY_BYTES)
        run = self._linker.instantiate(self._store, self._component).get_func(self._store, "run")
        assert run
        self._run, self._is_used = run, False
        remove_folder(used)

    def _end_if_folder_is_full(self) -> None:
        folders, size, entries = [str(self._folder)], 0, 0
        for folder in folders:
            with suppress(OSError), os.scandir(folder) as listing:
                for entry in listing:
                    size, entries = size + entry.stat(follow_symlinks=False).st_size, entries + 1
                    if size > FOLDER_BYTES or entries > FOLDER_ENTRIES:
                        os._exit(STATUS_OF["disk"])
                    if entry.is_dir(follow_symlinks=False):
                        folders.append(entry.path)


def serve_instances(image: str) -> None:
    instances = Instances(image)
    limit_resources(FSIZE=FILE_BYTES, NOFILE=64, CORE=0)  # these bound deleted files too
    threading.stack_size(8 * STACK_BYTES)  # the main thread's is too small on Windows
    threading.Thread(target=serve, args=[instances.answer]).start()
    instances.watch_folder()

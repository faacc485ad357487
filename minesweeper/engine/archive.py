"""Keeps bytecode for a handout's engine, which is one archive of source.

Python's own zipimport compiles each module twice on every start, in every child process too.
"""

import os
import sys
import zlib
from importlib.machinery import ModuleSpec, SourceFileLoader
from importlib.util import spec_from_file_location
from types import ModuleType
from typing import Any
from zipimport import ZipImportError, zipimporter


class _Loader(SourceFileLoader):
    """The source is in the archive, and the bytecode in the __pycache__ beside it."""

    def __init__(self, name: str, path: str, archive: zipimporter) -> None:
        super().__init__(name, path)
        self._archive = archive

    def get_data(self, path: str) -> bytes:
        if path.endswith(".pyc"):
            return super().get_data(self._beside_archive(path))
        return self._archive.get_data(path)

    def set_data(self, path: str, data: Any, *, _mode: int = 0o666) -> None:
        super().set_data(self._beside_archive(path), data, _mode=_mode)

    def path_stats(self, path: str) -> dict[str, int]:
        """A checksum stands for the time, which unzipping a newer handout may not change."""
        source = self.get_data(path)
        return {"mtime": zlib.crc32(source), "size": len(source)}

    def _beside_archive(self, bytecode: str) -> str:
        ending = os.path.basename(bytecode).partition(".")[2]  # such as cpython-311.pyc
        folder = os.path.dirname(self._archive.archive)
        return os.path.join(folder, "__pycache__", f"{self.name}.{ending}")


class _Finder(zipimporter):
    def find_spec(self, fullname: str, target: ModuleType | None = None) -> ModuleSpec | None:
        try:
            is_package = self.is_package(fullname)
        except ZipImportError:
            return None
        place = os.path.join(self.archive, *fullname.split("."))
        path = os.path.join(place, "__init__.py") if is_package else f"{place}.py"
        return spec_from_file_location(fullname, path, loader=_Loader(fullname, path, self))


def keep_bytecode(archive: str) -> None:
    """For every module that is imported from `archive` from now on."""
    inside = archive + os.sep

    def finder_for(folder: str) -> _Finder:
        if not folder.startswith(inside):
            raise ImportError(folder)  # which passes it on to the next hook
        return _Finder(folder)

    sys.path_hooks.insert(0, finder_for)
    for folder in list(sys.path_importer_cache):
        if folder.startswith(inside):
            del sys.path_importer_cache[folder]

import subprocess
import sys

import pytest

from tests.gui.desktop import ROOT, Desktop

WITHOUT_XRENDER = """
import runpy, pyglet.lib

def load_library(*names, load=pyglet.lib.load_library, **options):
    if "Xrender" in names:
        raise ImportError('Library "Xrender" not found.')
    return load(*names, **options)

pyglet.lib.load_library = load_library
runpy.run_module("minesweeper", run_name="__main__")
"""


@pytest.mark.slow
def test_a_missing_xrender_is_named_in_one_line():
    with Desktop() as desktop:
        command = sys.executable, "-c", WITHOUT_XRENDER
        run = subprocess.run(
            command, env=desktop.env, cwd=ROOT, capture_output=True, text=True, timeout=60
        )
    (line,) = run.stderr.splitlines()
    assert run.returncode and "libxrender1" in line and "console" in line

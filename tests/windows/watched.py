"""Runs main.py and reports what the UI gets, since Wine's OpenGL cannot be seen through X11."""

import runpy
import sys

from gui.ui import UI

paint, wheel = UI.paint, UI.wheel


def report_paint(ui, size, ratio):
    canvas = paint(ui, size, ratio)
    print("painted at", ratio, "and at least", ui.host._minimum_size, flush=True)
    return canvas


def report_wheel(ui, point, *rest):
    print("wheel at", *point, flush=True)
    wheel(ui, point, *rest)


UI.paint, UI.wheel = report_paint, report_wheel
sys.argv[0] = "main.py"
runpy.run_path("main.py", run_name="__main__")

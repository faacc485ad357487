"""The programs and libraries that some tests need, and that pip cannot install.

`python -m tests.system` prints all their Debian packages, for `.ci/run`.
"""

import shutil
import subprocess
import sys
from ctypes.util import find_library
from functools import cache

DEBIAN_PACKAGES = {
    "Xvfb": "xvfb",
    "openbox": "openbox",
    "xdotool": "xdotool",
    "setxkbmap": "x11-xkb-utils",
    "libGL": "libgl1",  # which brings Mesa's software renderer
    "libEGL": "libegl1",
    "libXrender": "libxrender1",
    "libfontconfig": "libfontconfig1",
    "chromium": "chromium",
    "firefox-esr": "firefox-esr",
    "WebKitWebDriver": "webkit2gtk-driver",
    "initdb": "postgresql",
    "bash": "bash",
    "curl": "curl",
    "git": "git",
}
# What arcade loads on Linux. The first two it needs even to find out that there is no display.
WINDOW_LIBRARIES = ("libGL", "libXrender", "libfontconfig") if sys.platform == "linux" else ()
DESKTOP = ("Xvfb", "openbox", "xdotool", "setxkbmap", *WINDOW_LIBRARIES)

MISSING = "not installed: "


@cache
def find(name):
    """A program's path or a library's file name, or None if it is not installed."""
    if name.startswith("lib"):
        return find_library(name.removeprefix("lib"))
    if path := shutil.which(name):
        return path
    if name == "chromium":
        return shutil.which("chromium-browser")
    if name == "initdb" and shutil.which("pg_config"):  # Debian keeps it off the PATH
        folder = subprocess.check_output(["pg_config", "--bindir"], encoding="utf-8").strip()
        return shutil.which(name, path=folder)
    return None


def require(*names):
    """Skip the test unless all are installed. Name them in one call, so that `advice` has all."""
    import pytest  # .ci/run loads this module before pytest is installed

    __tracebackhide__ = True
    assert set(names) <= set(DEBIAN_PACKAGES), f"DEBIAN_PACKAGES lacks one of {names}"
    if missing := [name for name in names if not find(name)]:
        pytest.skip(MISSING + ", ".join(missing))


def advice(skip_reasons):
    """The lines that end a run in which `require` skipped tests."""
    named = {name for reason in skip_reasons for name in reason.partition(MISSING)[2].split(", ")}
    if not (missing := [name for name in DEBIAN_PACKAGES if name in named]):
        return []
    said = f"Some tests were skipped for want of {', '.join(missing)}."
    if sys.platform != "linux":
        return [said]
    packages = " ".join(DEBIAN_PACKAGES[name] for name in missing)
    return [f"{said} To install on Debian:", f"sudo apt-get install {packages}"]


if __name__ == "__main__":
    print(*DEBIAN_PACKAGES.values())

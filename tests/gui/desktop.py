"""A private X desktop with real game windows on it, for the tests and the benchmark."""

import os
import subprocess
import sys
import tempfile
import time
from contextlib import ExitStack
from pathlib import Path

import pytest
from Xlib import X, Xatom
from Xlib.display import Display, _BaseDisplay
from Xlib.protocol import event

from gui.board.viewport import Viewport
from gui.paint.box import Box
from gui.screens.layout import ScreenLayout
from gui.theme import DARK, rgb
from tests.system import DESKTOP, require

ROOT = Path(__file__).resolve().parents[2]
PATIENCE = 60  # seconds; only a failure waits this long
# No mouse bindings: they freeze the pointer at a press, and xdotool's next move overtakes it.
OPENBOX = """<openbox_config xmlns="http://openbox.org/3.4/rc">
<mouse/><theme><animateIconify>no</animateIconify></theme></openbox_config>"""


def wait_for(condition, what, pause=0.02):
    deadline = time.monotonic() + PATIENCE
    while not (result := condition()):
        assert time.monotonic() < deadline, f"gave up waiting for {what}"
        time.sleep(pause)
    return result


class Desktop(ExitStack):
    def __init__(self, dpi=96, depth=24, without=(), needs=()):
        if sys.platform != "linux":
            pytest.skip("the private desktop runs only on Linux")
        require(*DESKTOP, *needs)
        super().__init__()
        self.ratio = int(dpi) / 96
        self.folder = Path(self.enter_context(tempfile.TemporaryDirectory()))
        self.name = ""
        size = f"{round(1600 * self.ratio)}x{round(900 * self.ratio)}x{depth}"
        options = "-displayfd", "1", "-screen", "0", size, "-nolisten", "tcp", "-noreset"
        options += tuple(word for name in without for word in ("-extension", name))
        server = self.start("Xvfb", *options, stdout=subprocess.PIPE)
        self.name = f":{int(server.stdout.readline())}"
        # python-xlib shares this table between servers, which number their extensions differently.
        _BaseDisplay.event_classes = event.event_class.copy()
        self.display = Display(self.name)
        self.callback(self.display.close)
        self.root = self.display.screen().root
        resources = f"Xft.dpi:\t{dpi}\n".encode()
        self.root.change_property(Xatom.RESOURCE_MANAGER, Xatom.STRING, 8, resources)
        self.display.sync()
        ready = self.folder / "ready"
        config = self.folder / "rc.xml"
        config.write_text(OPENBOX)
        self.start("openbox", "--config-file", config, "--startup", f"touch {ready}")
        wait_for(ready.exists, "the window manager")

    def start(self, *command, stdout=subprocess.DEVNULL, stderr=subprocess.DEVNULL):
        process = subprocess.Popen(command, stdout=stdout, stderr=stderr, cwd=ROOT, env=self.env)
        self.enter_context(process)
        self.callback(process.terminate)
        return process

    @property
    def env(self):
        # As on a player's machine, Python may keep its bytecode.
        ours = {"DISPLAY": self.name, "LIBGL_ALWAYS_SOFTWARE": "1", "PYTHONDONTWRITEBYTECODE": ""}
        return os.environ | ours | {"ALSOFT_DRIVERS": "null"}  # else OpenAL asks for a sound card

    def windows(self, name="_NET_CLIENT_LIST"):
        found = self.root.get_full_property(self.display.intern_atom(name), Xatom.WINDOW)
        return set(found.value) if found else set()

    def xdotool(self, *words):
        subprocess.run(["xdotool", *map(str, words)], env=self.env, check=True, timeout=PATIENCE)

    def pixel(self, x, y):
        blue, green, red = self.root.get_image(x, y, 1, 1, X.ZPixmap, 0xFFFFFF).data[:3]
        return f"#{red:02x}{green:02x}{blue:02x}"


class Program:
    """A Python program with one window, which has drawn `background` by the time this returns."""

    def __init__(self, desktop, *arguments, background, shape=(16, 16)):
        self._open(desktop, [sys.executable, *arguments], shape)
        self.wait_for(lambda: not background or self.background == background, "the first frame")

    def _open(self, desktop, command, shape):
        self.desktop, self.shape = desktop, shape
        others = desktop.windows()
        folder = Path(tempfile.mkdtemp(dir=desktop.folder))
        self._out, self._err = folder / "out", folder / "err"
        with self._out.open("w") as out, self._err.open("w") as err:
            self.process = desktop.start(*map(str, command), stdout=out, stderr=err)
        (self.id,) = self.wait_for(lambda: desktop.windows() - others, "a window")
        self.window = desktop.display.create_resource_object("window", self.id)

    def wait_for(self, condition, what):
        def while_alive():
            assert self.process.poll() is None, f"it stopped: {self.errors}"
            return condition()

        return wait_for(while_alive, what, pause=0.005)

    @property
    def output(self):
        return self._out.read_text(encoding="utf-8")

    @property
    def errors(self):
        return self._err.read_text(encoding="utf-8")

    @property
    def box(self):
        """The window, in the screen's pixels."""
        corner = self.desktop.root.translate_coords(self.window, 0, 0)
        size = self.window.get_geometry()
        return Box(corner.x, corner.y, size.width, size.height)

    @property
    def background(self):
        box = self.box
        return self.desktop.pixel(box.x + 2, box.y + 2)

    def place(self, cell, across=0.5, down=0.5):
        """A point in a cell of a board that is not zoomed, in the screen's pixels."""
        box, ratio = self.box, self.desktop.ratio
        viewport = Viewport(*self.shape)
        window = Box(0, 0, box.width / ratio, box.height / ratio)
        viewport.place(ScreenLayout.of(window, *self.shape).board, ratio)
        x, y, side, _ = viewport.box_of(cell)
        return int(box.x + (x + side * across) * ratio), int(box.y + (y + side * down) * ratio)

    def is_raised(self, cell):
        """Whether the cell is drawn as a hidden tile of the dark theme, hovered or not."""
        red, _, blue = rgb(self.desktop.pixel(*self.place(cell, 0.2, 0.2)))
        return red < blue and blue >= rgb(DARK.tile)[2]

    def click(self, cell, button=1, at=(0.5, 0.5)):
        self.desktop.xdotool("mousemove", *self.place(cell, *at), "click", "--delay", 0, button)

    def keys(self, *names):
        self.wait_for(lambda: self.id in self.desktop.windows("_NET_ACTIVE_WINDOW"), "the focus")
        self.desktop.xdotool("key", *names)

    def drop(self, path):
        """Drag a file onto the window as a file manager does, by the XDND protocol."""
        display = self.desktop.display
        atom, source = display.intern_atom, self.desktop.root.create_window(0, 0, 1, 1, 0, 0)
        source.set_selection_owner(atom("XdndSelection"), X.CurrentTime)
        x, y = self.place(0)
        for name, words in {
            "XdndEnter": (5 << 24, atom("text/uri-list"), 0, 0),
            "XdndPosition": (0, x << 16 | y, 0, atom("XdndActionCopy")),
            "XdndDrop": (0, 0, 0, 0),
        }.items():
            data = 32, (source.id, *words)
            message = event.ClientMessage(window=self.window, client_type=atom(name), data=data)
            self.window.send_event(message)

        def request():
            waiting = display.next_event() if display.pending_events() else None
            return waiting if waiting and waiting.type == X.SelectionRequest else None

        display.flush()
        ask = self.wait_for(request, "the window to ask for the file")
        ask.requestor.change_property(ask.property, ask.target, 8, f"{path.as_uri()}\r\n".encode())
        names = "time", "requestor", "selection", "target", "property"
        ask.requestor.send_event(event.SelectionNotify(**{it: getattr(ask, it) for it in names}))
        display.sync()

    def toggle_maximised(self):
        """As with the title bar's button."""
        display = self.desktop.display
        state = display.intern_atom("_NET_WM_STATE")
        ways = [display.intern_atom(f"_NET_WM_STATE_MAXIMIZED_{it}") for it in ("HORZ", "VERT")]
        data = 32, (2, *ways, 0, 0)
        message = event.ClientMessage(window=self.window, client_type=state, data=data)
        self.desktop.root.send_event(message, X.SubstructureRedirectMask)
        display.sync()

    def close(self):
        """As with the title bar's button."""
        self.keys("alt+F4")
        return self.process.wait(PATIENCE)

    def kill(self):
        self.process.kill()
        self.process.wait()

        wait_for(lambda: self.id not in self.desktop.windows(), "the window to go")

"""Real servers for the tests and the benchmark, always on the loopback address."""

import os
import re
import shutil
import socket
import subprocess
import sys
import tempfile
from contextlib import contextmanager, suppress
from pathlib import Path

import psutil

from tests.system import find

ROOT = Path(__file__).resolve().parents[2]
SERVE = [sys.executable, "-m", "minesweeper", "serve"]


def environment():
    return os.environ | {"PYTHONPATH": str(ROOT)}


class Server:
    """`minesweeper serve` in a process of its own, started outside the checkout."""

    def __init__(self, database, *options):
        self.database = database
        self.options = options
        self.port = 0

    def start(self):
        self.process = subprocess.Popen(
            [*SERVE, "--port", str(self.port), "--database", self.database, *self.options],
            cwd=tempfile.gettempdir(),
            env=environment(),
            stdout=subprocess.PIPE,
            encoding="utf-8",
        )
        address = re.search(r"http://127\.0\.0\.1:(\d+)", self.process.stdout.readline())
        assert address, "the server did not print its address"
        self.url, self.port = address[0], int(address[1])
        return self

    def kill(self):
        """As `kill -9` does, to the server and its workers."""
        if self.process.poll() is None:
            parent = psutil.Process(self.process.pid)
            for process in [parent, *parent.children(recursive=True)]:
                with suppress(psutil.NoSuchProcess):
                    process.kill()
        self.process.wait()
        self.process.stdout.close()

    def __enter__(self):
        return self.start()

    def __exit__(self, *_):
        self.kill()


@contextmanager
def postgresql_cluster():
    """The address of a throw-away PostgreSQL, or None if it is not installed."""
    if (initdb := find("initdb")) is None:
        yield None
        return
    programs = Path(initdb).resolve().parent
    with socket.create_server(("127.0.0.1", 0)) as probe:
        port = probe.getsockname()[1]
    user = "postgres" if os.name == "posix" and os.geteuid() == 0 else None  # it refuses root
    with tempfile.TemporaryDirectory() as folder:
        if user:
            shutil.chown(folder, user)

        def run(program, *arguments):
            command = [programs / program, "-D", "data", *arguments]
            subprocess.run(command, cwd=folder, user=user, check=True, stdout=subprocess.DEVNULL)

        run("initdb", "--auth=trust", "--username=tester", "--encoding=UTF8", "--no-sync")
        options = f"-c port={port} -c listen_addresses=127.0.0.1 -c unix_socket_directories="
        run("pg_ctl", "start", "--wait", "--log=log", "-o", options)
        try:
            yield f"postgresql://tester@127.0.0.1:{port}/postgres"
        finally:
            run("pg_ctl", "stop", "--mode=immediate")

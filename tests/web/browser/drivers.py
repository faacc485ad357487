"""WebDriver's commands for the system's Firefox and WebKit, which Playwright cannot drive."""

import json
import socket
from contextlib import contextmanager

import httpx

from tests.gui.desktop import wait_for

FIREFOX_PREFERENCES = {
    "marionette.port": 0,  # any free one
    "network.proxy.type": 0,
    "network.dns.disabled": True,  # so that it calls no site of its own
}


@contextmanager
def firefox(desktop):
    """Debian has no geckodriver, so this speaks Marionette: a length, a colon, then JSON."""
    lines = [f'user_pref("{k}", {json.dumps(v)});' for k, v in FIREFOX_PREFERENCES.items()]
    (desktop.folder / "user.js").write_text("\n".join(lines), encoding="utf-8")
    desktop.start("firefox-esr", "--marionette", "--no-remote", "--profile", desktop.folder)
    port_file = desktop.folder / "MarionetteActivePort"
    port = wait_for(lambda: port_file.exists() and port_file.read_bytes(), "Firefox")
    with (
        socket.create_connection(("127.0.0.1", int(port)), 120) as link,
        link.makefile("rb") as out,
    ):

        def receive():
            length = b""
            while (byte := out.read(1)).isdigit():
                length += byte
            return json.loads(out.read(int(length)))

        def send(command, **body):
            message = json.dumps([0, 1, f"WebDriver:{command}", body]).encode()
            link.sendall(b"%d:%s" % (len(message), message))
            _, _, error, reply = receive()
            assert not error, error
            return reply.get("value")

        receive()
        send("NewSession")
        yield send


@contextmanager
def webkit(desktop):
    with socket.create_server(("127.0.0.1", 0)) as probe:
        port = probe.getsockname()[1]
    settings = "no_proxy=127.0.0.1", "WEBKIT_DISABLE_COMPOSITING_MODE=1"
    desktop.start("env", *settings, "WebKitWebDriver", "--host=127.0.0.1", f"--port={port}")

    def is_listening():
        with socket.socket() as link:
            return link.connect_ex(("127.0.0.1", port)) == 0

    wait_for(is_listening, "WebKitWebDriver")
    with httpx.Client(base_url=f"http://127.0.0.1:{port}", timeout=120, trust_env=False) as client:

        def post(path, **body):
            reply = client.post(path, json=body)
            assert reply.is_success, reply.text
            return reply.json()["value"]

        session = f"/session/{post('/session', capabilities={})['sessionId']}"
        paths = {"Navigate": "url", "ExecuteScript": "execute/sync", "PerformActions": "actions"}
        try:
            yield lambda command, **body: post(f"{session}/{paths[command]}", **body)
        finally:
            client.delete(session)

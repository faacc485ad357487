"""The examples in docs/api.md, against a real server."""

import doctest
import json
import re
import shlex
import subprocess

import pytest

from tests.system import require
from tests.web.servers import ROOT, Server


@pytest.fixture(scope="module")
def manual(tmp_path_factory):
    with Server(f"sqlite:///{tmp_path_factory.mktemp('docs') / 'games'}") as server:
        text = (ROOT / "docs/api.md").read_text(encoding="utf-8")
        yield text.replace("http://127.0.0.1:8000", server.url)


@pytest.fixture(autouse=True)
def no_proxy(monkeypatch):
    monkeypatch.setenv("no_proxy", "127.0.0.1")


@pytest.mark.slow
def test_the_python_examples(manual):
    examples = doctest.DocTestParser().get_doctest(manual, {}, "api.md", None, 0)
    failed, attempted = doctest.DocTestRunner().run(examples)
    assert not failed
    assert attempted > 15


def test_the_curl_example(manual):
    require("curl")
    command = shlex.split(re.search(r"^curl .*", manual, re.MULTILINE)[0])
    assert json.loads(subprocess.check_output(command))["mines"] == 10


def test_every_route_is_listed(manual, player):
    paths = player.client.get("/openapi.json").json()["paths"]
    routes = {f"{method.upper()} {path}" for path, methods in paths.items() for method in methods}
    assert set(re.findall(r"^\| `(\w+ /api/\S+)`", manual, re.MULTILINE)) == routes

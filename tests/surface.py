"""All that programs can rely on, one line each. `python -m tests.surface` prints it.

A release adds its output to tests/samples/, less what docs/library.md calls internal.
"""

import argparse
import inspect
import io
import json
import tempfile
from contextlib import redirect_stdout
from importlib import import_module
from pathlib import Path

import minesweeper
from minesweeper import Game, LogicFault, Position, Settings, Status, analyse, cli, explain, hint
from minesweeper.web import pages
from minesweeper.web.app import create_app
from minesweeper.web.options import Options

RECORD = Path(__file__).with_name("records") / "samples" / "record-v1.json"


def library():
    """Each exported name, and each attribute of the objects that they give, with its value."""
    position = Position.from_text("###/121", mines=2)
    fault = LogicFault("game_logic.py", "find_blanks", 1, "it crashed")
    found = {name: getattr(minesweeper, name) for name in minesweeper.__all__}
    found |= {f"Status.{status.name}": status for status in Status}
    step = explain(position)
    results = analyse(position), hint(position), step, step.frames[0]
    for example in (Game(), Settings(), position, *results, fault):
        for name in set(dir(example)) - set(dir(Exception)):
            if not name.startswith("_"):
                found[f"{type(example).__name__}.{name}"] = getattr(example, name)
    return found


def parameters(value):
    is_called = inspect.isroutine(value) or value in (Game, Settings, Position)
    return list(inspect.signature(value).parameters.values()) if is_called else []


def _python():
    for name, value in library().items():
        yield f"python {name}"
        for place, it in enumerate(parameters(value), 1):
            how = "keyword" if it.kind is it.KEYWORD_ONLY else f"argument {place}"
            yield f"python {name} {how} {it.name}"
            if it.default is not it.empty:
                yield f"python {name} optional {it.name}"


def _commands():
    for command in cli.COMMANDS:
        parser = argparse.ArgumentParser(add_help=False)
        import_module(f"minesweeper.cli.{command}").add_arguments(parser)
        yield f"command {command}"
        for action in parser._actions:
            for flag in action.option_strings:
                yield f"command {command} {flag}"
                yield from (f"command {command} {flag} {it}" for it in action.choices or ())


def _printed_json(folder):
    position = folder / "position.txt"
    position.write_text("###/121", encoding="utf-8")
    for command in (["solve", str(position), "--mines", "2"], ["replay", str(RECORD)]):
        with redirect_stdout(io.StringIO()) as output:
            cli.main([*command, "--json"])
        yield from _keys(f"json {command[0]} ", json.loads(output.getvalue()))


def _keys(path, data):
    if isinstance(data, dict):
        for key, value in data.items():
            yield f"{path}.{key}"
            yield from _keys(f"{path}.{key}", value)
    elif isinstance(data, list):
        for value in data:
            yield from _keys(f"{path}[]", value)


def _routes(folder):
    app = create_app(Options(f"sqlite:///{folder / 'games'}"))
    api = app.openapi()
    app.state.site.close()

    def fields(path, schema):
        if "$ref" in schema:
            schema = api["components"]["schemas"][schema["$ref"].rpartition("/")[2]]
        for choice in schema.get("anyOf", ()):
            yield from fields(path, choice)
        if "items" in schema:
            yield from fields(f"{path}[]", schema["items"])
        for name, field in schema.get("properties", {}).items():
            yield f"{path}.{name}"
            yield from fields(f"{path}.{name}", field)

    yield from (f"page {route.path}" for route in pages.router.routes)
    for path, methods in api["paths"].items():
        for method, operation in methods.items():
            route = f"route {method.upper()} {path}"
            yield route
            yield from (f"{route} takes {it['name']}" for it in operation.get("parameters", ()))
            bodies = {code: it for code, it in operation["responses"].items() if code < "300"}
            for label, body in (bodies | {"takes": operation.get("requestBody", {})}).items():
                for content in body.get("content", {}).values():
                    yield from fields(f"{route} {label} ", content["schema"])


def surface():
    with tempfile.TemporaryDirectory() as folder:
        return {*_python(), *_commands(), *_printed_json(Path(folder)), *_routes(Path(folder))}


if __name__ == "__main__":
    print(*sorted(surface()), sep="\n")

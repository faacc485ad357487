"""What the child process saw, as the judges get it."""

from dataclasses import dataclass, field
from typing import Any

# The ways in which a call can take the whole child process with it.
STOPS = ("endless", "slow", "waiting", "memory", "died")


@dataclass(frozen=True)
class Error:
    """`kind` is the name of an exception, one of STOPS, "syntax", "missing" or "test code"."""

    kind: str
    message: str = ""
    line: int | None = None
    names: list[str] = field(default_factory=list)  # what a failed statement would have defined


@dataclass(frozen=True)
class CallResult:
    """One call. Values are in the form of `child.calls.plain`."""

    value: Any = None
    argument: Any = None  # the first argument after the call
    file: str | None = None  # the score file after the call
    others: list[str] = field(default_factory=list)  # other files that appeared beside it
    printed: bool = False
    error: Error | None = None
    trace: dict[str, Any] | None = None


@dataclass
class Outline:
    """The file as a whole. See `child.outline`."""

    functions: dict[str, dict[str, Any]] = field(default_factory=dict)
    all_defs: dict[str, int] = field(default_factory=dict)
    loops: list[tuple[int, int, str]] = field(default_factory=list)
    seed_line: int | None = None
    table: int | None = None


def items_of(value: Any) -> list[Any] | None:
    """The items of a list, a set or the like; None for anything else."""
    return value.get("items") if isinstance(value, dict) and value["kind"] != "dict" else None


def show(value: Any, most: int = 8) -> str:
    """A value much as Python would print it, cut short."""
    if not isinstance(value, dict):
        return repr(value)
    items = items_of(value)
    brackets = {"list": "[]", "tuple": "()", "set": "{}"}.get(value["kind"])
    if items is None or brackets is None:
        return f"<{value['kind']}>"
    texts = [show(item, 4) for item in items[:most]] + ["..."] * (len(items) > most)
    return brackets[0] + ", ".join(texts) + brackets[1] if items else f"an empty {value['kind']}"

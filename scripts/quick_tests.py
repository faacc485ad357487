"""A pytest plugin that picks the tests for `python scripts/check.py --quick`.

It keeps the first case of each test, unless the test has a slow fixture or is in a slow file.
"""

import pytest

SLOW_FIXTURES = {"bare_python", "browser", "class_cases", "desktop", "postgresql"}
SLOW_FILES = {  # they wait out time limits, start whole programs or try inputs by the hundred
    "test_against_oracle.py",
    "test_fuzz.py",
    "test_handout.py",
    "test_mark_command.py",
    "test_other_browsers.py",
    "test_serve.py",
    "test_unruly_code.py",
}


def pytest_collection_modifyitems(config: pytest.Config, items: list[pytest.Function]) -> None:
    first_cases: dict[str, pytest.Function] = {}
    for item in items:
        if SLOW_FIXTURES.isdisjoint(item.fixturenames) and item.path.name not in SLOW_FILES:
            first_cases.setdefault(item.nodeid.partition("[")[0], item)
    kept = list(first_cases.values())
    config.hook.pytest_deselected(items=[item for item in items if item not in kept])
    items[:] = kept

"""A pytest plugin that picks the tests for `python scripts/check.py --quick`.

It keeps the first case of each test, unless the test needs something that is slow to start.
"""

import pytest

SLOW_FIXTURES = {"bare_python", "browser", "class_cases", "desktop", "postgresql"}


def pytest_collection_modifyitems(config: pytest.Config, items: list[pytest.Function]) -> None:
    first_cases: dict[str, pytest.Function] = {}
    for item in items:
        if SLOW_FIXTURES.isdisjoint(item.fixturenames):
            first_cases.setdefault(item.nodeid.partition("[")[0], item)
    kept = list(first_cases.values())
    config.hook.pytest_deselected(items=[item for item in items if item not in kept])
    items[:] = kept

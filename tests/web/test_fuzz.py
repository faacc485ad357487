"""Schemathesis, working from the server's own OpenAPI description."""

import pytest
import schemathesis
from hypothesis import HealthCheck, given, settings
from hypothesis import strategies as st
from schemathesis.checks import not_a_server_error
from schemathesis.specs.openapi.checks import response_schema_conformance, status_code_conformance

from minesweeper.web.api import router
from tests.web.players import ONE_TWO_ONE, player_on
from tests.web.servers import Server

CHECKS = [not_a_server_error, status_code_conformance, response_schema_conformance]


@pytest.fixture(scope="module")
def player(cluster):
    """On PostgreSQL, which refuses values that SQLite lets through."""
    with Server(cluster) as server, player_on(server) as player:
        yield player


@pytest.fixture(scope="module")
def schema(player):
    return schemathesis.openapi.from_dict(player.client.get("/openapi.json").json())


@pytest.mark.parametrize("route", router.routes, ids=lambda route: route.name)
def test_no_request_is_a_server_error(player, schema, route):
    operation = schema[route.path][min(route.methods)]
    under_way, finished = player.new(100, 100, mines=200), player.plant(ONE_TWO_ONE)
    player.move(under_way, "flag", 0, 0)
    player.win(finished)
    cases = st.one_of(
        operation.as_strategy(generation_mode=it) for it in schemathesis.GenerationMode
    )

    @settings(
        max_examples=25,
        derandomize=True,
        deadline=None,
        database=None,
        suppress_health_check=list(HealthCheck),
    )
    @given(cases, st.sampled_from([under_way, finished, None]))
    def send(case, real_id):
        if real_id and "{id}" in route.path:
            case.path_parameters["id"] = real_id
        case.call_and_validate(base_url=str(player.client.base_url), checks=CHECKS, timeout=60)

    send()

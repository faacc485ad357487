"""What a release offered keeps working. Never edit a sample to make one of these pass."""

import json
from pathlib import Path

import pytest

from minesweeper import Game, Settings, deal
from tests.surface import surface

SAMPLES = Path(__file__).with_name("samples")
DEALS = json.loads((SAMPLES / "deals-1.0.json").read_text(encoding="utf-8"))


def test_no_released_name_argument_flag_route_or_field_has_gone():
    released = set()
    for sample in SAMPLES.glob("surface-*.txt"):
        released.update(sample.read_text(encoding="utf-8").splitlines())
    assert released
    assert sorted(released - surface()) == []


@pytest.mark.parametrize("dealt", DEALS, ids=lambda dealt: f"seed {dealt['settings']['seed']}")
def test_a_seed_deals_the_board_that_it_always_did(dealt):
    game = Game(Settings(**dealt["settings"]))
    game.dig(dealt["first"])
    assert sorted(game.mines) == sorted(deal(game.settings, dealt["first"])) == dealt["mines"]

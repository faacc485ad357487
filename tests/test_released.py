"""A seed keeps its board. Never edit the sample to make this pass."""

import json
from pathlib import Path

import pytest

from minesweeper import Game, Settings, deal

SAMPLES = Path(__file__).with_name("samples")
DEALS = json.loads((SAMPLES / "deals-1.0.json").read_text(encoding="utf-8"))


@pytest.mark.parametrize("dealt", DEALS, ids=lambda dealt: f"seed {dealt['settings']['seed']}")
def test_a_seed_deals_the_board_that_it_always_did(dealt):
    game = Game(Settings(**dealt["settings"]))
    game.dig(dealt["first"])
    assert sorted(game.mines) == sorted(deal(game.settings, dealt["first"])) == dealt["mines"]

"""Gives `Settings` one more field, then checks all that stores or sends settings.

It runs as a process of its own, so that every module is imported after the change.
"""

from dataclasses import dataclass, replace

from minesweeper.engine import settings


@dataclass(frozen=True, init=False)
class WiderSettings(settings.Settings):
    terrain: str | None

    def __init__(self, *arguments, terrain=None, **named):
        super().__init__(*arguments, **named)
        vars(self)["terrain"] = terrain


PLAIN, HILLY = WiderSettings(1, 3, 1), WiderSettings(1, 3, 1, terrain="hills")


def check_files():
    from gui.preferences import Preferences, PreferencesFile
    from minesweeper.records import codes
    from minesweeper.records.format import from_json, to_json
    from minesweeper.records.history import Entry, History
    from tests.records.games import recorded

    record = replace(recorded("*..", "dig 2"), settings=HILLY)
    assert from_json(to_json(record)).settings == HILLY
    assert codes.decode(codes.encode(record)).settings == HILLY
    assert codes.encode(replace(record, settings=PLAIN)).startswith("MS1-")
    PreferencesFile().write(Preferences(board=HILLY))
    assert PreferencesFile().read().board == HILLY
    History().add(Entry.of(record, record.played_out()), record)
    assert History().board_types() == [HILLY]
    assert PLAIN.key == "[1,3,1,{}]"


def check_server():
    from fastapi.testclient import TestClient

    from minesweeper.web.app import create_app
    from minesweeper.web.options import Options
    from tests.web.players import Player

    with TestClient(create_app(Options())) as client:
        player = Player(client, client.app.state.site.engine)
        game = player.new(**HILLY.type_data)
        player.move(game, "dig", 0, 0)
        assert player.get(game, "/record")["terrain"] == "hills"
        for board, wins in (HILLY, 1), (PLAIN, 0):
            scores = client.get("/api/leaderboard", params=board.type_data).json()["scores"]
            assert len(scores) == wins
        assert "mines=1&amp;terrain=hills" in client.get("/leaderboard").text


if __name__ == "__main__":
    settings.Settings = WiderSettings
    settings.PRESETS = {name: WiderSettings(*it.shape) for name, it in settings.PRESETS.items()}
    settings.CLASSIC = WiderSettings()
    check_files()
    check_server()
    print("kept everywhere")

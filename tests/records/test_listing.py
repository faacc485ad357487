from dataclasses import replace
from datetime import date, datetime, time, timedelta, timezone
from itertools import product

import pytest

from minesweeper.play.record import Unranked
from minesweeper.records.history import History, Outcome
from minesweeper.records.listing import ORDERS, Listing, entries, save_csv
from tests.records.games import loss, random_game, read_csv, recorded, store_all, win

DAY = date(2026, 5, 8)
MIDNIGHT = datetime.combine(DAY, time()).astimezone()
KEYS = {
    "Result": lambda it: (it.outcome, it.verdict or ""),
    "Board": lambda it: (it.board.rows, it.board.key),
    "Name": lambda it: it.name.lower(),
    "Played": lambda it: it.played,
    "Time": lambda it: it.result.seconds,
    "3BV": lambda it: it.result.bbbv,
    "3BV/s": lambda it: it.result.speed,
    "Efficiency": lambda it: it.result.efficiency,
}


@pytest.fixture(scope="module")
def history(tmp_path_factory):
    games = [*map(random_game, range(20)), win(), loss(), recorded("*..", "dig 2")]
    games.append(recorded("/".join(["*."] * 12), "dig 1"))
    varied = (
        replace(
            game,
            name=("Zoë", "ada", "O'Neil%")[n % 3],
            unranked=frozenset([] if n % 4 else [Unranked.SEEDED]),
            started=(MIDNIGHT + timedelta(hours=n * 7 % 24 - 12)).astimezone(
                timezone(timedelta(hours=n - 11))
            ),
        )
        for n, game in enumerate(games)
    )
    store_all(history := History(tmp_path_factory.mktemp("history")), varied)
    return history


@pytest.mark.parametrize("column", ORDERS)
@pytest.mark.parametrize("descending", [False, True])
def test_each_column_sorts_as_python_does(history, column, descending, monkeypatch):
    monkeypatch.setattr("minesweeper.records.listing.BATCH", 7)
    games, key = history.games(limit=99), KEYS[column]
    expected = sorted((it for it in games if key(it) is not None), key=key, reverse=descending)
    expected += [it for it in games if key(it) is None]
    ids = Listing(column=column, descending=descending).ids(history)
    assert list(entries(history, ids)) == expected


def test_filters_combine(history):
    games = history.games(limit=99)
    choices = [games[2].board], Outcome, [True, False], history.names(), [DAY]
    for board, outcome, ranked, name, since in product(*([None, *it] for it in choices)):
        assert set(Listing(board, outcome, ranked, name, since).ids(history)) == {
            it.id
            for it in games
            if board in (None, it.board)
            and outcome in (None, it.outcome)
            and ranked in (None, not it.unranked)
            and name in (None, it.name)
            and (not since or it.played >= MIDNIGHT)
        }


def test_names_stay_text_and_no_file_is_overwritten(store):
    names = ["=1+1", "@SUM(A1)", "+1", "-2+3", 'Zoë, "李"']
    store_all(store.history, [replace(win(4), name=name) for name in names])
    first, second = (save_csv(store.history, ids) for ids in ([1, 2, 3, 4, 5], [5]))
    assert first.read_bytes().startswith(b"\xef\xbb\xbf")
    assert [row["name"] for row in read_csv(first)] == [*(f"'{it}" for it in names[:4]), names[4]]
    (row,) = read_csv(second)
    assert ",".join([*row.values()][2:]) == "3x3/2,won,,yes,4.0,2,2,2,0.5,1.0,no flags"

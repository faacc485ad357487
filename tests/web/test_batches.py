"""Many moves in one request, and requests that are sent more than once."""

from concurrent.futures import ThreadPoolExecutor
from random import Random

import pytest

from tests.web.players import CORNERS, beginner_layout

KEY = "a-key-of-sixteen-letters"


def click(action, row, col, key, or_chord=True):
    return {"action": action, "row": row, "col": col, "key": key, "or_chord": or_chord}


def test_the_server_decides_between_a_dig_and_a_chord(player):
    game = player.plant(CORNERS)
    clicks = [click("dig", 0, 1, "a"), click("flag", 0, 0, "b"), click("dig", 0, 1, "c")]
    clicks += [click("flag", 0, 1, "d"), click("dig", 0, 1, "e", or_chord=False)]
    player.batch(game, clicks)
    made = [("dig", 1), ("flag", 0), ("chord", 1), ("chord", 1), ("dig", 1)]
    assert player.stored_moves(game) == made


def test_moves_after_the_end_are_dropped_and_the_reply_has_the_ending(player):
    game = player.plant(CORNERS)
    clicks = [click("dig", 0, 2, "a"), click("dig", 2, 0, "b"), click("flag", 0, 0, "c")]
    for _ in range(2):
        reply = player.batch(game, clicks)
        assert (reply["won"], reply["moves"], reply["ending"]["rank"]) == (True, 2, 1)


def test_a_batch_with_a_wrong_move_changes_nothing(player):
    game = player.plant(CORNERS)
    clicks = [click("dig", 0, 1, "a"), click("dig", 0, 3, "b")]
    reply = player.client.post(f"/api/games/{game}/batch", json={"moves": clicks})
    assert (reply.status_code, player.get(game)["moves"]) == (422, 0)
    assert player.batch(game, clicks[:1])["moves"] == 1


def test_overlapping_batches_share_one_deal(player):
    game = player.new(16, 16, mines=40, level="medium")
    clicks = [click("flag", 15, 15, "a"), click("dig", 4, 4, "b"), click("dig", 4, 4, "c")]
    with ThreadPoolExecutor() as threads:
        list(threads.map(lambda count: player.batch(game, clicks[:count]), [2, 3, 3, 2]))
    assert player.stored_moves(game) == [("flag", 255), ("dig", 68), ("chord", 68)]


@pytest.mark.parametrize("seed", range(3))
def test_lost_and_late_requests_end_as_single_moves_do(player_of, database, seed):
    """Two workers take the requests in any order, and a third of the replies are never read."""
    random, layout = Random(seed), beginner_layout(seed)
    workers = player_of(database), player_of(database)
    game, twin = (workers[0].plant(layout) for _ in range(2))
    clicks = []
    for number in range(40):
        row, col = random.randrange(9), random.randrange(9)
        action = "flag" if layout.split("/")[row][col] == "*" or random.random() < 0.5 else "dig"
        clicks.append(click(action, row, col, str(number), or_chord=False))
        workers[0].send(twin, action, row, col)

    faces, drawn, answered, on_the_way = {}, 0, 0, []
    for count in [*range(1, 41), *[40] * 3]:
        on_the_way.append((answered, count, drawn))
        if len(on_the_way) < 3:
            continue
        start, stop, since = on_the_way.pop(random.randrange(3))
        reply = random.choice(workers).batch(game, clicks[start:stop], since)
        if (random.random() < 0.67 or count == 40) and reply["moves"] >= drawn:
            faces, drawn, answered = faces | reply["faces"], reply["moves"], max(answered, stop)
    assert workers[0].stored_moves(game) == workers[0].stored_moves(twin)
    assert {at: it for at, it in faces.items() if it != "hidden"} == workers[1].get(twin)["faces"]


def test_a_worker_that_loads_a_game_still_tells_of_a_flag_taken_off(player, player_of, sqlite):
    game = player.plant(CORNERS)
    player.batch(
        game, [click("dig", 0, 1, "a"), click("flag", 2, 2, "b"), click("flag", 2, 2, "c")]
    )
    assert player.batch(game, [], since=2)["faces"] == {"8": "hidden"}
    assert player_of(sqlite).batch(game, [], since=2)["faces"]["8"] == "hidden"
    assert player.batch(game, [], since=9)["faces"] == {}


def test_starting_a_game_is_safe_to_repeat(player_of, database):
    one, other = player_of(database), player_of(database)
    game = one.new(key=KEY)
    one.move(game, "flag", 0, 0)
    assert other.new(key=KEY) == game and other.get(game)["moves"] == 1
    assert len({game, one.new(10, key=KEY), one.new(key=KEY + "2"), one.new(), one.new()}) == 5


def test_a_key_whose_game_has_expired_starts_afresh(player):
    game = player.new(key=KEY)
    player.move(game, "flag", 0, 0)
    player.set(game, touched=0)
    player.client.app.state.site.games.sweep()
    assert player.get(player.new(key=KEY))["moves"] == 0

"""The route that replays a lesson's moves."""

import pytest

from minesweeper.learning import lessons
from minesweeper.learning.lessons import BOARDS, LESSONS
from minesweeper.learning.puzzle import MINE
from minesweeper.play.game import Action
from minesweeper.solver.odds import analyse
from minesweeper.web.options import Options
from minesweeper.web.schemas import MAX_BATCH, MAX_LESSON_SEED
from minesweeper.web.site import parse_rate

CLASS_SIZE = 50


def dig(row, col):
    return {"action": "dig", "row": row, "col": col}


def ask(player, name="1-2-1", **body):
    return player.client.post(f"/api/lessons/{name}", json=body)


def right_moves(name, board, seed):
    """(action, row, col) that solve this board: a flag on each proven mine, and no chord."""
    exercise = LESSONS[name].exercise(board, seed)
    while not exercise.solved:
        analysis = analyse(exercise.position)
        mines = analysis.mines & exercise.puzzle.where(MINE)
        action, cell = (Action.FLAG, min(mines)) if mines else (Action.DIG, min(analysis.safe))
        assert exercise.play(action, cell)
        yield action.value, *divmod(cell, exercise.position.cols)


@pytest.mark.slow
@pytest.mark.parametrize("name", ["flags", "1-1", "counting"])
def test_a_class_can_play_a_whole_lesson_within_one_minutes_limit(player_of, sqlite, name):
    share = parse_rate(Options.rate_limit).amount // CLASS_SIZE
    player = player_of(sqlite, rate_limit=f"{share}/hour")
    for board in range(BOARDS):
        moves, reply = [], ask(player, name, board=board, seed=1).json()
        for action, row, col in right_moves(name, board, 1):
            assert not reply["solved"]
            moves.append({"action": action, "row": row, "col": col})
            reply = ask(player, name, board=board, seed=1, moves=moves).json()
            assert reply["changed"]
        assert (reply["solved"], reply["mood"]) == (True, "solved")


def test_a_wrong_move_is_explained_and_not_made(player):
    start, wrong = ask(player).json(), ask(player, moves=[dig(1, 0)]).json()
    assert (wrong["mood"], wrong["changed"], wrong["faces"]) == ("wrong", False, start["faces"])
    assert "Taken back" in wrong["pages"][0]["title"]
    assert ask(player, moves=[dig(1, 0), dig(1, 1)]).json() == ask(player, moves=[dig(1, 1)]).json()


@pytest.mark.slow
@pytest.mark.parametrize("name", LESSONS)
def test_every_lesson_has_a_hint_and_shows_no_mine(player, name):
    reply = ask(player, name, hint=True).json()
    assert reply["mood"] == "hint"
    assert any(page["marks"] for page in reply["pages"])
    assert len(reply["faces"]) == reply["rows"] * reply["cols"]
    assert set(reply["faces"].values()) <= {"hidden", "flag", *"012345678"}


@pytest.mark.parametrize(
    ("body", "status", "cause"),
    [
        ({"name": "chess"}, 404, "no such lesson"),
        ({"board": BOARDS}, 422, "board"),
        ({"seed": MAX_LESSON_SEED + 1}, 422, "seed"),
        ({"moves": [dig(0, 5)]}, 422, "row 0, col 5 is not on a 4x5 board"),
        ({"moves": [dig(0, 0)] * (MAX_BATCH + 1)}, 422, str(MAX_BATCH)),
    ],
)
def test_refusals_name_the_cause(player, body, status, cause):
    reply = ask(player, **body)
    assert reply.status_code == status
    assert cause in reply.json()["detail"]


def test_each_lesson_is_limited_by_itself(player_of, sqlite):
    player = player_of(sqlite, rate_limit="2/hour")
    assert [ask(player).status_code for _ in range(3)] == [200, 200, 429]
    assert player.client.get("/learn/1-2-1").status_code == 429
    assert ask(player, "1-1").status_code == 200


def test_every_board_that_can_be_asked_for_stays_cached():
    fresh_boards = len(LESSONS) * (BOARDS - 1) * (MAX_LESSON_SEED + 1)
    assert fresh_boards <= lessons._fresh.cache_info().maxsize

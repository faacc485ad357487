"""A client of the API that may also look behind it, to fix a board or learn its mines."""

import secrets
import time
from contextlib import contextmanager

import httpx
from sqlalchemy import select

from minesweeper.engine.settings import Settings
from minesweeper.engine.textboard import Layout
from minesweeper.play.game import Game
from minesweeper.play.session import Session
from minesweeper.web.player import COOKIE
from minesweeper.web.storage.database import games, moves, open_database
from minesweeper.web.storage.games import Games

# Dig (0, 0), and the 1-2-1 along row 1 proves where both mines are.
ONE_TWO_ONE = "...../...../.*.*."
CORNERS = "*../.../..*"


class Player:
    def __init__(self, client, engine):
        self.client = client
        self.engine = engine

    def new(self, rows=9, cols=9, **more):
        reply = self.client.post("/api/games", json={"rows": rows, "cols": cols, **more})
        assert reply.status_code == 201, reply.text
        return reply.json()["id"]

    def plant(self, text, name="Ada"):
        """A game with these mines that is ranked all the same."""
        layout = Layout.from_text(text)
        settings = Settings(layout.rows, layout.cols, len(layout.mines))
        session = Session(settings, name=name, mines=layout.mines, clock=time.time)
        session.unranked.clear()
        return self.store(session)

    def store(self, session):
        """Behind the server's back, as this browser's game."""
        game = secrets.token_hex(16)
        Games(self.engine, expire_days=1).add(game, session, self.client.cookies.get(COOKIE))
        return game

    def send(self, game, action, row, col, **more):
        move = {"action": action, "row": row, "col": col, **more}
        return self.client.post(f"/api/games/{game}/moves", json=move)

    def move(self, game, action, row, col, **more):
        reply = self.send(game, action, row, col, **more)
        assert reply.status_code == 200, reply.text
        return reply.json()

    def batch(self, game, moves, since=0):
        reply = self.client.post(f"/api/games/{game}/batch", json={"moves": moves, "since": since})
        assert reply.status_code == 200, reply.text
        return reply.json()

    def get(self, game, part=""):
        reply = self.client.get(f"/api/games/{game}{part}")
        assert reply.status_code == 200, reply.text
        return reply.json()

    def mines(self, game):
        with self.engine.connect() as connection:
            row = connection.execute(games.select().filter_by(id=game)).one()
        return {divmod(cell, row.settings["cols"]) for cell in row.layout}

    def stored_moves(self, game):
        query = select(*moves.c["action", "cell"]).filter_by(game=game).order_by("number")
        with self.engine.connect() as connection:
            return [tuple(row) for row in connection.execute(query)]

    def set(self, game, **columns):
        with self.engine.begin() as connection:
            connection.execute(games.update().filter_by(id=game).values(**columns))

    def win(self, game):
        """Clear a game that has been dealt."""
        state, mines = self.get(game), self.mines(game)
        done = mines | places(state["cells"], status="dug")
        for row in range(state["rows"]):
            for col in range(state["cols"]):
                if (row, col) not in done:
                    done |= places(self.move(game, "dig", row, col)["cells"])


def beginner_layout(seed):
    """What this seed deals when the first dig is in the middle."""
    game = Game(Settings(9, 9, 10, seed=seed))
    game.dig(40)
    return "/".join("".join(".*"[9 * r + c in game.mines] for c in range(9)) for r in range(9))


def places(cells, **wanted):
    return {(it["row"], it["col"]) for it in cells if wanted.items() <= it.items()}


@contextmanager
def player_on(server):
    engine = open_database(server.database)
    with httpx.Client(base_url=server.url, timeout=60, trust_env=False) as client:
        yield Player(client, engine)
    engine.dispose()

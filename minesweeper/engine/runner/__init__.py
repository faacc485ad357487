"""The one way in which a game_logic.py is run, by the game and by the checks alike.

`pieces` cuts the file up, `program` loads and calls it, `worker` does that on request, and `child`
holds a worker in another process. All but `child` also run inside the sandbox.
"""

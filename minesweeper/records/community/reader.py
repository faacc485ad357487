"""A program of its own: prints what ms-toollib finds in the replay file that it is given.

ms-toollib aborts the process on bad input, so nothing may import this file.
"""

import json
import sys
from collections.abc import Iterator
from pathlib import Path
from typing import Any

import ms_toollib

# ms-toollib keeps a copy of the board for each click: this many cells take about 400 MB.
MAX_COPIED_CELLS = 200_000_000
HIDDEN = 10  # on its game board


def describe(path: Path) -> dict[str, Any]:
    video = getattr(ms_toollib, f"{path.suffix[1:].title()}Video")(path.name)
    video.parse()
    presses = sum(step.event.unwrap_mouse().mouse != "mv" for step in mouse_events(video))
    if presses * video.row * video.column > MAX_COPIED_CELLS:
        return {"refused": "it has too many clicks for a board of its size"}
    video.analyse()
    board = [cell for row in video.board for cell in row]
    return {
        "rows": video.row,
        "cols": video.column,
        "count": video.mine_num,
        "mines": [index for index, cell in enumerate(board) if cell == -1],
        "bbbv": video.bbbv,
        "seconds": video.rtime,
        "name": video.player_identifier,
        "started": video.start_time / 1e6,
        "clicks": clicks(video),
    }


def mouse_events(video: Any) -> Iterator[Any]:
    return (step for step in video.events if step.event.is_mouse())


def clicks(video: Any) -> list[tuple[str, int, float]]:
    """Presses and releases become a move where one of ms-toollib's counters moves."""
    found: list[tuple[str, int, float]] = []
    left = right = double = flags = 0
    dug = None  # a click that no move can express becomes a second dig of this cell
    for step in mouse_events(video):
        mouse, now = step.event.unwrap_mouse(), step.key_dynamic_params
        row, col = mouse.y // video.pix_size, mouse.x // video.pix_size
        cell, seconds = row * video.column + col, step.time + video.video_start_time
        if now.right < right and now.flag == flags:  # that press was the start of a chord
            del found[max(n for n, click in enumerate(found) if click[0] != "chord")]
        counts = {"flag": now.right > right or now.flag != flags, "dig": now.left > left}
        for action in (
            kind for kind, rose in (counts | {"chord": now.double > double}).items() if rose
        ):
            is_on_board = row < video.row and col < video.column
            shown = step.prior_game_board.game_board[row][col] if is_on_board else None
            is_question_mark = action == "flag" and now.flag == flags and shown not in range(9)
            if is_on_board and not is_question_mark:
                found.append((action, cell, seconds))
                dug = cell if action == "dig" and shown == HIDDEN else dug
            elif dug is not None:
                found.append(("dig", dug, seconds))
        left, right, double, flags = now.left, now.right, now.double, now.flag
    return found


if __name__ == "__main__":
    print(json.dumps(describe(Path(sys.argv[1]))))

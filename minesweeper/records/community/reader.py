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


def describe(path: Path) -> dict[str, Any]:
    video = getattr(ms_toollib, f"{path.suffix[1:].title()}Video")(path.name)
    video.parse()
    presses = sum(it.event.unwrap_mouse().mouse != "mv" for it in mouse_events(video))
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
        "clicks": list(clicks(video, board)),
    }


def mouse_events(video: Any) -> Iterator[Any]:
    return (it for it in video.events if it.event.is_mouse())


def clicks(video: Any, board: list[int]) -> Iterator[tuple[str, int, float]]:
    """Presses and releases become a move where one of ms-toollib's counters moves."""
    left = double = flags = 0
    for it in mouse_events(video):
        mouse, counters = it.event.unwrap_mouse(), it.key_dynamic_params
        row, col = mouse.y // video.pix_size, mouse.x // video.pix_size
        if row < video.row and col < video.column:
            cell, seconds = row * video.column + col, it.time + video.video_start_time
            if counters.flag != flags:
                yield "flag", cell, seconds
            elif counters.left > left:
                yield "dig", cell, seconds
            elif counters.double > double and board[cell] != 0:  # those programs chord no blank
                yield "chord", cell, seconds
        left, double, flags = counters.left, counters.double, counters.flag


if __name__ == "__main__":
    print(json.dumps(describe(Path(sys.argv[1]))))

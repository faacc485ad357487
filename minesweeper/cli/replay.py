"""Play back a recorded game, with a review of its moves."""

import argparse
import json
from pathlib import Path

from minesweeper.records.files import open_record


def add_arguments(parser: argparse.ArgumentParser) -> None:
    add = parser.add_argument
    add("file", type=Path, metavar="FILE", help="a JSON record, or an AVF, EVF, RMV or MVF replay")
    add("--json", action="store_true", help="print the figures and the review; open no window")


def run(args: argparse.Namespace) -> int:
    record = open_record(args.file)
    if args.json:
        from minesweeper.play.review import review

        print(json.dumps(review(record).to_dict(), indent=2))
    else:
        from gui.app import replay

        replay(record, name=args.player_name)
    return 0

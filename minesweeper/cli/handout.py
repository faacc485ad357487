"""Write the students' starter project."""

import argparse
from pathlib import Path


def add_arguments(parser: argparse.ArgumentParser) -> None:
    parser.add_argument(
        "target", metavar="DIR", type=Path, help="a new or empty folder, or a name ending in .zip"
    )
    parser.add_argument("--rubric", type=Path, metavar="TOML", help="the one that you will mark by")


def run(args: argparse.Namespace) -> int:
    from minesweeper.course.handout import SHEET, write_handout

    write_handout(args.target, args.rubric)
    print(f"Wrote {args.target}. Students begin with {SHEET} in it.")
    return 0

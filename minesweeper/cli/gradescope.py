"""Build an autograder to upload to Gradescope."""

import argparse
from pathlib import Path

from minesweeper.cli.extras import SANDBOX
from minesweeper.cli.mark import add_marker_options, chosen_reference, chosen_rubric
from minesweeper.course.marking.gradescope import autograder_zip
from minesweeper.course.marking.marker import Marker
from minesweeper.course.reference import reference_cases
from minesweeper.course.rubric import DEFAULT_RUBRIC
from minesweeper.engine.errors import InputError
from minesweeper.engine.paths import SHIPPED_LOGIC, writing


def add_arguments(parser: argparse.ArgumentParser) -> None:
    parser.add_argument("zip", type=Path, metavar="ZIP", help="the zip to write")
    add_marker_options(parser)


def run(args: argparse.Namespace) -> int:
    if args.zip.suffix.lower() != ".zip":
        raise InputError(f"the autograder's name must end in .zip, unlike {args.zip}")
    rubric = chosen_rubric(args) or DEFAULT_RUBRIC
    cases = reference_cases(chosen_reference(args) or SHIPPED_LOGIC)
    marker = Marker(rubric, cases)
    with writing(args.zip):
        args.zip.parent.mkdir(parents=True, exist_ok=True)
        args.zip.write_bytes(autograder_zip(marker, SANDBOX))
    print(f"Wrote {args.zip}. Set the assignment's autograder points to {marker.max:g}.")
    return 0

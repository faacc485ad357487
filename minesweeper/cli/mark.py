"""Mark a class: marks, feedback for each student and a class report."""

import argparse
import tempfile
from pathlib import Path

from minesweeper.course.marking.gradebooks import read_gradebook
from minesweeper.course.marking.intake.submissions import (
    Submission,
    find_submissions,
    with_distinct_names,
)
from minesweeper.course.marking.marker import Marker, why_unmarked
from minesweeper.course.marking.summary import Summary
from minesweeper.course.reference import FaultyReference, reference_cases
from minesweeper.course.rubric import DEFAULT_RUBRIC
from minesweeper.course.rubric_file import read_rubric
from minesweeper.engine.errors import InputError
from minesweeper.engine.paths import SHIPPED_LOGIC


def add_arguments(parser: argparse.ArgumentParser) -> None:
    add = parser.add_argument
    add("paths", nargs="+", type=Path, metavar="PATH", help="files, folders and zips to mark")
    add("--out", required=True, type=Path, metavar="DIR", help="the folder for the results")
    add_marker_options(parser)
    add("--gradebook", type=Path, metavar="CSV", help="a Moodle worksheet or Canvas export to fill")
    add("--column", metavar="TITLE", help="the gradebook's column for this assignment")


def add_marker_options(parser: argparse.ArgumentParser) -> None:
    add = parser.add_argument
    add("--reference", type=Path, default=SHIPPED_LOGIC, metavar="FILE", help="your own solution")
    add("--rubric", type=Path, metavar="TOML", help="other marks per part and recursion caps")


def chosen_marker(args: argparse.Namespace) -> Marker:
    rubric = read_rubric(args.rubric) if args.rubric else DEFAULT_RUBRIC
    if not args.reference.is_file():
        raise InputError(f"the reference {args.reference} is not a file")
    try:
        return Marker(rubric, reference_cases(args.reference))
    except FaultyReference as error:
        raise InputError(str(error)) from None


def run(args: argparse.Namespace) -> int:
    from rich.console import Console
    from rich.progress import MofNCompleteColumn, Progress

    from minesweeper.course.marking import reports

    if absent := [path for path in args.paths if not path.exists()]:
        raise InputError(f"there is no file or folder {absent[0]}")
    if args.column and not args.gradebook:
        raise InputError("--column needs --gradebook")
    gradebook = read_gradebook(args.gradebook, args.column) if args.gradebook else None
    marker = chosen_marker(args)
    console = Console(markup=False, highlight=False, emoji=False, soft_wrap=True)

    with tempfile.TemporaryDirectory(prefix="marking-") as scratch:
        with console.status("Finding submissions"):
            intake = find_submissions(args.paths, Path(scratch), reports.paths_in(args.out))
        submissions = intake.submissions
        _refuse_if_nothing_to_mark(submissions, args.paths)
        if gradebook:
            submissions = with_distinct_names([*submissions, *gradebook.absentees(submissions)])
        reports.prepare(args.out)
        columns = (*Progress.get_default_columns(), MofNCompleteColumn())
        with Progress(*columns, console=console) as bar:
            each = bar.track(marker.mark_all(submissions), len(submissions), description="Marking")
            results = sorted(each, key=lambda marked: (marked.name.casefold(), marked.name))

    uploads = reports.moodle_feedback(results)
    warnings: list[str] = []
    if gradebook:
        uploads[gradebook.file_name], warnings = gradebook.fill_in(results)
    summary = Summary(results, intake.skipped, warnings)
    reports.write(summary, args.out, uploads)
    console.print(_account(summary))
    if gradebook:
        console.print(f"Filled in:    {gradebook.description}")
    console.print(f"Class report: {args.out / reports.CLASS_PAGE}")
    for name in uploads:
        console.print(f"To upload:    {args.out / name}")
    return 0


def _refuse_if_nothing_to_mark(submissions: list[Submission], paths: list[Path]) -> None:
    """A lone path that yields nothing is a slip. In a class, such a one is listed instead."""
    first = submissions[0]
    is_whole_path = len(submissions) == 1 and Path(first.location) in paths
    if is_whole_path and not any(version.entry.code for version in first.versions):
        raise InputError(f"nothing to mark in {first.location}. {why_unmarked(first)[1]}")


def _account(summary: Summary) -> str:
    lines = [f"{each.status.value:<11} {each.name}: {each.remark}" for each in summary.irregular]
    lines += [f"{'gradebook':<11} {warning}" for warning in summary.warnings]
    lines += [f"{'skipped':<11} {location}" for location in summary.skipped]
    lines.append(f"Marked {len(summary.marked)} of {len(summary.results)}.")
    if summary.marked:
        lines[-1] += f" Mean {summary.mean:.1f}, median {summary.median:g}, out of {summary.max:g}."
    return "\n".join(lines)

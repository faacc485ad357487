"""Mark a class: marks, feedback for each student and a class report."""

import argparse
from pathlib import Path
from typing import TYPE_CHECKING

from minesweeper.course.marking.gradebooks import read_gradebook
from minesweeper.course.rubric import Rubric, read_rubric
from minesweeper.course.text import why_held
from minesweeper.engine.errors import InputError
from minesweeper.engine.wording import counted

if TYPE_CHECKING:
    from minesweeper.course.marking.summary import Summary


def add_arguments(parser: argparse.ArgumentParser) -> None:
    add = parser.add_argument
    add("paths", nargs="*", type=Path, metavar="PATH", help="files, folders and zips to mark")
    add("--out", required=True, type=Path, metavar="DIR", help="the folder for the results")
    add_marker_options(parser)
    add("--gradebook", type=Path, metavar="CSV", help="a Moodle worksheet or Canvas export to fill")
    add("--column", metavar="TITLE", help="the gradebook's column for this assignment")
    add("--add", action="store_true", help="join these to the class that is already in --out")
    add("--no-sandbox", action="store_true", help="let students' code do all that you can")
    add(
        "--against",
        nargs="+",
        action="extend",
        default=[],
        type=Path,
        metavar="PATH",
        help="earlier classes, or their results, to look for copied work in",
    )


def add_marker_options(parser: argparse.ArgumentParser) -> None:
    add = parser.add_argument
    add("--reference", type=Path, metavar="FILE", help="your own solution")
    add("--rubric", type=Path, metavar="TOML", help="other marks per part and recursion caps")


def chosen_rubric(args: argparse.Namespace) -> Rubric | None:
    return read_rubric(args.rubric) if args.rubric else None


def chosen_reference(args: argparse.Namespace) -> Path | None:
    reference: Path | None = args.reference
    if reference and not reference.is_file():
        raise InputError(f"the reference {reference} is not a file")
    return reference


def run(args: argparse.Namespace) -> int:
    from rich.console import Console
    from rich.progress import MofNCompleteColumn, Progress

    from minesweeper.course.marking.job import Job
    from minesweeper.course.marking.marks_folder import UPLOADS
    from minesweeper.course.marking.pages import CLASS_PAGE

    if not (args.paths or args.add):
        raise InputError("give a PATH to mark, or --add to mark the class in --out again")
    if absent := [path for path in (*args.paths, *args.against) if not path.exists()]:
        raise InputError(f"there is no file or folder {absent[0]}")
    if args.column and not args.gradebook:
        raise InputError("--column needs --gradebook")
    gradebook = read_gradebook(args.gradebook, args.column) if args.gradebook else None
    rubric, reference = chosen_rubric(args), chosen_reference(args)
    job = Job(
        args.paths,
        args.out,
        rubric,
        reference,
        gradebook,
        args.add,
        args.against,
        not args.no_sandbox,
    )
    console = Console(markup=False, highlight=False, emoji=False, soft_wrap=True)
    with Progress(*Progress.get_default_columns(), MofNCompleteColumn(), console=console) as bar:
        summary = job.run(
            lambda each, total: bar.track(each, total, description="Marking"), console.print
        )

    console.print(_account(summary))
    if gradebook:
        console.print(f"Filled in:    {gradebook.description}")
    console.print(f"Class report: {args.out / CLASS_PAGE}")
    for path in filter(Path.exists, (args.out / name for name in UPLOADS)):
        console.print(f"To upload:    {path}")
    return 0


def _account(summary: "Summary") -> str:
    lines = [("held", f"{each.name}: {why_held(each.report)}") for each in summary.held]
    lines += [(each.status, f"{each.name}: {each.remark}") for each in summary.irregular]
    lines += [("check", f"{each.name}: likely a wrong upload.") for each in summary.wrong_uploads]
    for group in summary.groups:
        *names, final = (file.name for file in group.files)
        lines.append(("similar", f"{', '.join(names)} and {final}: {group.page}"))
    lines += [("skipped", location) for location in summary.skipped]
    lines += [("adjusted", row) for row in summary.reached]
    lines += [("changed", change) for change in summary.changes]
    lines += [("warning", warning) for warning in summary.warnings]
    last = f"{summary.layout}\n" if summary.layout else ""
    last += f"Marked {len(summary.with_marks)} of {len(summary.results)}."
    if summary.marked:
        last += f" Mean {summary.mean:.1f}, median {summary.median:g}, out of {summary.max:g}"
        left_out = len(summary.with_marks) - len(summary.marked)
        last += f", without {counted(left_out, 'likely wrong upload')}." if left_out else "."
    if summary.held:
        last += f"\n{len(summary.held)} held, with no mark and not in any upload. "
        last += "The next run tries again, or adjust those parts."
    return "".join(f"{kind:<11} {text}\n" for kind, text in lines) + last

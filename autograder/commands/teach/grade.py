import sys
from pathlib import Path
from typing import Annotated, Any

import typer

from autograder.commands.teach import say
from autograder.core.folder import Course
from autograder.core.sandbox.launcher import warm_up
from autograder.core.sandbox.limits import Limits


def _of_class(text: str) -> Any:
    return typer.Option(
        help=text,
        rich_help_panel='Class and deadline (remembered; "none" clears one; see docs/term.md)',
    )


def _limit(text: str, name: str) -> Any:
    panel, default = "Limits (remembered for the assignment)", str(getattr(Limits, name))
    return typer.Option(min=1, help=text, show_default=default, rich_help_panel=panel)


def grade(
    assignment: Annotated[
        str,
        typer.Argument(
            help="Such as 06_five_exercises, or 06; or all, to set options for the whole course."
        ),
    ],
    download: Annotated[
        Path | None, typer.Argument(help="The zip or folder from your LMS. None: submitted/.")
    ] = None,
    roster: Annotated[
        Path | None, _of_class("The class, or the gradebook that the LMS exported.")
    ] = None,
    due: Annotated[str | None, _of_class('Such as "2026-03-02 17:00 +0100".')] = None,
    late_policy: Annotated[str | None, _of_class('Such as "10%/day, max 50%".')] = None,
    extension: Annotated[list[str] | None, _of_class("Such as ada=2d. May be repeated.")] = None,
    timezone: Annotated[str | None, _of_class("For times that name none: Europe/Berlin.")] = None,
    times: Annotated[Path | None, _of_class("A table of when each student handed in.")] = None,
    group_size: Annotated[
        str | None, _of_class("The most who may share one score: 4 unless you say. 1: nobody.")
    ] = None,
    timeout: Annotated[int | None, _limit("Seconds for one cell or one test.", "seconds")] = None,
    total_timeout: Annotated[
        int | None, _limit("Seconds for one notebook.", "total_seconds")
    ] = None,
    memory_mb: Annotated[int | None, _limit("Memory beyond the libraries'.", "memory_mb")] = None,
    output_limit: Annotated[
        int | None, _limit("Characters kept of a cell's text.", "output_characters")
    ] = None,
    files_mb: Annotated[int | None, _limit("Files that a notebook may write.", "files_mb")] = None,
    notebook_mb: Annotated[
        int | None, _limit("The size of a file handed in.", "notebook_mb")
    ] = None,
    allow: Annotated[
        list[str] | None,
        typer.Option(
            metavar="WHAT",
            help="processes, files, network, free-points or none. May be repeated.",
            rich_help_panel="Limits (remembered for the assignment)",
        ),
    ] = None,
    download_mb: Annotated[int, typer.Option(min=1, help="The most to unpack of DOWNLOAD.")] = 2000,
    jobs: Annotated[
        int | None, typer.Option(min=1, help="Submissions at a time.", show_default="all cores")
    ] = None,
    scheduler: Annotated[
        str | None, typer.Option(metavar="ADDRESS", help="Grade on this Dask scheduler's workers.")
    ] = None,
    force: Annotated[bool, typer.Option("--force", help="Grade unchanged work again.")] = False,
    run_all: Annotated[
        bool, typer.Option("--run-all", help="Like --force, and run the experiment cells too.")
    ] = False,
) -> None:
    """Grade a class: an LMS download, or what is in submitted/. Safe to run again."""
    course = Course.here()
    course.require_solutions("grade")
    named = "" if assignment.lower() == "all" else course.assignment_named(assignment)
    if not scheduler:
        warm_up((str(course.root),))

    from rich.progress import track

    from autograder.core.scoring.chosen_limits import allowances
    from autograder.core.scoring.cluster import DaskExecutor
    from autograder.core.scoring.executors import LocalExecutor, usable_cores
    from autograder.reports.class_run import grade_class
    from autograder.teaching.grading_run import GradingOptions
    from autograder.teaching.lms.intake import ClassOptions
    from autograder.teaching.term.access import open_term

    told = ClassOptions(
        download, download_mb, roster, times, due, late_policy, extension, timezone, group_size
    )
    limits = {
        "seconds": timeout,
        "total_seconds": total_timeout,
        "memory_mb": memory_mb,
        "output_characters": output_limit,
        "files_mb": files_mb,
        "notebook_mb": notebook_mb,
        "allow": allowances(allow),
    }
    how = GradingOptions(
        lambda: DaskExecutor(scheduler) if scheduler else LocalExecutor(jobs or usable_cores()),
        limits,
        force,
        run_all,
        lambda finished, count: (
            track(finished, "Grading", count) if sys.stdout.isatty() else finished
        ),
    )
    with open_term(course, say) as term:
        grade_class(term, named, told, how)

"""What `course check` prints: one notebook in detail, or the whole course and the next step."""

import textwrap
from typing import Any

from rich.console import Console
from rich.markup import escape
from rich.table import Table
from rich.text import Text

from autograder.checking.guidance import hint_advice
from autograder.checking.symptoms import Symptom
from autograder.core.folder import COURSE, Course, shown_path
from autograder.core.scorecard.records import ExerciseRecord, parts_to_explain
from autograder.learner.visible_score import (
    CheckedNotebook,
    check_notebook,
    notebooks_named,
    work_notebooks,
)

BAR_WIDTH = 10


def check_and_show(course: Course, names: list[str], **changed_limits: Any) -> bool:
    """Whether every check passes. With no names, it covers the whole course."""
    console = Console(markup=False, highlight=False, emoji=False, soft_wrap=True)
    paths = [path for name in names for path in notebooks_named(course, name)]
    if not names:
        paths = [p for name in course.released_assignments() for p in work_notebooks(course, name)]
    results = []
    for path in paths:
        with console.status(f"Running {escape(path.name)}"):
            results.append(check_notebook(course, path, **changed_limits))
        if names:
            _show_notebook(console, course, results[-1])
    if not names:
        _show_course(console, results, course.lesson_names())
    return all(checked.passes for checked in results)


def _table(*columns: str) -> Table:
    table = Table(*columns, box=None, pad_edge=False)
    table.columns[1].justify = "right"
    return table


def _is_attempted(exercise: ExerciseRecord) -> bool:
    return any(part.symptom != Symptom.NOT_ATTEMPTED for part in exercise.parts)


def _print_warnings(console: Console, checked: CheckedNotebook) -> None:
    for warning in checked.warnings:
        console.print(f"Warning, {checked.path.name}: {warning}", style="yellow")
    if checked.notice:
        console.print(checked.notice, style="yellow")


def _show_notebook(console: Console, course: Course, checked: CheckedNotebook) -> None:
    record = checked.record
    if not checked.is_readable:
        console.print(
            f"Not ready: this file cannot be graded. {' '.join(record.notes)}", style="red"
        )
        return
    heading = f"{checked.assignment}: {record.auto_score:g} of {checked.possible:g} points"
    if by_hand := record.max_score - checked.possible:
        heading += f" from the checks. A person marks {by_hand:g} more, of {record.max_score:g}."
    console.print(heading, style="bold")
    table = _table("Exercise", "Points", "")
    for exercise in record.exercises:
        state = Text("passes", "green")
        if exercise in checked.unfinished:
            state = Text("fails", "red") if _is_attempted(exercise) else Text("not attempted yet")
        table.add_row(exercise.name, f"{exercise.score:g}/{exercise.max_score:g}", state)
    for question in record.written:
        answered = "not answered yet" if question.name in checked.unanswered else "answered"
        table.add_row(question.name, f"?/{question.max_score:g}", f"written, {answered}")
    console.print(table)
    for exercise in filter(_is_attempted, checked.unfinished):
        for part in parts_to_explain(exercise)[:1]:
            label = "" if part.message.startswith(exercise.name) else f"{exercise.name}: "
            console.print("\n" + textwrap.indent(label + part.message, "  "))
            if course.reference(exercise.name).exists():
                console.print(f"\n  {hint_advice(exercise.name)}")
    console.print()
    _print_warnings(console, checked)
    left = [exercise.name for exercise in checked.unfinished]
    left += [f"the written answer {name}" for name in checked.unanswered]
    verdict = f"Not ready yet. Left to do: {', '.join(left)}." if left else "Ready to hand in."
    console.print(f"{verdict}\nThe file to upload: {shown_path(checked.path)}", style="bold")


def _state(checked: CheckedNotebook) -> Text:
    exercises = checked.record.exercises
    if not checked.is_readable:
        return Text("unreadable", "red")
    if checked.passes:
        return Text("written answer to do") if checked.unanswered else Text("ready", "green")
    if not any(map(_is_attempted, exercises)):
        return Text("not started", "dim")
    return Text(f"{len(checked.unfinished)} of {len(exercises)} exercises to do")


def _show_course(console: Console, results: list[CheckedNotebook], lessons: list[str]) -> None:
    table, total = _table("Assignment", "Points", "", ""), 0.0
    for checked in results:
        total += (earned := checked.record.auto_score or 0)
        bar = "#" * int(BAR_WIDTH * earned / (checked.possible or 1))
        points = f"{earned:g}/{checked.possible:g}" if checked.is_readable else ""
        table.add_row(checked.assignment, points, bar.ljust(BAR_WIDTH, "."), _state(checked))
    table.add_row("Total", f"{total:g}/{sum(c.possible for c in results):g}", style="bold")
    console.print(table, "")
    for checked in results:
        _print_warnings(console, checked)
    if checked_next := next((c for c in results if not c.passes or c.unanswered), None):
        console.print(f"Next: {_next_step(checked_next, lessons)}")
    else:
        console.print("Every assignment is ready to hand in. Upload its notebook from work/.")


def _next_step(checked: CheckedNotebook, lessons: list[str]) -> str:
    name, where = checked.assignment, f"work/{checked.assignment}/{checked.path.name}"
    if not checked.is_readable:
        return f"restore {where}, or move it out of work/ and run `{COURSE} start` for a blank one."
    if not checked.path.exists():
        return f"run `{COURSE} start`, which copies {name} to work/."
    if checked.passes:
        return f"answer the written question in {where}."
    exercise = checked.unfinished[0]
    if _is_attempted(exercise):
        return f"fix {exercise.name} in {where}. `{COURSE} check {name}` says what is wrong."
    step = f"write {exercise.name} in {where}."
    if name in lessons and not any(map(_is_attempted, checked.record.exercises)):
        return f"read work/lessons/lesson_{name}.ipynb, then {step}"
    return step

"""Hints, and the worked solution where the course folder has one."""

import json
import re
import sys
import textwrap
from collections import Counter
from collections.abc import Callable
from pathlib import Path
from typing import Any

from autograder.checking.course_folder import course_or_package_folder
from autograder.checking.reference import load_reference

_hints_given: Counter[str] = Counter()


def hint(name: str | Callable[..., Any]) -> None:
    """Show the next hint for an exercise, given by name or as your function.

    After the last hint, it starts again from the first.
    """
    name = _name_of(name)
    hints = load_reference(name).hints
    number = _hints_given[name] % len(hints)
    _hints_given[name] += 1
    print(textwrap.fill(f"Hint {number + 1} of {len(hints)}: {hints[number]}", 80))


def hint_advice(name: str) -> str:
    """The last sentence of a failure, for a learner who works in a notebook."""
    return f'For a hint, run helpers.hint("{name}") in a new cell.'


def solution(name: str | Callable[..., Any]) -> None:
    """Show the worked solution of an exercise, or the model answer of a written question."""
    name, folder = _name_of(name), course_or_package_folder()
    if worked := worked_solution(name, folder):
        return _show(*worked)
    if any(folder.glob("source/*/*.ipynb")):
        load_reference(name)  # a misspelt name is the likelier cause, and this says so
    print(f"This copy of the course has no solution for {name}.")
    return None


def worked_solution(name: str, folder: Path) -> tuple[str, bool] | None:
    """Its text and whether that is code, if this course folder has it."""
    for source in (folder / "source", folder / "before_you_fit_files" / "source"):
        for master in sorted(source.glob("*/*.ipynb")):
            for cell in json.loads(master.read_text(encoding="utf-8"))["cells"]:
                marks = cell["metadata"].get("nbgrader", {})
                if marks.get("solution") and marks["grade_id"] == name:
                    text = re.sub(
                        r"(?m)^ *### (BEGIN|END) SOLUTION\n?", "", "".join(cell["source"])
                    )
                    return text.strip(), cell["cell_type"] == "code"
    return None


def _name_of(exercise: str | Callable[..., Any]) -> str:
    return str(getattr(exercise, "__name__", exercise))


def _show(text: str, is_code: bool) -> None:
    ipython = sys.modules.get("IPython")
    if ipython and hasattr(ipython.get_ipython(), "kernel"):
        markdown = f"```python\n{text}\n```" if is_code else text
        ipython.display.display({"text/markdown": markdown, "text/plain": text}, raw=True)
    else:
        print(text)

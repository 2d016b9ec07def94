"""What a portable notebook runs. It travels inside the notebook, with `helpers` and the checker."""

import sys
import textwrap
from pathlib import Path
from typing import Any

import helpers
from autograder.checking.api import check, passed_parts
from autograder.checking.reference import load_reference

HOW_TO_HAND_IN = (
    "To hand in: restart and run all cells, so that what you see is what the file holds. Then "
    "save, download this notebook as .ipynb (in Colab: File > Download) and upload that file."
)


def start_assignment() -> None:
    # Colab's Run all stops at the first exception, whatever the cell's tags say.
    helpers.check = _check_and_go_on
    given = Path(helpers.__file__).parent.with_name("given")
    for path in given.rglob("*"):
        beside_notebook = path.relative_to(given)
        if path.is_file() and not beside_notebook.exists():
            beside_notebook.parent.mkdir(parents=True, exist_ok=True)
            beside_notebook.write_bytes(path.read_bytes())
    print("Ready. Work down the notebook: its last cell says whether you can hand it in.")


def start_lesson() -> None:
    print("Ready. Run the cells below in order.")


def _check_and_go_on(name: str, answer: Any, part: str | None = None) -> None:
    try:
        check(name, answer, part)
    except helpers.CheckFailed as failure:
        print(failure, file=sys.stderr)


def _say(paragraph: str) -> None:
    print(f"\n{textwrap.fill(paragraph, 76)}")


def report(namespace: dict[str, Any], exercises: list[str], questions: list[str]) -> None:
    """Repeat every check on the functions in `namespace`, and say what is left to do."""
    earned = possible = 0.0
    unfinished = []
    width = max(map(len, exercises), default=0)
    for name in exercises:
        parts = load_reference(name).parts
        passed = passed_parts(name, namespace.get(name))
        points = sum(parts[part].points for part in passed)
        most = sum(part.points for part in parts.values())
        earned, possible = earned + points, possible + most
        state = "passes"
        if len(passed) < len(parts):
            unfinished.append(name)
            state = "see its checks above" if name in namespace else "its cell has not run"
        print(f"{name:{width}}  {points:2g} of {most:<2g}  {state}")
    total = f"{earned:g} of {possible:g} points on the checks"
    if unfinished:
        _say(f"Not ready to hand in: {total}. Still to do: {', '.join(unfinished)}.")
    elif exercises:
        _say(f"Your code is ready to hand in: {total}.")
    for question in questions:
        _say(f'This cell cannot read text cells: make sure that you have answered "{question}".')
    _say(HOW_TO_HAND_IN)

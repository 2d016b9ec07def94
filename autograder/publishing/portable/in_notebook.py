"""What a portable notebook runs. It travels inside the notebook, with `helpers` and the checker."""

import sys
from pathlib import Path
from typing import Any

import helpers
from autograder.checking.api import check


def start_assignment() -> None:
    # Colab's Run all stops at the first exception, whatever the cell's tags say.
    helpers.check = _check_and_go_on
    given = Path(helpers.__file__).parent.with_name("given")
    for path in given.rglob("*"):
        beside_notebook = path.relative_to(given)
        if path.is_file() and not beside_notebook.exists():
            beside_notebook.parent.mkdir(parents=True, exist_ok=True)
            beside_notebook.write_bytes(path.read_bytes())
    print("Ready. Run the cells below in order. The last one says whether you can hand in.")


def start_lesson() -> None:
    print("Ready. Run the cells below in order.")


def _check_and_go_on(name: str, answer: Any, part: str | None = None) -> None:
    try:
        check(name, answer, part)
    except helpers.CheckFailed as failure:
        print(failure, file=sys.stderr)

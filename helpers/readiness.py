"""What the last cell of an assignment prints, in work/ and in a portable notebook."""

import os
import subprocess
import sys
import textwrap
from pathlib import Path
from typing import Any

from autograder.checking.api import passed_parts
from autograder.checking.course_folder import find_course_folder
from autograder.checking.reference import load_reference

LINE_WIDTH = 76


def report(namespace: dict[str, Any], exercises: list[str], questions: list[str]) -> None:
    """Repeat every check on the functions in `namespace`, and say what is left to do."""
    rows, unfinished = [], []
    earned = possible = 0.0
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
        rows.append(f"{name:{width}}  {points:2g} of {most:<2g}  {state}")
    total = f"{earned:g} of {possible:g} points"

    # The kernel may hold code that the file does not, so only the file can be called ready.
    if not unfinished and (verdict := _check_saved_file(namespace)):
        print(verdict)
        _say(
            "This is the result for the saved file. If you have changed anything since you saved, "
            "save the notebook and run this cell again."
        )
        return
    print("\n".join(rows))
    if unfinished:
        _say(f"Not ready to hand in: {total}. Still to do: {', '.join(unfinished)}.")
    elif exercises:
        _say(
            f"Every check passes now: {total}. Your code is ready to hand in if this is still "
            "true after you restart and run all cells. The grader gets only this file. It does "
            "not get deleted cells, your other files, or libraries that you installed."
        )
    for question in questions:
        _say(f'Make sure that you have written your answer to "{question}".')
    if not unfinished:
        _say("To hand in, save the notebook and upload its .ipynb file. In Colab: File > Download.")


def _say(paragraph: str) -> None:
    print(f"\n{textwrap.fill(paragraph, LINE_WIDTH)}")


def _check_saved_file(namespace: dict[str, Any]) -> str:
    """What `course check` says. Empty where there is no course or no file, as in Colab."""
    course, here = find_course_folder(), Path.cwd()
    if course is None or "NBGRADER_EXECUTION" in os.environ:
        return ""
    # VS Code and Jupyter each have a way to say which file is open.
    named = namespace.get("__vsc_ipynb_file__") or os.environ.get("JPY_SESSION_NAME")
    path = here / (Path(named).name if named else f"{here.name}.ipynb")
    if not path.is_file():
        return ""
    done = subprocess.run(
        [sys.executable, "-m", "autograder", "check", path],
        cwd=course,
        env=os.environ | {"PYTHONUTF8": "1", "TTY_COMPATIBLE": "0"},
        capture_output=True,
        encoding="utf-8",
    )
    return done.stdout.strip()

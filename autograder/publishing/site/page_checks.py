"""What the Check button does. It runs in the browser's Python, beside `helpers` and NumPy alone.

It runs cells as a notebook would, and leaves all judging to `helpers.check`.
"""

import ast
import io
import json
import linecache
import re
import traceback
from contextlib import redirect_stderr, redirect_stdout
from dataclasses import asdict, dataclass, field
from typing import Any

from autograder.checking.api import passed_parts
from autograder.checking.reference import load_reference
from helpers import CheckFailed, check

MOST_PRINTED = 4000  # characters


@dataclass
class PageVerdict:
    message: str = ""
    line: int | None = None  # to mark in the exercise's editor
    passed: list[str] = field(default_factory=list)  # ids of parts
    printed: str = ""  # by the cells themselves, outside the check
    lacks: str = ""  # something that the answer uses, which a notebook has and this page has not


class _Printed(io.StringIO):
    def write(self, text: str) -> int:
        room = MOST_PRINTED - self.tell()
        if room >= 0:
            super().write(text if len(text) <= room else f"{text[:room]}\n(and more)\n")
        return len(text)


def check_json(request: str) -> str:
    return json.dumps(asdict(check_answer(**json.loads(request))))


def check_answer(name: str, given: list[str], answers: list[list[str]]) -> PageVerdict:
    """`given` is the page's own code; `answers` are (name, text), and end with `name`'s."""
    namespace: dict[str, Any] = {"__name__": "__main__"}
    with redirect_stdout(_Printed()):
        absent = {lost for source in given for lost in _run_what_can_run(source, namespace)}
    verdict = PageVerdict()
    for cell, source in answers:
        printed, line, problem = _Printed(), None, ""
        try:
            with redirect_stdout(printed), redirect_stderr(printed):
                _run_cell(f"<{cell}>", source, namespace)
        except BaseException as error:  # as in a notebook, what ran before it still counts
            line, problem = _describe(error, cell)
        if cell == name:
            verdict.line, problem = line, printed.getvalue() + problem
        verdict.printed += problem
    if name in namespace:
        _judge(name, namespace[name], answers[-1][1], verdict)
    elif verdict.line is None:
        verdict.message = f"There is no function called {name} here. Keep the name that was given."
    if len(verdict.passed) < len(load_reference(name).parts):
        verdict.lacks = _lacking(verdict.printed + verdict.message, absent)
    return verdict


def _run_what_can_run(source: str, namespace: dict[str, Any]) -> set[str]:
    """A set-up cell also loads pandas and draws. Returns the names that it could not define."""
    absent = set()
    for statement in ast.parse(re.sub(r"(?m)^[%!].*", "", source)).body:
        code = compile(ast.Module([statement], []), "<set-up>", "exec")
        try:
            exec(code, namespace)
        except Exception:
            absent |= set(code.co_names)
    return absent - namespace.keys()


def _run_cell(file: str, source: str, namespace: dict[str, Any]) -> None:
    # The checker reads the learner's lines from here.
    linecache.cache[file] = (len(source), None, (source + "\n").splitlines(True), file)
    statements = ast.parse(source, file).body
    last = [statements.pop()] if statements and isinstance(statements[-1], ast.Expr) else []
    exec(compile(ast.Module(statements, []), file, "exec"), namespace)
    exec(compile(ast.Interactive(last), file, "single"), namespace)  # shows its value


def _describe(error: BaseException, cell: str) -> tuple[int | None, str]:
    file = f"<{cell}>"
    steps = [step for step in traceback.extract_tb(error.__traceback__) if step.filename == file]
    line, text = (steps[-1].lineno if steps else None), str(error)
    if isinstance(error, SyntaxError) and error.filename == file:
        line, text = error.lineno, error.msg
    place = (
        f"\n    at line {line} of {cell}: {linecache.getline(file, line).strip()}" if line else ""
    )
    return line, f"{type(error).__name__}: {text[:MOST_PRINTED]}{place}\n"


def _judge(name: str, answer: Any, source: str, verdict: PageVerdict) -> None:
    with redirect_stdout(io.StringIO()) as printed:
        try:
            check(name, answer)
        except CheckFailed as failure:
            verdict.message, verdict.passed = str(failure), passed_parts(name, answer)
            if re.search(rf"\bdef +{re.escape(failure.function)}\b", source):  # not another's
                verdict.line = verdict.line or failure.line
        else:
            verdict.message = printed.getvalue().strip()
            verdict.passed = list(load_reference(name).parts)


def _lacking(report: str, absent: set[str]) -> str:
    report = " ".join(report.split())
    modules = re.findall(r"No module named '(pandas|sklearn|scipy|matplotlib)\b", report)
    names = absent.intersection(re.findall(r"name '(\w+)' is not defined", report))
    return min([*modules, *names], default="")

"""What the Check button does. It runs in the browser's Python, beside `helpers` and NumPy alone.

It runs cells as a notebook would, and leaves all judging to the course's checker.
"""

import ast
import io
import json
import linecache
import pkgutil
import re
import traceback
from collections.abc import Collection
from contextlib import redirect_stderr, redirect_stdout
from dataclasses import asdict, dataclass, field
from importlib import import_module
from typing import Any

from autograder import checking
from autograder.checking.api import first_failure, passed_parts
from autograder.checking.reference import load_reference

MOST_PRINTED = 4000  # characters
# What answers and checks often use, and NumPy imports only when it is first asked for.
LAZY_MODULES = ["numpy.linalg", "numpy.ma", "numpy.random"]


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


def warm_up() -> None:
    """Import now, while the reader types, what the first check would have to wait for."""
    checker = pkgutil.walk_packages(checking.__path__, f"{checking.__name__}.")
    for module in ["helpers", *LAZY_MODULES, *(found.name for found in checker)]:
        import_module(module)


def check_json(request: str) -> str:
    return json.dumps(asdict(check_answer(**json.loads(request))))


def check_answer(
    name: str, given: list[str], answers: list[tuple[str, str]], untouched: Collection[str] = ()
) -> PageVerdict:
    """`given` is the page's own code. `answers` are (name, text), in the page's order.

    As in the grader, an answer earns the better of two tries: after the answers above it, and
    after all of them. `untouched` names the answers that are still stubs.
    """
    texts = dict(answers)
    order = list(texts)
    from_the_top = order[: order.index(name) + 1]
    best = _Try(name, given, texts, from_the_top)
    # The stubs come first, so that none replaces a function that is written in another box.
    all_first = sorted(order, key=lambda cell: cell not in untouched)
    if not best.is_right and (all_first != from_the_top or best.too_early):
        second = _Try(name, given, texts, all_first, repeats=True)
        best = second if second.points >= best.points else best
    return best.verdict()


class _Try:
    """The answers, run in one order, and the parts that `name` then passes."""

    def __init__(
        self,
        name: str,
        given: list[str],
        texts: dict[str, str],
        order: list[str],
        repeats: bool = False,
    ) -> None:
        self.name, self.texts, self.reference = name, texts, load_reference(name)
        self.namespace: dict[str, Any] = {"__name__": "__main__"}
        self.printed: dict[str, str] = {}
        self.line: int | None = None
        self.too_early: list[str] = []  # used something before it was defined
        with redirect_stdout(_Printed()):
            self.absent = {n for code in given for n in _run_what_can_run(code, self.namespace)}
        for cell in order:
            self._run(cell)
        if repeats:
            for cell in list(self.too_early):
                self._run(cell)
        with redirect_stdout(_Printed()):
            self.passed = passed_parts(name, self.namespace[name]) if name in self.namespace else []
        self.points = sum(self.reference.parts[part].points for part in self.passed)
        self.is_right = len(self.passed) == len(self.reference.parts)

    def _run(self, cell: str) -> None:
        printed, line, problem = _Printed(), None, ""
        try:
            with redirect_stdout(printed), redirect_stderr(printed):
                _run_cell(f"<{cell}>", self.texts[cell], self.namespace)
        except BaseException as error:  # as in a notebook, what ran before it still counts
            line, problem = _describe(error, cell)
            if isinstance(error, NameError | NotImplementedError):
                self.too_early.append(cell)
        if cell == self.name:
            self.line, problem = line, printed.getvalue() + problem
        self.printed[cell] = problem

    def verdict(self) -> PageVerdict:
        verdict = PageVerdict("", self.line, self.passed, "".join(self.printed.values()))
        if self.is_right:
            verdict.message = f"Correct: {self.name}, every part passes."
            return verdict
        if self.name in self.namespace:
            self._explain(verdict)
        elif self.line is None:
            verdict.message = (
                f"There is no function called {self.name} here. Keep the name that was given."
            )
        verdict.lacks = _lacking(verdict.printed + verdict.message, self.absent)
        return verdict

    def _explain(self, verdict: PageVerdict) -> None:
        with redirect_stdout(_Printed()):
            failure = first_failure(self.reference, self.namespace[self.name])
        if failure is None:
            verdict.message = (
                f"{self.name} failed once and then passed on the same inputs. "
                "Make its result depend only on its arguments."
            )
            return
        verdict.message = failure.message
        if re.search(rf"\bdef +{re.escape(failure.function)}\b", self.texts[self.name]):
            verdict.line = verdict.line or failure.line  # the line is in this box, not another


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


def _lacking(report: str, absent: set[str]) -> str:
    report = " ".join(report.split())
    modules = re.findall(r"No module named '(pandas|sklearn|scipy|matplotlib)\b", report)
    names = absent.intersection(re.findall(r"name '(\w+)' is not defined", report))
    return min([*modules, *names], default="")

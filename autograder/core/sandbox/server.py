"""The student's process: answer the grader's requests, one line of JSON each way."""

import builtins
import functools
import gc
import json
import math
import os
import random
import sys
import tempfile
import unittest
from collections.abc import Callable
from contextlib import suppress
from pathlib import Path
from typing import Any

import numpy as np
import numpy.testing
import pandas as pd

import helpers
import helpers.checks  # now, since the checker's files are out of reach in the sandbox
from autograder.checking.calls import make_calls
from autograder.checking.line_search import locate
from autograder.core.sandbox.confinement import Confinement
from autograder.core.sandbox.given import GivenNames
from autograder.core.sandbox.limits import Limits
from autograder.core.sandbox.requests import Reply, unpacked
from autograder.core.sandbox.shell import Shell
from autograder.core.sandbox.steps import Excused
from autograder.core.sandbox.tools import Tools, modules_used_by

# What `assert` cells compare with.
TEST_TOOLS = (
    *(builtins, math, np, np.linalg, numpy.testing, pd, pd.testing),
    *(pd.DataFrame, pd.Series, unittest.TestCase),
)
JUDGING_MODULES = ("autograder.checking", "autograder.core.sandbox.requests", __name__)


class Server:
    def __init__(self, shell: Shell) -> None:
        self.shell, self.namespace = shell, shell.user_ns
        self.limits, self.given = Limits(), GivenNames(shell.user_ns)
        self.failing: list[str] = []
        # The real ones read files that are out of reach here, and would stop their cell.
        for name in ("check", "hint", "solution"):
            setattr(helpers, name, lambda *_, **__: None)
        helpers.ready = lambda **answers: not set(answers).intersection(self.failing)
        judges = [m for n, m in sys.modules.items() if n.startswith(JUDGING_MODULES)]
        self.tools = Tools({*TEST_TOOLS, *judges, *modules_used_by(judges, sys.modules)})

    def serve(self, confinement: Confinement, incoming: int, outgoing: int) -> None:
        gc.freeze()  # or this fork would copy every page that the collector visits
        gc.enable()  # the launcher turned it off for the imports
        requests, replies = os.fdopen(incoming, "rb"), os.fdopen(outgoing, "wb")
        write = os.write  # taken now, since it is called while the student's rebindings hold
        self.shell.steps.report = lambda number: write(outgoing, b"%d\n" % number)
        actions: dict[str, Callable[..., Reply]] = {
            "enter": lambda **settings: self.enter(confinement, **settings),
            "cell": self.cell,
            "test": self.test,
            "call": self.call,
            "locate": self.locate,
        }
        for line in requests:
            request = json.loads(line)
            reply = actions[request.pop("do")](**request)
            replies.write(json.dumps(reply).encode() + b"\n")
            replies.flush()

    def enter(self, confinement: Confinement, scratch: str, limits: dict[str, Any]) -> Reply:
        self.limits = Limits(**limits)
        self.shell.may_start_processes = "processes" in self.limits.allow
        self.scratch = Path(scratch)
        os.chdir(scratch)
        os.environ.update(HOME=scratch, TMPDIR=scratch, USER="student")
        tempfile.tempdir = scratch
        sys.path.append(scratch)  # last, so that a module that was handed in shadows nothing
        random.seed(0)
        np.random.seed(0)  # noqa: NPY002
        try:
            confinement.enter(self.scratch, self.limits)
            # On some mounts Landlock's rules do not hold, and it then denies everything.
            for module in (os, np, helpers):
                Path(str(module.__file__)).open("rb").close()
            tempfile.TemporaryFile().close()
        except Exception as error:
            return {"error": repr(error), "denied": isinstance(error, PermissionError)}
        return {"error": ""}

    def cell(
        self, source: str, failing: list[str], excused: Excused, stop_at: int | None = None
    ) -> Reply:
        """A cell in which nothing is excused is the instructor's."""
        self.failing, characters = failing, self.limits.output_characters
        if excused != "nothing":
            return self.shell.run(source, characters, stop_at, excused, self.tools.theirs)
        with self.given.recording():
            return self._run_instructors(source, characters, stop_at)

    def test(
        self,
        source: str,
        answers: list[str],
        constants: list[str],
        modules: list[str],
        stop_at: int | None = None,
    ) -> Reply:
        self.shell.students_modules = frozenset(str(self.scratch / name) for name in modules)
        with self.given.restored(source, answers, constants), self.given.recording():
            return self._run_instructors(source, 0, stop_at)

    def _run_instructors(self, source: str, characters: int, stop_at: int | None) -> Reply:
        reply = self.shell.run(source, characters, stop_at)
        self.tools.put_back(source)
        return reply

    def call(self, function: str, cases: str) -> Reply:
        answer = self.namespace.get(function)
        if not callable(answer):
            return {"undefined": True}

        @functools.wraps(answer)
        def with_their_tools(*arguments: Any) -> Any:
            with self.tools.theirs():
                return answer(*arguments)

        def outcomes_of(callee: Any) -> list[list[dict[str, Any]]]:
            return [list(map(vars, case)) for case in make_calls(callee, unpacked(cases))]

        outcomes = None
        if not self.tools.rebound:  # as nearly always, and swapping at each call would be slow
            with suppress(Exception):
                outcomes = outcomes_of(answer)
        if self.tools.put_back() or outcomes is None:
            outcomes = outcomes_of(with_their_tools)
        self.shell.take_figures()
        ran_out = any(call["error"].endswith("MemoryError") for case in outcomes for call in case)
        return {"error": "MemoryError"} if ran_out else {"outcomes": outcomes}

    def locate(self, function: str, reference: str) -> Reply:
        finding = locate(unpacked(reference), self.namespace.get(function))
        self.tools.put_back()
        return {"finding": finding and vars(finding)}

"""Run a rebuilt notebook from the top, and score each test cell where it stands.

The hidden inputs are sent last, and from then on nothing that the process prints or returns is
kept. So no code can carry them into its own feedback.
"""

import re
from collections.abc import Collection, Mapping
from contextlib import closing, suppress

from nbformat import NotebookNode

from autograder.checking.failures import Failure
from autograder.checking.symptoms import Symptom
from autograder.core.notebook.cells import DEFINITION, defined_names, grade_id, is_answer
from autograder.core.notebook.check_calls import Check
from autograder.core.notebook.outputs import Output, failed, inert_outputs
from autograder.core.sandbox.launcher import warm_up
from autograder.core.sandbox.process import Stopped
from autograder.core.sandbox.requests import Reply, RunCell, RunCode, RunTest
from autograder.core.sandbox.session import Session
from autograder.core.sandbox.steps import Excused
from autograder.core.scoring import verdicts
from autograder.core.scoring.criteria import Criteria
from autograder.core.scoring.experiments import variables_of
from autograder.core.scoring.master import Template, Test
from autograder.core.scoring.results import PartResult
from autograder.core.scoring.run_plan import plan_run
from autograder.core.scoring.trials import Trial

SET_UP_SECONDS = 60  # at least, for the opening cells: loading libraries is not the student's doing
# What code raises on a computer that lacks the student's files, libraries or network.
ABSENCES = {
    *("OSError", "FileNotFoundError", "PermissionError", "ModuleNotFoundError", "ImportError"),
    *("URLError", "ConnectionError", "gaierror"),
}
UNDEFINED_NAME = re.compile(r"name '(\w+)' is not defined")


class Run:
    def __init__(
        self,
        criteria: Criteria,
        template: Template,
        files: Mapping[str, bytes],
        failing: Collection[str] = (),
    ) -> None:
        """`failing` names exercises that an earlier run found wrong: their experiments wait."""
        self.criteria, self.template, self.files = criteria, template, files
        self.outputs: dict[int, list[Output]] = {}  # of the cells that ran, by position
        self.stops: list[str] = []  # where a limit was passed, and which
        self.other_errors: list[str] = []  # of cells that are no answer
        self.too_early: set[int] = set()  # cells that used something before it was defined
        self.unjudged: dict[str, str] = {}  # functions that met an absence, and the error's class
        self._failed_earlier = set(failing)
        self._expected_names: set[str] = set()  # what the cells that ran to their end should set
        self._session = Session(files, criteria.limits, criteria.private)
        self._script: list[RunCode | Test] = []  # what a second process would repeat
        self._credit = {label: test.points for label, test in template.tests.items()}
        self._failures: dict[str, Failure | tuple[Check, str]] = {}  # the pair awaits a diagnosis
        self._trials: dict[str, Trial] = {}  # by exercise
        self._given_up: dict[str, Failure] = {}  # by the answer cell's id
        self._cell_errors: dict[str, str] = {}  # by the cell's id, and by each name that it defines
        self._is_setting_up = True

    @property
    def failing(self) -> set[str]:
        checks = (check for label in self._failures for check in self.template.tests[label].checks)
        return self._failed_earlier | {check.exercise for check in checks}

    def score(self, cells: list[NotebookNode], run_all: bool = False) -> dict[str, PartResult]:
        plan = plan_run(cells, run_all)
        warm_up(self.criteria.private, plan.libraries)
        with closing(self._session):
            for position, cell in plan.cells.items():
                if test := self.template.tests.get(grade_id(cell)):
                    self._try(test, hidden=False)
                elif cell.source.strip():
                    self.outputs[position] = self._run_cell(cell, position)
            for trial in self._trials.values():  # last, so that no score can depend on it
                trial.find_line(self._session)
                self._note_absence(trial)
            is_settled = self._passes_hidden_at_once()
        if not is_settled:
            self._try_hidden()
        answers = {grade_id(cell): cell.source for cell in cells}
        return {
            label: self._result(test, answers[test.answer])
            for label, test in self.template.tests.items()
        }

    def _run(self, request: RunCode) -> Reply:
        try:
            reply = self._session.run(request)
        except Stopped as stop:
            self._script += stop.what_ran(request)
            raise
        self._script.append(request)
        return reply

    def _run_cell(self, cell: NotebookNode, position: int) -> list[Output]:
        label, limits = grade_id(cell), self.criteria.limits
        failing = sorted(self.failing)
        is_given = bool(label) and not is_answer(cell)
        # An `assert` assignment is held to stock nbgrader, where a missing file ends its cell.
        excused: Excused = "absences" if self.criteria.visible else "refusals"
        if is_given:
            excused = "nothing"
        request = RunCell(do="cell", source=cell.source, failing=failing, excused=excused)
        self._is_setting_up &= is_given
        if self._is_setting_up:
            request["seconds"] = max(limits.seconds, SET_UP_SECONDS)
        elif not label and self._is_short_of_time():
            if self._is_short_of_time(1 / 3) and not DEFINITION.search(cell.source):
                return [failed("Skipped", "The notebook's time was kept for its tests.")]
            request["seconds"] = min(limits.seconds, max(self._session.seconds_left / 50, 0.05))
        for name in defined_names(cell.source):
            for trial in self._trials.values():
                trial.is_redefined |= trial.function == name
        try:
            reply = self._run(request)
        except Stopped as cause:
            error = self._stop(label or "an extra cell", cause).message
            outputs = [failed("Stopped", error)]
        else:
            outputs = inert_outputs(reply.get("outputs"), limits.output_characters)
            if error := verdicts.cell_error(cell.source, reply):
                outputs.append(failed("Error", error))
        if error:
            self._cell_errors |= dict.fromkeys([label, *defined_names(cell.source)], error)
        else:
            self._expected_names |= variables_of(cell.source).bound
        if error.startswith(("NameError", "NotImplementedError")):
            self.too_early.add(position)
        if error and not is_answer(cell):
            opening = cell.source.strip().partition("\n")[0][:60]
            self.other_errors.append(f"The cell that begins `{opening}` fails. {error}")
        return outputs

    def _note_absence(self, trial: Trial) -> None:
        for error, text in sorted(trial.errors):
            # A statement such as `import seaborn` was skipped, so the name was never set.
            missing = UNDEFINED_NAME.match(text) if error == "NameError" else None
            if error in ABSENCES or (missing and missing[1] in self._expected_names):
                self.unjudged[trial.function] = error

    def _passes_hidden_at_once(self) -> bool:
        """In the state that the notebook ended in, which spares most students a second process."""
        tests = [t for label, t in self.template.tests.items() if label not in self._failures]
        checks = [check for test in tests for check in test.checks if check.hidden]
        with suppress(Stopped, verdicts.Undefined, KeyError):
            return not any(
                (trial := self._trials[check.exercise]).is_redefined
                or trial.first_failing_part(self._session, check)
                for check in checks
            )
        return False

    def _try_hidden(self) -> None:
        """In a new process, with each test where it stands: a later cell may have been at fault."""

        def is_open(step: RunCode | Test) -> bool:
            has_hidden = isinstance(step, Test) and any(check.hidden for check in step.checks)
            return isinstance(step, Test) and has_hidden and step.grade_id not in self._failures

        while self._script and not is_open(self._script[-1]):
            self._script.pop()
        script, self._script, self._given_up = self._script, [], {}
        self._session = Session(self.files, self.criteria.limits, self.criteria.private)
        with closing(self._session):
            for step in script:
                if not isinstance(step, Test):
                    try:
                        self._session.run(step)
                    except Stopped as cause:
                        self._stop("a cell", cause)
                elif is_open(step):
                    self._try(step, hidden=True)

    def _try(self, test: Test, hidden: bool) -> None:
        self._script.append(test)
        # One answer cell may hold many functions, so `assert` cells each get their chance.
        if test.answer in self._given_up and (test.checks or self._is_short_of_time()):
            self._failures[test.grade_id] = self._given_up[test.answer]
            return
        try:
            for check in test.checks:
                if check.hidden == hidden and test.grade_id not in self._failures:
                    self._check(test, check)
            if not hidden and (test.asserts or not test.checks):
                self._assert(test)
        except Stopped as cause:
            failure = self._stop(test.grade_id, cause)
            self._failures[test.grade_id] = self._given_up[test.answer] = failure

    def _check(self, test: Test, check: Check) -> None:
        trial = self._trials.setdefault(check.exercise, Trial(self.criteria, check))
        try:
            if part := trial.first_failing_part(self._session, check):
                self._failures[test.grade_id] = check, part
        except verdicts.Undefined:
            message, symptom = f"There is no function called {check.function}.", Symptom.NOT_DEFINED
            if error := self._cell_errors.get(check.function) or self._cell_errors.get(test.answer):
                message = f"{error}\nSo the cell does not define {check.function}."
                symptom = Symptom.CELL_ERROR
            self._failures[test.grade_id] = Failure(message, symptom)

    def _assert(self, test: Test) -> None:
        request: RunTest = {
            "do": "test",
            "source": test.asserts,
            "answers": sorted(self.template.answer_names),
            "constants": sorted(self.template.constants),
            "modules": [
                n for n in self.files if n.endswith(".py") and n not in self.criteria.given
            ],
        }
        verdict = verdicts.assert_verdict(test, self._run(request), self.criteria.ignored_stderr)
        if not isinstance(verdict, Failure):
            self._credit[test.grade_id] = verdict
            return
        if verdict.symptom == Symptom.EXCEPTION and (error := self._cell_errors.get(test.answer)):
            is_stub = error.startswith("NotImplementedError")
            verdict.message = f"{error}\nSo the answer's cell stops there. {verdict.message}"
            verdict.symptom = Symptom.NOT_DEFINED if is_stub else Symptom.CELL_ERROR
        self._failures.setdefault(test.grade_id, verdict)

    def _stop(self, where: str, cause: Stopped) -> Failure:
        self.stops.append(f"{where} ({cause.symptom.replace('_', ' ')})")
        return verdicts.stopped(cause.symptom, self.criteria.limits)

    def _is_short_of_time(self, share: float = 1 / 2) -> bool:
        return self._session.seconds_left < self.criteria.limits.total_seconds * share

    def _result(self, test: Test, answer: str) -> PartResult:
        result = PartResult(test.grade_id, test.grade_id, self._credit[test.grade_id], test.points)
        trial = self._trials.get(test.checks[0].exercise) if test.checks else None
        if test.checks and (part := test.checks[0].part):
            result.title = self.criteria.visible[test.checks[0].exercise].parts[part].title
        failure = self._failures.get(test.grade_id)
        if isinstance(failure, tuple):
            trial = self._trials[failure[0].exercise]
            if failure[0].hidden:
                result.hidden_case = trial.hidden_case(failure[1])
            failure = trial.explain(*failure)
        elif failure and trial and failure.symptom == Symptom.TIMEOUT:
            failure = trial.with_finding(failure)
        if failure:
            result.score, result.message = 0, failure.message
            result.symptom, result.mistakes = failure.symptom, failure.mistakes
            result.finding = trial.finding.text if trial and trial.finding else ""
            result.line = failure.line if failure.function in defined_names(answer) else None
        elif result.score < test.points:
            result.message = "The test gave partial credit."
        return result

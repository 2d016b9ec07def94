"""Try a student's function on one exercise. It is called in their process, and judged here."""

from contextlib import suppress

from autograder.checking.diagnosis import worth_locating
from autograder.checking.failures import Failure, explain_failure
from autograder.checking.judge import Judge
from autograder.checking.reference import Case, LineFinding, Outcome
from autograder.checking.symptoms import Symptom
from autograder.core.notebook.check_calls import Check
from autograder.core.sandbox.process import Stopped
from autograder.core.sandbox.requests import CallFunction, FindLine, packed
from autograder.core.sandbox.session import Session
from autograder.core.scoring import verdicts
from autograder.core.scoring.criteria import Criteria
from autograder.core.scoring.verdicts import ODD_DATA

SEARCH_SECONDS = 10
DISGUISE_SEED = 1  # so that grading again gives the same score


class Trial:
    def __init__(self, criteria: Criteria, check: Check) -> None:
        self.function = check.function
        self.finding: LineFinding | None = None
        self.is_redefined = False  # by a later cell, so that its lines are no longer those tried
        self._visible = Judge(criteria.visible[check.exercise], self._call, DISGUISE_SEED)
        self._hidden = Judge(
            criteria.hidden.get(check.exercise, self._visible.reference), self._call
        )
        self._fails_visibly = self._hangs = False
        self._session: Session

    def first_failing_part(self, session: Session, check: Check) -> str | None:
        self._session = session
        judge, failing = self._hidden if check.hidden else self._visible, []
        for part in [check.part] if check.part else judge.reference.parts:
            try:
                passes = judge.passes(part)
            except ODD_DATA:
                passes = False
            except Stopped as stop:
                self._hangs |= stop.symptom == Symptom.TIMEOUT and not check.hidden
                raise
            if not passes:
                failing.append(part)
        self._fails_visibly |= bool(failing) and not check.hidden
        return next(iter(failing), None)

    def _call(self, cases: list[Case]) -> list[list[Outcome]]:
        calls = packed([case.calls for case in cases])
        reply = self._session.ask(CallFunction(do="call", function=self.function, cases=calls))
        if reply.get("undefined"):
            raise verdicts.Undefined
        if (outcomes := verdicts.outcomes_in(reply, cases)) is None:
            self._session.close()
            raise Stopped(Symptom.CRASH)
        return outcomes

    def find_line(self, session: Session) -> None:
        reference, outcomes = self._visible.reference, self._visible.outcomes
        with suppress(Stopped, *ODD_DATA):
            is_unexplained = self._fails_visibly and worth_locating(reference, outcomes)
            if (is_unexplained or self._hangs) and not self.is_redefined:
                request = FindLine(
                    do="locate",
                    function=self.function,
                    reference=packed(reference),
                    seconds=min(
                        SEARCH_SECONDS, session.limits.seconds * (1 if self._hangs else 10)
                    ),
                )
                self.finding = verdicts.finding_in(session.ask(request))

    def explain(self, check: Check, part: str) -> Failure:
        judge = self._hidden if check.hidden else self._visible
        reference = judge.reference
        try:
            return explain_failure(reference, part, judge.outcomes, check.hidden, self.finding)
        except ODD_DATA:
            heading = f'{reference.name}: the part "{reference.parts[part].title}" fails.'
            return Failure(heading, Symptom.WRONG_VALUE)

    def hidden_case(self, part: str) -> str:
        """For the instructor alone: the smallest hidden input that fails, and what came back."""
        try:
            return explain_failure(self._hidden.reference, part, self._hidden.outcomes).message
        except ODD_DATA:
            return ""

    @property
    def errors(self) -> set[tuple[str, str]]:
        """The class and the text of each exception that the visible cases raised."""
        cases = (case for part in self._visible.outcomes.values() for case in part)
        return {(call.error, call.error_text) for case in cases for call in case if call.error}

    def with_finding(self, stop: Failure) -> Failure:
        if not self.finding:
            return stop
        message = f"{stop.message}\n\n{self.finding.text}"
        return Failure(message, stop.symptom, {}, self.finding.line or None, self.finding.function)

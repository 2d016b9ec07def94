"""Score one notebook so that all that the student typed is either used or reported."""

from collections.abc import Iterable, Mapping
from copy import copy
from dataclasses import dataclass, field

from nbformat import NotebookNode

from autograder.checking.symptoms import Symptom
from autograder.core.notebook.cells import grade_id, is_answer, written_names
from autograder.core.scoring.cell_order import may_depend_on_order, with_checks_last
from autograder.core.scoring.criteria import Criteria
from autograder.core.scoring.master import Template
from autograder.core.scoring.notebook_run import Run
from autograder.core.scoring.results import NotebookResult, PartResult
from autograder.core.submissions.candidates import Candidate


@dataclass
class Remarks:
    repairs: list[str] = field(default_factory=list)  # these make the status `repaired`
    notes: list[str] = field(default_factory=list)
    attention: list[str] = field(default_factory=list)  # the instructor should look at these


class ScoredNotebook:
    def __init__(
        self,
        criteria: Criteria,
        template: Template,
        candidate: Candidate,
        files: Mapping[str, bytes],
        run_all: bool,
    ) -> None:
        self._template, self._rebuilt = template, candidate.rebuilt
        given = (c for c in template.notebook.cells if grade_id(c) and not is_answer(c))
        with_hidden_tests = {grade_id(cell): cell for cell in given}
        self.cells = [with_hidden_tests.get(grade_id(c), c) for c in self._rebuilt.notebook.cells]
        self.remarks = Remarks(list(self._rebuilt.repairs))
        self.misplaced: list[str] = []  # written answers that were not in their cells
        self.run = Run(criteria, template, files)
        answers = {label: candidate.attempts.get(label, "") for label in self._rebuilt.answers}
        self.result = NotebookResult(answers, self.run.score(self.cells, run_all))
        self._try_in_another_order()
        self._use_text_from_other_cells()
        self._report_unused_code()
        self._report_obstacles()
        for label, part in self.result.parts.items():
            if part.symptom == Symptom.NOT_DEFINED and not answers.get(
                template.tests[label].answer
            ):
                part.symptom, part.message = Symptom.NOT_ATTEMPTED, "Not attempted."

    def _failing(self) -> dict[str, list[str]]:
        """Each function that lost points, and the ids of all its tests."""
        tests: dict[str, list[str]] = {}
        for label, test in self._template.tests.items():
            if test.checks and not test.asserts:
                tests.setdefault(test.checks[0].function, []).append(label)
        parts = self.result.parts
        return {name: ids for name, ids in tests.items() if any(parts[i].symptom for i in ids)}

    def _cells_defining(self, function: str) -> list[NotebookNode]:
        code = (cell for cell in self.cells if cell.cell_type == "code")
        return [cell for cell in code if function in written_names(cell.source)]

    def _try_in_another_order(self) -> None:
        """Each function earns the better of its two tries, never some parts of each."""
        first, tests = self.run, self._template.tests
        suspects = {
            function: labels
            for function, labels in self._failing().items()
            if any(may_depend_on_order(self.cells, tests[i], first.too_early) for i in labels)
        }
        if not suspects:
            return
        narrowed = copy(self._template)
        narrowed.tests = {label: tests[label] for labels in suspects.values() for label in labels}
        second = Run(first.criteria, narrowed, first.files, first.failing)
        parts = second.score(with_checks_last(self.cells, narrowed, first.too_early))
        first.stops += second.stops
        gained = []
        for function, labels in suspects.items():
            gain = _points(parts, labels) - _points(self.result.parts, labels)
            # The second try begins with the stubs, so it finds one where a cell failed to run.
            if gain < 0 or parts[labels[0]].symptom == Symptom.NOT_ATTEMPTED:
                continue
            self.result.parts |= {label: parts[label] for label in labels}
            first.unjudged.pop(function, None)
            if function in second.unjudged:
                first.unjudged[function] = second.unjudged[function]
            if defining := self._cells_defining(function):
                self.result.answers[tests[labels[0]].answer] = defining[-1].source
            if gain > 0:
                gained.append(function)
        if gained:
            self.remarks.repairs.append(
                "The cells were not in a working order, so these answers were checked after all "
                f"the other code had run: {', '.join(gained)}."
            )

    def _use_text_from_other_cells(self) -> None:
        text = self.result.other_text = self._rebuilt.other_text
        for position, cell in enumerate(self.cells):
            label = grade_id(cell)
            is_written = label in self._template.guides and cell.cell_type != "code"
            if text and is_written and not self.result.answers[label]:
                self.result.answers[label] = text
                self.cells[position] = NotebookNode(cell, source=text)
                self.misplaced.append(label)
                self.remarks.repairs.append(
                    f"The answer cell of {label} is empty, so the marker sees the text that was "
                    "typed in other cells."
                )

    def _report_unused_code(self) -> None:
        for function in self._failing():
            if len(self._cells_defining(function)) > 1:
                self.remarks.notes.append(
                    f"{function} is defined in more than one cell. A lower cell replaces a higher "
                    "one, so delete the version that should not count."
                )
            elif function in self._rebuilt.defined_in_text:
                self.remarks.attention.append(
                    f"{function} is written in a text cell, where it does not run."
                )

    def _report_obstacles(self) -> None:
        for function, error in self.run.unjudged.items():
            self.remarks.attention.append(
                f"{function} could not be judged, and lost points: it needs a file, a library or "
                f"a network that the grader does not have ({error})."
            )
        if added := self._rebuilt.added:
            self.remarks.notes.append(
                f"The notebook was begun on an earlier version, without {', '.join(added)}."
            )
        if stops := list(dict.fromkeys(self.run.stops)):
            self.remarks.attention.append(f"Code was stopped in {', '.join(stops[:5])}.")


def _points(parts: Mapping[str, PartResult], labels: Iterable[str]) -> float:
    return sum(parts[label].score for label in labels)

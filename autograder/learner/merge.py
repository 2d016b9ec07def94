"""Move a learner's answers and own cells onto a corrected version of their notebook."""

import re
from collections import defaultdict
from copy import deepcopy
from dataclasses import dataclass, field
from uuid import uuid4

from nbformat import NotebookNode

from autograder.core.notebook.authorship import Authorship
from autograder.core.notebook.cells import (
    grade_id,
    is_answer,
    is_as_released,
    is_blank,
    marks,
    squeezed,
    unmark,
)
from autograder.core.notebook.machinery import is_machinery, without_machinery
from autograder.core.notebook.pairing import Pairing
from autograder.core.notebook.stamps import digest

BUILT_ID = re.compile(r"cell-\d{3}")  # the build numbers its cells; an editor draws random ids
BEFORE, AFTER = 0, 1


@dataclass
class Merged:
    cells: list[NotebookNode] = field(default_factory=list)
    new_answers: list[str] = field(default_factory=list)  # grade ids that the old file lacked
    new_beginnings: dict[str, str] = field(default_factory=dict)  # stubs that changed under answers
    has_work: bool = False  # whether the learner had typed anything


def merge(old: list[NotebookNode], new: list[NotebookNode], began_as: dict[str, str]) -> Merged:
    """`began_as` has the digest that each unmarked cell had when it was released, if known."""
    return _Merger(without_machinery(old), new, began_as).merged()


class _Merger:
    def __init__(
        self, old: list[NotebookNode], new: list[NotebookNode], began_as: dict[str, str]
    ) -> None:
        self.old, self.new, self.began_as = old, new, began_as
        self.authorship = Authorship(new, began_as.values())
        self.pairing = Pairing(old, new, self.authorship)
        self.result = Merged(has_work=not all(map(self._is_untouched, old)))
        self.cells = deepcopy(new)
        self.home = dict(self.pairing.origin)  # old position -> the new position that it stands for
        self.own: dict[int, NotebookNode] = {}  # what stays of an old cell, as a cell of its own

    def merged(self) -> Merged:
        answers = {self._move_answer(t) for t, cell in enumerate(self.new) if is_answer(cell)}
        for s in range(len(self.old)):
            if s not in answers:
                self._sort(s)
        beside = defaultdict(list)
        for s, cell in self.own.items():
            beside[self._place(s)].append(cell)
        for t, cell in enumerate(self.cells):
            self.result.cells += [*beside[t, BEFORE], cell, *beside[t, AFTER]]
        taken = {cell.get("id") for cell in self.cells}
        for cell in self.own.values():
            if not cell.id or cell.id in taken or BUILT_ID.fullmatch(cell.id):
                cell.id = uuid4().hex
            taken.add(cell.id)
        return self.result

    def _move_answer(self, t: int) -> int | None:
        """Put the learner's answer in the new answer cell, and return where it was."""
        model, copies = self.new[t], self.pairing.copies[t]
        if not copies:
            self.result.new_answers.append(grade_id(model))
        labelled = [s for s in copies if grade_id(model) in (grade_id(self.old[s]), self.old[s].id)]
        candidates = labelled or [s for s in copies if not self._is_given(self.old[s])]
        written = [s for s in candidates if not self._is_untouched(self.old[s])]
        for s in copies:  # the other pieces keep their order around it
            if s not in (written or candidates)[-1:]:
                del self.home[s]
        if not written:
            return None
        answer, cell = self.old[written[-1]], self.cells[t]
        cell.source = answer.source
        if cell.cell_type == answer.cell_type:
            cell.update({k: answer[k] for k in ("outputs", "attachments") if k in answer})
        if marks(answer).get("checksum") not in (None, marks(model).get("checksum")):
            self.result.new_beginnings[grade_id(model)] = model.source
        return written[-1]

    def _sort(self, s: int) -> None:
        """Let the new version replace the cell, or keep what the learner wrote in it."""
        cell = self.old[s]
        model = self.new[self.home[s]] if s in self.home else None
        is_first_copy = model is not None and self.pairing.copies[self.home[s]][0] == s
        if self._is_untouched(cell) or (model and squeezed(cell.source) == squeezed(model.source)):
            return
        if grade_id(cell) or not (is_first_copy or self._is_given(cell)):
            self._keep(s, cell.source)
        elif cell.id in self.began_as:
            self._keep_edit(s)
        elif model and not grade_id(model) and cell.source.startswith(f"{model.source}\n"):
            self._keep(s, cell.source.removeprefix(model.source).strip("\n"))
        else:
            self._keep(s, cell.source)

    def _keep_edit(self, s: int) -> None:
        """In the cell's own place, unless the instructor has changed that cell too."""
        cell = self.old[s]
        for t, model in enumerate(self.cells):
            if digest([model]) == self.began_as[cell.id]:
                self.cells[t], self.home[s] = deepcopy(cell), t
                self.cells[t].id = model.id
                return
        self._keep(s, cell.source)

    def _keep(self, s: int, source: str) -> None:
        cell = self.own[s] = deepcopy(self.old[s])
        cell.source = source
        unmark(cell)

    def _is_given(self, cell: NotebookNode) -> bool:
        ids = (model.get("id") for model in self.new if not grade_id(model))
        return bool(BUILT_ID.fullmatch(cell.id)) or cell.id in ids

    def _is_untouched(self, cell: NotebookNode) -> bool:
        if "checksum" in marks(cell):
            return is_as_released(cell)
        is_stub = any(
            is_answer(m) and squeezed(m.source) == squeezed(cell.source) for m in self.new
        )
        is_empty = not cell.source.strip() or (bool(grade_id(cell)) and is_blank(cell.source))
        return is_stub or is_empty or self.authorship.is_untouched(cell)

    def _place(self, s: int) -> tuple[int, int]:
        """After the cell that it followed; or, if that one is gone, before the one that it led."""
        if s in self.home:  # a read-only cell that was edited must not override its new version
            return self.home[s], BEFORE if grade_id(self.new[self.home[s]]) else AFTER
        previous = next(
            (p for p in range(s - 1, -1, -1) if p in self.home or p not in self.own), -1
        )
        if previous < 0:
            return int(is_machinery(self.new[0])), BEFORE
        if previous in self.home:
            return self.home[previous], AFTER
        if later := [p for p in self.home if p > s]:
            return self.home[min(later)], BEFORE
        return len(self.new) - 1, AFTER

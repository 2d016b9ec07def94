"""Work out which of a student's cells stands for which cell of the assignment."""

from nbformat import NotebookNode

from autograder.core.notebook.authorship import Authorship
from autograder.core.notebook.cells import (
    defined_names,
    grade_id,
    is_answer,
    is_blank,
    is_test,
    names_asked_for,
    squeezed,
)

OPENING = 60  # characters; prose that begins alike for this long is the same cell, edited


class Pairing:
    """`copies[t]` lists the positions of the student's cells that stand for template cell `t`."""

    def __init__(
        self, cells: list[NotebookNode], template: list[NotebookNode], authorship: Authorship
    ) -> None:
        self.cells, self.template, self.authorship = cells, template, authorship
        self.copies: list[list[int]] = [[] for _ in template]
        self.origin: dict[int, int] = {}  # the other way round
        self._by_label()
        self._by_text()
        answers = [t for t, cell in enumerate(template) if is_answer(cell)]
        for t in answers:
            self._by_definition(t)
        for t in answers:
            self._by_place(t)

    def defining(self, t: int) -> list[int]:
        """The student's cells that define what answer cell `t` asks for."""
        wanted = names_asked_for(self.template[t]) if self.template[t].cell_type == "code" else ()
        return [
            s
            for s, cell in enumerate(self.cells)
            if cell.cell_type == "code" and defined_names(cell.source).intersection(wanted)
        ]

    def _pair(self, s: int, t: int) -> None:
        if s in self.origin:
            self.copies[self.origin[s]].remove(s)
        self.origin[s] = t
        self.copies[t] = sorted([*self.copies[t], s])

    def _by_label(self) -> None:
        labelled = {grade_id(cell): t for t, cell in enumerate(self.template) if grade_id(cell)}
        for s, cell in enumerate(self.cells):
            if (label := grade_id(cell) or cell.get("id")) in labelled:
                self._pair(s, labelled[label])

    def _by_text(self) -> None:
        def key(cell: NotebookNode) -> str:
            return squeezed(cell.source)[: None if cell.cell_type == "code" else OPENING]

        given: dict[str, list[int]] = {}
        for t, cell in enumerate(self.template):
            if not is_answer(cell) and (text := key(cell)):
                given.setdefault(text, []).append(t)
        for s, cell in enumerate(self.cells):
            if s not in self.origin and (alike := given.get(key(cell))):
                self._pair(s, next((t for t in alike if not self.copies[t]), alike[-1]))

    def _by_definition(self, t: int) -> None:
        if self.copies[t]:
            return
        free = [s for s in self.defining(t) if self._is_spare(s)]
        attempts = [s for s in free if not is_blank(self.cells[s].source)] or free
        # What the tests would have seen, if they are still there; otherwise the last word.
        tests = [s for s, u in self.origin.items() if u > t and is_test(self.template[u])]
        tested = [s for s in attempts if s < min(tests, default=0)] or attempts
        if tested:
            self._pair(tested[-1], t)

    def _is_spare(self, s: int) -> bool:
        """Unmatched, or a second copy of a marked cell, which the student may have written over."""
        if s not in self.origin:
            return True
        t = self.origin[s]
        is_own_answer = is_answer(self.template[t]) and s in self.defining(t)
        return bool(grade_id(self.template[t])) and len(self.copies[t]) > 1 and not is_own_answer

    def _by_place(self, t: int) -> None:
        """An answer is what stands under its question, up to the assignment's next cell."""
        is_code = self.template[t].cell_type == "code"
        if self.copies[t]:
            if is_code or not all(is_blank(self.cells[s].source) for s in self.copies[t]):
                return
        elif is_code and self.defining(t):
            return
        starts = (self.copies[t - 1][-1:] if t else []) + self.copies[t][-1:]
        for s in range(min(starts, default=len(self.cells)) + 1, len(self.cells)):
            if self.origin.get(s, t) != t:
                break
            cell = self.cells[s]
            if s in self.origin or not cell.source.strip():
                continue
            if self._is_ours(cell):  # reworded since its release, or it would have been paired
                break
            if (cell.cell_type == "code") == is_code:
                self._pair(s, t)

    def _is_ours(self, cell: NotebookNode) -> bool:
        """A stub does not count: it is the answer cell itself, without its label."""
        if is_blank(cell.source):
            return False
        if cell.cell_type == "code":
            return self.authorship.is_untouched(cell)
        return self.authorship.text_in(cell) != cell.source.strip()

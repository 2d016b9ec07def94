"""Put a student's code and written answers into a sound copy of the assignment."""

import re
from copy import deepcopy
from dataclasses import dataclass, field

from nbformat import NotebookNode

from autograder.core.notebook.authorship import Authorship
from autograder.core.notebook.cells import (
    DEFINITION,
    cell_id,
    defined_names,
    grade_id,
    is_answer,
    is_as_released,
    is_blank,
    is_experiment,
    is_test,
    mark_as_experiment,
    marks,
    names_asked_for,
    squeezed,
    written_names,
)
from autograder.core.notebook.check_calls import split_checks
from autograder.core.notebook.machinery import without_machinery
from autograder.core.notebook.pairing import Pairing
from autograder.core.notebook.parser import new_cell, notebook_of
from autograder.core.notebook.stamps import built_digests, stamped_cells

REPAIRS = {
    "unlabelled": "Cells had lost their grading metadata, and were found by their text or position",
    "old": "Cells had grading metadata of another nbgrader version, which was replaced",
    "foreign": "Cells from another assignment were kept as ordinary cells",
    "copied": "Cells were pasted or split, and their pieces were kept in order",
    "retyped": "Cells had been changed to another type, which was undone",
    "beside": "An answer written beside its cell was moved into it",
    "edited": "Read-only cells had been edited, and were restored",
    "lost": "Read-only cells had been deleted, and were restored",
    "no_answer": "Answer cells had been deleted",
    "moved": "Cells were out of order, and were moved to where they work",
}
IMPORT = re.compile(r"(?m)^(?:import|from) .*")


@dataclass
class Rebuilt:
    notebook: NotebookNode  # each marked cell of the template once, among the student's own
    repairs: list[str]
    answers: dict[str, str] = field(default_factory=dict)  # by grade id; "" if there is none
    recognised: int = 0  # how many answer and test cells of the template the file had
    added: list[str] = field(default_factory=list)  # answer cells that its release did not have
    other_text: str = ""  # the sentences that the student typed outside the written answers
    defined_in_text: set[str] = field(default_factory=set)  # functions typed in text cells


def rebuild(handed_in: NotebookNode, template: NotebookNode) -> Rebuilt:
    """`template` is the release. The text of its answer cells is never copied."""
    return _Rebuilder(handed_in, template).rebuilt()


class _Rebuilder:
    def __init__(self, handed_in: NotebookNode, template: NotebookNode) -> None:
        cells = without_machinery(handed_in.cells)
        self.cells, self.template = cells, template
        self.sources = {grade_id(model): model.source for model in template.cells}
        self.authorship = Authorship(template.cells, stamped_cells(handed_in).values())
        # Begun before a correction: what differs from the template is then not the student's doing.
        built = built_digests(handed_in)
        self.is_earlier = bool(built) and built_digests(template)[-1:] != built[-1:]
        self.is_earlier |= any(map(self._was_corrected, cells))
        self.pairing = Pairing(cells, template.cells, self.authorship)
        self.repairs: dict[str, list[str]] = {kind: [] for kind in REPAIRS}
        self.answers: dict[str, str] = {}
        self.added: list[str] = []
        self.own = set(range(len(cells)))  # the student's cells that stay as ordinary ones
        # template position -> its cell, and its place among the student's positions
        self.marked: dict[int, NotebookNode] = {}
        self.places: dict[int, float] = {}

    def _was_corrected(self, cell: NotebookNode) -> bool:
        """For a file that has lost its stamp: an untouched check or set-up cell that differs."""
        now = self.sources
        if not grade_id(cell) or is_answer(cell) or now.get(grade_id(cell)) == cell.source:
            return False
        names = [grade_id(cell), *(check.exercise for check in split_checks(cell.source)[0])]
        return is_as_released(cell) and not now.keys().isdisjoint(names)

    def rebuilt(self) -> Rebuilt:
        for t, model in enumerate(self.template.cells):
            if grade_id(model):
                self._note_damage(t, model)
                self.marked[t] = (self._answer if is_answer(model) else self._given)(t, model)
        self._settle_places()
        known = {grade_id(cell) for cell in self.marked.values()}
        self.repairs["foreign"] = sorted({grade_id(cell) for cell in self.cells} - known - {""})
        if self.is_earlier:
            self.own -= {s for s in self.own if is_test(c := self.cells[s]) and is_as_released(c)}
            self.added = self.repairs["no_answer"]
            for kind in ("foreign", "lost", "no_answer", "moved"):
                self.repairs[kind] = []

        placed = [((s, -1), self._ordinary(s)) for s in self.own]
        ordered = [*placed, *(((self.places[t], t), cell) for t, cell in self.marked.items())]
        cells = [cell for _, cell in sorted(ordered, key=lambda pair: pair[0])]
        for number, cell in enumerate(cells):
            cell.id = cell_id(cell, number)
        recognised = sum(
            bool(self.pairing.copies[t] or (is_answer(cell) and self.answers[grade_id(cell)]))
            for t, cell in self.marked.items()
            if is_answer(cell) or is_test(cell)
        )
        repairs = [f"{REPAIRS[kind]}: {_listed(ids)}." for kind, ids in self.repairs.items() if ids]
        notebook = notebook_of(cells, self.template.metadata)
        return Rebuilt(notebook, repairs, self.answers, recognised, self.added, *self._typed_text())

    def _typed_text(self) -> tuple[str, set[str]]:
        """What is in no written answer, and the functions that text cells define."""
        written = (t for t, c in self.marked.items() if is_answer(c) and c.cell_type != "code")
        used = {s for t in written for s in self.pairing.copies[t]}
        texts = {s: text for s, c in enumerate(self.cells) if (text := self.authorship.text_in(c))}
        prose = (self.cells[s].source for s in texts if self.cells[s].cell_type != "code")
        functions = set(DEFINITION.findall("\n".join(prose)))
        return "\n\n".join(text for s, text in texts.items() if s not in used), functions

    def _note_damage(self, t: int, model: NotebookNode) -> None:
        copies = [self.cells[s] for s in self.pairing.copies[t]]
        labelled = [cell for cell in copies if grade_id(cell) == grade_id(model)]
        found = {
            "unlabelled": copies and not labelled,
            "old": any(marks(cell).get("schema_version") != 3 for cell in labelled),
            "copied": len(labelled) > 1,
            "beside": is_answer(model) and labelled and len(copies) > len(labelled),
            "retyped": len(copies) == 1 and copies[0].cell_type != model.cell_type,
            "no_answer" if is_answer(model) else "lost": not copies,
        }
        for kind in filter(found.get, found):
            self.repairs[kind].append(grade_id(model))

    def _answer(self, t: int, model: NotebookNode) -> NotebookNode:
        copies = self.pairing.copies[t]
        if model.cell_type == "code" and len(copies) > 1:
            copies = [s for s in copies if self.cells[s].cell_type == "code"] or copies
        attempts = [s for s in copies if not is_blank(self.cells[s].source)] or copies[:1]
        self.own -= set(copies)
        pieces = [self.cells[s] for s in attempts or self.pairing.defining(t)]
        self.answers[grade_id(model)] = "\n\n".join(piece.source for piece in pieces)
        if model.cell_type == "code" and (elsewhere := self._written_elsewhere(t)):
            self.answers[grade_id(model)] = "\n\n".join(elsewhere)
        cell = new_cell(model.cell_type, "", metadata=deepcopy(model.metadata))
        if not attempts:
            if defining := self.pairing.defining(t):
                self.places[t] = defining[-1] + 0.5
            return cell
        self.places[t] = attempts[-1]
        if model.cell_type != "code":
            cell.source = self.answers[grade_id(model)]
            if attached := {k: v for p in pieces for k, v in p.get("attachments", {}).items()}:
                cell["attachments"] = attached
            return cell
        cell.source, cell.outputs = pieces[-1].source, deepcopy(pieces[-1].get("outputs", []))
        # A cell that was split inside a function: its indented piece cannot run alone.
        while len(attempts) > 1 and re.match(r"\s*\n[ \t]+\S|[ \t]+\S", cell.source):
            attempts = attempts[:-1]
            cell.source = f"{self.cells[attempts[-1]].source}\n{cell.source}"
        self.own.update(attempts[:-1])
        return cell

    def _written_elsewhere(self, t: int) -> list[str]:
        """If answer cell `t` is still a stub, the other cells that hold the answer."""
        asked = names_asked_for(self.template.cells[t])
        holding = [
            s for s in self.pairing.defining(t) if asked & written_names(self.cells[s].source)
        ]
        if set(holding) & set(self.pairing.copies[t]):
            return []
        return [self.cells[s].source for s in holding]

    def _given(self, t: int, model: NotebookNode) -> NotebookNode:
        copies, text = self.pairing.copies[t], squeezed(model.source)
        for s in copies:
            cell = self.cells[s]
            is_intact = squeezed(cell.source) == text or is_as_released(cell)
            if not is_intact and len(copies) == 1:
                self.repairs["edited"].append(grade_id(model))
            # Code that the student added stays, and the restored cell runs after it.
            is_theirs = len(copies) > 1 and squeezed(cell.source) not in text
            # So does an earlier set-up cell, if answers may lean on something that it defined.
            if not (_adds_names(cell, model) or (is_theirs and not is_intact)):
                self.own.remove(s)
        if copies:
            intact = [s for s in copies if s not in self.own] or copies
            self.places[t] = intact[-1 if is_test(model) else 0]
        return NotebookNode(model)

    def _settle_places(self) -> None:
        """Give lost cells a place, the set-up one before the answers and tests one after theirs."""
        found = {t: copies[0] for t, copies in enumerate(self.pairing.copies) if copies}
        answers = [t for t, cell in self.marked.items() if is_answer(cell)]
        code_answers = [t for t in answers if self.marked[t].cell_type == "code"]
        for t, cell in self.marked.items():
            was_lost = t not in self.places
            if was_lost:
                later = [s for u, s in found.items() if u > t]
                self.places[t] = later[0] - 0.5 if later else len(self.cells)
            if is_answer(cell) or cell.cell_type != "code":
                continue
            place = self.places[t]
            if earlier := [u for u in code_answers if u < t]:
                if is_test(cell):
                    place = max(place, self.places[earlier[-1]])
            elif not is_test(cell):
                first = min((found[u] for u in code_answers if u in found), default=place + 1)
                if was_lost or first < place:
                    before = [self.places[u] for u in self.marked if u < t]
                    place = max([*before, -1])
            if place != self.places[t] and not was_lost:
                self.repairs["moved"].append(grade_id(cell))
            self.places[t] = place

    def _ordinary(self, s: int) -> NotebookNode:
        cell = NotebookNode(self.cells[s])
        cell.metadata = NotebookNode()
        # Our own code, as this release or an earlier one had it, and not in a marked cell.
        is_ours = self.authorship.is_untouched(self.cells[s]) and not grade_id(self.cells[s])
        model = self.template.cells[self.pairing.origin[s]] if s in self.pairing.origin else None
        is_code = cell.cell_type == "code" and bool(cell.source.strip())
        if is_code and is_ours and (model is None or is_experiment(model)):
            mark_as_experiment(cell)
        return cell


def _adds_names(cell: NotebookNode, model: NotebookNode) -> bool:
    def names(source: str) -> set[str]:
        return defined_names(source) | set(IMPORT.findall(source))

    return cell.cell_type == "code" and bool(names(cell.source) - names(model.source))


def _listed(ids: list[str]) -> str:
    shown = ", ".join(name[:64] for name in ids[:4])
    return shown + (f" and {len(ids) - 4} more" if len(ids) > 4 else "")

"""A lesson's practice questions: stress-test its families, and store some public draws of each."""

import json
import re
from dataclasses import dataclass
from itertools import islice
from pathlib import Path

from autograder.authoring.question import Family
from autograder.core.catalogue.draws import VISIBLE_SEED
from autograder.core.catalogue.families import family_files, load_families
from autograder.core.catalogue.fingerprints import fingerprint, with_imports
from autograder.core.catalogue.practice import (
    PracticeDraw,
    PracticeFamily,
    PracticeOption,
    practice_file,
)
from autograder.core.catalogue.question_draws import Draw, different_draws
from autograder.core.folder import Course, CourseError, write_atomically
from autograder.core.safe_html import render, render_line
from autograder.publishing.builder.family_proof import family_problems
from autograder.publishing.builder.references import built_json

STORED_DRAWS = 12


@dataclass
class PracticeTarget:
    course: Course
    lesson: str

    @property
    def outputs(self) -> list[Path]:
        return [practice_file(self.course, self.lesson)]

    def is_current(self) -> bool:
        wanted = {
            path.stem: fingerprint(with_imports(self.course.root, path))
            for path in family_files(self.course, self.lesson)
        }
        return self._tested() == wanted and self._stored_sections() <= set(self.headings())

    def build(self) -> None:
        stored = {"families": [_stored_family(family) for family in self.tested_families()]}
        text = json.dumps(stored, ensure_ascii=False, indent=0)
        write_atomically(self.outputs[0], f"{text}\n".encode())

    def tested_families(self) -> list[Family]:
        """Only a family that has changed since the last build is tested again."""
        families, tested = load_families(self.course, self.lesson), self._tested()
        if not self._stored_sections() <= set(self.headings()):
            tested = {}
        for family in (f for f in families if tested.get(f.name) != f.fingerprint):
            if found := list(family_problems(family, self.headings())):
                raise CourseError(
                    "\n".join([f"The question family {family.name} fails its stress test.", *found])
                )
        return families

    def _stored(self) -> list[PracticeFamily]:
        return list(built_json(self.outputs[0]).get("families", []))

    def _tested(self) -> dict[str, str]:
        return {family["name"]: family["fingerprint"] for family in self._stored()}

    def _stored_sections(self) -> set[str]:
        draws = (draw for family in self._stored() for draw in family["draws"])
        return {option["section"] for draw in draws for option in draw["options"]}

    def headings(self) -> list[str]:
        return re.findall(r"(?m)^#+ (.+)$", self.course.lesson_text(self.lesson).read_text("utf-8"))


def practice_for(course: Course, lessons: list[str]) -> list[PracticeTarget]:
    """For the lessons that have families, or had them when they were last built."""
    by_number = {lesson.partition("_")[0]: lesson for lesson in lessons}
    for folder in {path.parent for path in family_files(course)}:
        meant = by_number.get(folder.name.partition("_")[0])
        if meant and not course.lesson_text(folder.name).exists():
            raise CourseError(f"{folder} is not named after a lesson. Rename it to {meant}.")
    return [
        PracticeTarget(course, name)
        for name in lessons
        if family_files(course, name) or practice_file(course, name).exists()
    ]


def _stored_family(family: Family) -> PracticeFamily:
    draws = islice(different_draws(family, VISIBLE_SEED, "practice"), STORED_DRAWS)
    return PracticeFamily(
        name=family.name,
        title=family.title,
        form=family.form,
        section=family.section,
        fingerprint=family.fingerprint,
        draws=[_stored_draw(draw) for draw in draws],
    )


def _stored_draw(draw: Draw) -> PracticeDraw:
    options = [
        PracticeOption(
            answer=render_line(str(option.answer)),
            reason=render_line(option.reason),
            right=option.right,
            section=option.section,
        )
        for option in draw.options
    ]
    figures = [plot.svg() for plot in draw.plots]
    return PracticeDraw(
        text=render(draw.text), figures=figures, options=options, tolerance=draw.tolerance
    )

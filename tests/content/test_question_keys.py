"""Each family's key against a second computation, which sees only what a student sees."""

import re
import runpy
from dataclasses import dataclass
from io import StringIO
from itertools import islice
from pathlib import Path

import pandas as pd
import pytest
from support import REPOSITORY

from autograder.authoring import Form
from autograder.core.catalogue.families import family_files, load_families, load_family
from autograder.core.catalogue.question_draws import draws

DRAWS = 25
NUMBER = r"(?<![\w.])-?\d+(?:\.\d+)?(?:e-?\d+)?"
# A function for each family, with its name. It returns a number, or how the right option begins.
SOLVERS = {
    name: solver
    for path in sorted(Path(__file__).with_name("question_keys").glob("*.py"))
    for name, solver in runpy.run_path(str(path)).items()
}


@dataclass
class Printed:
    text: str
    options: list
    plots: list

    @property
    def numbers(self):
        return [float(number) for number in re.findall(NUMBER, self.text)]

    def after(self, words):
        """The first number after these words."""
        return self.list_after(words)[0]

    def list_after(self, words):
        """The first numbers after these words that are separated by commas."""
        rest = " ".join(self.text.split()).split(words, 1)[1]
        found = re.search(rf"{NUMBER}(?:, {NUMBER})*", rest)[0]
        return [float(number) for number in found.split(", ")]

    def find(self, pattern):
        return re.search(pattern, " ".join(self.text.split()))[1]

    @property
    def table(self):
        rows = [line[2:-2] for line in self.text.splitlines() if line.startswith("|")]
        return pd.read_csv(StringIO("\n".join(rows).replace(" | ", "|")), sep="|", skiprows=[1])

    @property
    def code(self):
        return re.findall(r"(?m)^[ \d]\d  (.*)$", self.text)

    def line_with(self, pattern):
        """The option for the one line of the listing that matches, or for none."""
        compile("\n".join(self.code), "listing", "exec")
        (line,) = [n for n, code in enumerate(self.code, 1) if re.search(pattern, code)] or [None]
        return f"Line {line}" if line else "None"


def chosen(answer, options):
    if not isinstance(answer, str):
        answer = f"{answer:g}"
    (option,) = [answer] if answer in options else [o for o in options if o.startswith(answer)]
    return option


@pytest.mark.parametrize("path", family_files(REPOSITORY), ids=lambda path: path.stem)
def test_the_key_follows_from_the_question_as_printed(path):
    family = load_family(REPOSITORY, path)
    if family.name not in SOLVERS:
        pytest.fail(f"Add a function {family.name} to a file in tests/content/question_keys/.")
    for draw in islice(draws(family, 1, "second computation"), DRAWS):
        options = [option.answer for option in draw.options] if draw.tolerance is None else []
        answer = SOLVERS[family.name](Printed(draw.text, options, draw.plots))
        if draw.tolerance is None:
            assert chosen(answer, options) == draw.right.answer, draw.text
        else:
            half_a_digit = 0.5001 * 10.0 ** -len(draw.key.partition(".")[2])
            assert answer == pytest.approx(float(draw.key), abs=half_a_digit), draw.text


def test_every_lesson_after_the_first_has_three_families():
    lessons = [name for name in REPOSITORY.lesson_names() if "01" <= name < "18"]
    assert [name for name in lessons if len(family_files(REPOSITORY, name)) < 3] == []


def test_every_form_is_used():
    assert {family.form for family in load_families(REPOSITORY)} == set(Form)

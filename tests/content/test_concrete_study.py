"""The model answer of the closing study quotes only what its own code prints."""

import inspect
import re

import nbformat
from nbformat.v4 import new_code_cell, new_markdown_cell, new_notebook, new_output
from support import REPOSITORY
from support.quoted_figures import unsupported_figures

from autograder.core.catalogue.exercises import load


def test_the_model_answer_runs_after_the_set_up_cell_and_supports_its_figures(capsys):
    answer = inspect.cleandoc(load(REPOSITORY, "concrete_study").model_answer)
    prose, code = re.fullmatch(r"(?s)(.*)```python\n(.*)```", answer).groups()
    cells = nbformat.read(REPOSITORY.release("14_noisy_scores"), as_version=4).cells
    set_up = next(cell.source for cell in cells if cell.cell_type == "code")
    names = {}
    exec(f"{set_up}\n{code}", names)

    printed = new_code_cell(code, outputs=[new_output("stream", text=capsys.readouterr().out)])
    assert unsupported_figures(new_notebook(cells=[new_markdown_cell(prose), printed])) == []
    assert names["grouped"].mean().idxmin() == "splines"
    assert names["shuffled"].mean().idxmin() == "forest"

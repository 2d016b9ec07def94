"""The nbgrader cells of one exercise or written question."""

import inspect
import textwrap

from nbformat import NotebookNode
from nbformat.v4 import new_code_cell, new_markdown_cell

from autograder.authoring.exercise import Exercise, Written
from autograder.core.catalogue.source_text import plain_source
from autograder.core.notebook.cells import marked
from autograder.core.notebook.check_calls import check_source

RUBRIC_HEADING = "**Rubric**"


def _heading(exercise: Exercise | Written) -> str:
    unit = "point" if exercise.points == 1 else "points"
    return f"### {exercise.title} ({exercise.points:g} {unit})"


def exercise_cells(exercise: Exercise) -> list[NotebookNode]:
    name = exercise.name
    statement = [_heading(exercise), inspect.cleandoc(exercise.statement)]
    if exercise.shown_bug:
        code = "\n".join(plain_source(exercise.shown_bug, name))
        statement.append(f"```python\n{code}\n```")
    statement.append(f'Stuck? Run `helpers.hint("{name}")` in a new cell.')

    head, body = plain_source(exercise.solution, name)
    reasoning = textwrap.wrap(" ".join(exercise.reasoning.split()), 80)
    comments = [f"    # {line}" for line in reasoning]
    answer = "\n".join([head, "    ### BEGIN SOLUTION", *comments, body, "    ### END SOLUTION"])

    cells = [
        new_markdown_cell("\n\n".join(statement)),
        marked(new_code_cell(answer), name, solution=True),
    ]
    for part, spec in exercise.parts.items():
        # With this tag, "Run All" goes on past a check that fails.
        cell = new_code_cell(check_source(name, part), metadata={"tags": ["raises-exception"]})
        cells.append(marked(cell, f"{name}-{part}", grade=True, locked=True, points=spec.points))
    return cells


def written_cells(question: Written) -> list[NotebookNode]:
    rubric = "\n".join(
        f"- {points:g}: {' '.join(text.split())}" for points, text in question.rubric
    )
    answer = (
        f"### BEGIN SOLUTION\n**Model answer**\n\n{inspect.cleandoc(question.model_answer)}\n\n"
        f"{RUBRIC_HEADING}\n\n{rubric}\n### END SOLUTION"
    )
    prompt = "Double-click the next cell to write your answer. A person marks it."
    compare = f'On your own? Compare yours with `helpers.solution("{question.name}")` afterwards.'
    statement = [_heading(question), inspect.cleandoc(question.question), f"{prompt} {compare}"]
    marks = {"grade": True, "solution": True, "points": question.points}
    return [
        new_markdown_cell("\n\n".join(statement)),
        marked(new_markdown_cell(answer), question.name, **marks),
    ]

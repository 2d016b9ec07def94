"""Time each check with a right answer, and prove it on more seeds than the tests do.

course benchmark checks [--seeds N] [PREFIX ...]
"""

import contextlib
import io
import time
from typing import Annotated

import typer

import helpers
from autograder.authoring import Exercise
from autograder.core.catalogue.draws import draw
from autograder.core.catalogue.exercises import load
from autograder.core.folder import Course
from autograder.publishing.builder.exercise_proof import problems

FIRST_SEED = 1000  # the tests use lower ones


def main(prefixes: Annotated[list[str] | None, typer.Argument()] = None, seeds: int = 10) -> None:
    course, found = Course.here(), 0
    for path in sorted(course.exercises.glob("*/*.py")):
        if not any(n.startswith(tuple(prefixes or [""])) for n in (path.stem, path.parent.name)):
            continue
        exercise = load(course, path.stem)
        if not isinstance(exercise, Exercise):
            continue
        start = time.perf_counter()
        with contextlib.redirect_stdout(io.StringIO()):
            helpers.check(exercise.name, exercise.solution)
        print(f"{exercise.name:32} {time.perf_counter() - start:6.3f} s", flush=True)
        for seed in range(FIRST_SEED, FIRST_SEED + seeds):
            for problem in problems(exercise, draw(exercise, seed)):
                found += 1
                print(f"    seed {seed}: {problem}")
    print(f"{found} misjudged answers on {seeds} seeds.")
    raise typer.Exit(bool(found))


if __name__ == "__main__":
    typer.run(main)

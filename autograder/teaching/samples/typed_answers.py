"""An exercise's right answers and known mistakes, as a student would have typed them."""

import ast
import builtins
import inspect
import re
import symtable
import textwrap
from collections.abc import Iterable, Iterator

from autograder.authoring.exercise import Answer, Exercise
from autograder.core.catalogue.source_text import plain_source

LOOPS = (ast.For, ast.While, ast.ListComp, ast.GeneratorExp)


def right_answers(exercise: Exercise) -> list[str]:
    """Not those that loop row by row: the experiments would take minutes with them."""
    typed = _typed(exercise, [exercise.solution, *exercise.right_answers])
    return [source for source in typed if not _has_nested_loops(source)]


def _has_nested_loops(source: str) -> bool:
    def loops_in(tree: ast.AST) -> list[ast.AST]:
        return [node for node in ast.walk(tree) if isinstance(node, LOOPS)]

    return any(len(loops_in(loop)) > 1 for loop in loops_in(ast.parse(source)))


def mistaken_answers(exercise: Exercise) -> list[str]:
    return list(_typed(exercise, [mistake.answer for mistake in exercise.mistakes]))


def _typed(exercise: Exercise, answers: Iterable[Answer]) -> Iterator[str]:
    """Leaves out those that lean on more of the exercise's file than its plain functions."""
    for answer in filter(_is_plain, answers):
        source = _self_contained(answer, exercise.name)
        needs = _needs(source)
        # No student gets it wrong by writing the solution and then spoiling its result.
        wraps_solution = exercise.name in needs or f"    def {exercise.name}(" in source
        if needs <= {"np", "pd", *dir(builtins)} and not wraps_solution:
            yield ("import pandas as pd\n\n\n" if "pd" in needs else "") + source


def _is_plain(function: object) -> bool:
    return (
        inspect.isfunction(function)
        and function.__name__ != "<lambda>"
        and not function.__closure__
    )


def _self_contained(function: Answer, name: str, callers: tuple[Answer, ...] = ()) -> str:
    """The function's source, with the course's functions that it calls defined inside it."""
    head, body = plain_source(function, name)
    body = re.sub(r"(?m)^ +from autograder\b.*\n+", "", body)
    inner = []
    for needed in sorted(_needs(f"{head}\n{body}")):
        called = function.__globals__.get(needed)
        if called is not None and _is_plain(called) and called not in callers and needed != name:
            source = _self_contained(called, needed, (*callers, function))
            inner.append(textwrap.indent(source, "    ") + "\n")
    imports = "".join(re.findall(r"(?m)^    (?:import|from) .*\n+", body))
    return f"{head}\n{imports}" + "\n".join([*inner, body.replace(imports, "", 1)])


def _needs(source: str) -> set[str]:
    return set(_globals_read(symtable.symtable(source, "answer", "exec")))


def _globals_read(scope: symtable.SymbolTable) -> Iterator[str]:
    yield from (s.get_name() for s in scope.get_symbols() if s.is_global() and s.is_referenced())
    for inner in scope.get_children():
        yield from _globals_read(inner)

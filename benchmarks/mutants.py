"""Mutate each solution mechanically, and count the mutants that the checks catch.

course benchmark mutants [PREFIX ...]     such as 03, or an exercise's name
"""

import ast
import inspect
import signal
import sys
import textwrap
from collections.abc import Iterator
from copy import deepcopy
from typing import Any

from autograder.authoring import Exercise
from autograder.checking.calls import call_cases
from autograder.checking.faults import find_fault
from autograder.checking.reference import Reference
from autograder.core.catalogue.draws import VISIBLE_SEED, draw
from autograder.core.catalogue.exercises import load
from autograder.core.folder import Course

TARGET = 0.95
HIDDEN_SEED = 1
SECONDS_BEFORE_A_HANG = 20

OPERATORS: dict[type, list[type]] = {
    ast.Add: [ast.Sub, ast.Mult],
    ast.Sub: [ast.Add, ast.Div],
    ast.Mult: [ast.Div, ast.Add],
    ast.Div: [ast.Mult, ast.FloorDiv],
    ast.FloorDiv: [ast.Div],
    ast.Pow: [ast.Mult],
    ast.MatMult: [ast.Mult],
    ast.BitAnd: [ast.BitOr],
    ast.BitOr: [ast.BitAnd],
    ast.And: [ast.Or],
    ast.Or: [ast.And],
    ast.Lt: [ast.LtE, ast.Gt],
    ast.LtE: [ast.Lt, ast.GtE],
    ast.Gt: [ast.GtE, ast.Lt],
    ast.GtE: [ast.Gt, ast.LtE],
    ast.Eq: [ast.NotEq],
    ast.NotEq: [ast.Eq],
    ast.In: [ast.NotIn],
    ast.NotIn: [ast.In],
}
METHODS = {
    "all": "any", "any": "all", "argmax": "argmin", "argmin": "argmax", "log": "log2",
    "log2": "log", "max": "min", "mean": "sum", "median": "mean", "min": "max", "ones": "zeros",
    "std": "var", "sum": "mean", "var": "std", "zeros": "ones",
}  # fmt: skip


class Hang(BaseException):
    """Not an Exception, so that the checks do not take it for the answer's own."""


def replacements(node: ast.AST) -> Iterator[ast.AST]:
    def changed(**fields: Any) -> ast.AST:
        return type(node)(**dict(ast.iter_fields(node)) | fields)

    if isinstance(node, ast.BinOp | ast.AugAssign | ast.BoolOp):
        yield from (changed(op=op()) for op in OPERATORS.get(type(node.op), []))
    elif isinstance(node, ast.Compare):
        for op in OPERATORS.get(type(node.ops[0]), []):
            yield changed(ops=[op(), *node.ops[1:]])
    elif isinstance(node, ast.UnaryOp):
        yield node.operand
    elif isinstance(node, ast.Constant) and isinstance(node.value, bool):
        yield ast.Constant(not node.value)
    elif isinstance(node, ast.Constant) and isinstance(node.value, int | float):
        yield from (ast.Constant(node.value + step) for step in (1, -1))  # axes too
    elif isinstance(node, ast.Attribute) and node.attr == "T":
        yield node.value
    elif isinstance(node, ast.Attribute) and node.attr in METHODS:
        yield changed(attr=METHODS[node.attr])
    elif isinstance(node, ast.Call) and any(word.arg == "axis" for word in node.keywords):
        yield changed(keywords=[word for word in node.keywords if word.arg != "axis"])


def mutants(exercise: Exercise) -> Iterator[tuple[str, Any]]:
    tree = ast.parse(textwrap.dedent(inspect.getsource(exercise.solution)))
    original = ast.unparse(tree).splitlines()
    for position, node in enumerate(ast.walk(tree)):
        for replacement in replacements(node):
            # deepcopy takes what its memo holds for an object in place of a copy.
            mutated = deepcopy(tree, {id(node): replacement})
            source = ast.unparse(mutated)
            line = next(new for old, new in zip(original, source.splitlines()) if old != new)
            namespace = dict(exercise.solution.__globals__)
            exec(compile(source, f"<mutant {position}>", "exec"), namespace)
            yield line.strip(), namespace[exercise.name]


def is_caught(reference: Reference, answer: Any) -> bool:
    cases = (case for part in reference.parts.values() for case in part.cases)
    signal.alarm(SECONDS_BEFORE_A_HANG)
    try:
        return any(find_fault(reference, case, call_cases(answer, [case])[0]) for case in cases)
    except Hang:
        return True
    finally:
        signal.alarm(0)


def _raise_hang(*_: object) -> None:
    raise Hang


def main(prefixes: tuple[str, ...]) -> int:
    signal.signal(signal.SIGALRM, _raise_hang)
    course, total, caught = Course.here(), 0, 0
    for path in sorted(course.exercises.glob("*/*.py")):
        if not any(name.startswith(prefixes or "") for name in (path.stem, path.parent.name)):
            continue
        exercise = load(course, path.stem)
        if not isinstance(exercise, Exercise):
            continue
        tests = [draw(exercise, seed, with_mistakes=False) for seed in (VISIBLE_SEED, HIDDEN_SEED)]
        for line, mutant in mutants(exercise):
            verdicts = [is_caught(reference, mutant) for reference in tests]
            total, caught = total + 1, caught + all(verdicts)
            if not all(verdicts):
                passed = [name for name, hit in zip(("visible", "hidden"), verdicts) if not hit]
                print(f"{exercise.name} passes {' and '.join(passed)} tests with: {line}")
    if not total:
        sys.exit("Nothing to mutate. Give the start of an exercise's or an assignment's name.")
    print(f"{caught} of {total} mutants fail both visible and hidden tests ({caught / total:.1%}).")
    return 0 if caught >= TARGET * total else 1


if __name__ == "__main__":
    sys.exit(main(tuple(sys.argv[1:])))

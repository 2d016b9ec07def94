"""An exercise's functions as text."""

import ast
import inspect
import textwrap
from pathlib import Path

from autograder.authoring.exercise import Answer


def plain_source(function: Answer, name: str) -> tuple[str, str]:
    """A function as a learner would write it: (`def` line and docstring, body).

    Annotations and decorators go, and the imports that it needs beyond `np` move into the body.
    """
    source = textwrap.dedent(inspect.getsource(function))
    definition, lines = ast.parse(source).body[0], source.splitlines()
    assert isinstance(definition, ast.FunctionDef)
    for argument in definition.args.args:
        argument.annotation = None
    head = [f"def {name}({ast.unparse(definition.args)}):"]
    first = definition.body[0]
    start = first.lineno - 1
    if ast.get_docstring(definition):
        head += lines[start : first.end_lineno]
        start = first.end_lineno or start
    used = {n.id for part in definition.body for n in ast.walk(part) if isinstance(n, ast.Name)}
    imports = [f"    {line}" for line in _imports_of(function, used - {"np", "pd"})]
    body = "\n".join([*imports, "", *lines[start:]])
    return "\n".join(head), body.strip("\n")


def _imports_of(function: Answer, names: set[str]) -> list[str]:
    module = ast.parse(Path(inspect.getfile(function)).read_bytes())
    lines = []
    for node in module.body:
        if isinstance(node, ast.Import | ast.ImportFrom):
            node.names = [alias for alias in node.names if (alias.asname or alias.name) in names]
            lines += [ast.unparse(node)] if node.names else []
    return lines

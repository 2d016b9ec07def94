"""The engine's layers, as docs/architecture.md draws them."""

import ast
from collections import Counter
from graphlib import CycleError, TopologicalSorter

import pytest
from support import REPOSITORY

# From the top. A package imports only from those after it.
LAYERS = [
    "__main__", "cli", "commands", "learner", "publishing", "reports", "teaching", "hidden", "core",
    "authoring", "helpers", "checking", "__init__",
]  # fmt: skip
CONTENT = {"exercises", "explorers", "inputs", "questions"}
MOST_LINES_IN_HELPERS = 1600


def module_name(path):
    return ".".join(path.relative_to(REPOSITORY.root).with_suffix("").parts)


def layer_of(module):
    return module.removeprefix("autograder.").partition(".")[0]


HELPERS = sorted(REPOSITORY.root.glob("helpers/**/*.py"))
ENGINE = [
    path
    for path in sorted(REPOSITORY.root.glob("autograder/**/*.py"))
    if layer_of(module_name(path)) not in CONTENT
]
SOURCES = {module_name(path): path.read_text(encoding="utf-8") for path in [*ENGINE, *HELPERS]}


def nodes(path, kind):
    return [node for node in ast.walk(ast.parse(path.read_bytes())) if isinstance(node, kind)]


def imports_of(module, source):
    """The course's modules that it imports, also inside functions."""
    found = set()
    for node in ast.walk(ast.parse(source)):
        if isinstance(node, ast.Import):
            found |= {module_holding(alias.name) for alias in node.names}
        elif isinstance(node, ast.ImportFrom):
            package = module.split(".")[: -node.level] if node.level else []
            origin = ".".join([*package, *filter(None, [node.module])])
            found |= {module_holding(f"{origin}.{alias.name}") for alias in node.names}
    return {name for name in found if name.partition(".")[0] in ("autograder", "helpers")}


def module_holding(name):
    if layer_of(name) in CONTENT:
        return name
    owner = name.rpartition(".")[0]
    forms = (name, f"{name}.__init__", owner, f"{owner}.__init__")
    return next((form for form in forms if form in SOURCES), name)


IMPORTS = {module: imports_of(module, source) for module, source in SOURCES.items()}


def upward_imports(imports):
    def depth(module):
        return -1 if layer_of(module) in CONTENT else LAYERS.index(layer_of(module))

    return [
        (m, other) for m, others in imports.items() for other in others if depth(other) < depth(m)
    ]


def circle_in(imports, unit=str):
    graph = TopologicalSorter()
    for module, others in imports.items():
        graph.add(unit(module), *{unit(other) for other in others} - {unit(module)})
    try:
        graph.prepare()
    except CycleError as error:
        return error.args[1]
    return []


def folder_of(module):
    """Such as autograder.core.sandbox, for every module below it."""
    return ".".join(module.split(".")[:3])


def with_line(module, line):
    return IMPORTS | {module: imports_of(module, f"{SOURCES[module]}\n{line}")}


def test_a_package_imports_only_from_those_below_it():
    assert upward_imports(IMPORTS) == []


def test_no_modules_or_folders_import_each_other():
    assert circle_in(IMPORTS) == []
    assert circle_in(IMPORTS, folder_of) == []


@pytest.mark.parametrize(
    ("module", "line"),
    [
        ("autograder.core.folder", "import autograder.learner.lab"),
        ("autograder.core.folder", "def later():\n    from ..reports import pages"),
        ("autograder.checking.judge", "import helpers"),
        ("autograder.checking.judge", "from autograder.inputs import matrices"),
        ("helpers.plots", "from autograder.core.folder import Course"),
    ],
)
def test_an_upward_import_is_noticed(module, line):
    assert [importer for importer, _ in upward_imports(with_line(module, line))] == [module]


def test_a_circle_is_noticed():
    between_modules = with_line("autograder.checking.plain", "from . import judge")
    assert "autograder.checking.plain" in circle_in(between_modules)
    line = "from autograder.core.scoring import results"
    between_folders = with_line("autograder.core.notebook.markdown", line)
    assert "autograder.core.notebook" in circle_in(between_folders, folder_of)


def test_helpers_is_small():
    assert sum(len(path.read_bytes().splitlines()) for path in HELPERS) < MOST_LINES_IN_HELPERS


def test_no_two_classes_share_a_name():
    files = [*ENGINE, *HELPERS]
    counts = Counter(node.name for path in files for node in nodes(path, ast.ClassDef))
    assert [name for name, count in counts.items() if count > 1 and name[0] != "_"] == []


@pytest.mark.parametrize(
    "pattern", ["notebooks/*.ipynb", "helpers/data/*.csv", "helpers/explorers/*.json"]
)
def test_the_engine_names_no_lesson_data_set_or_explorer(pattern):
    names = {form for path in REPOSITORY.root.glob(pattern) for form in (path.stem, path.name)}
    texts = {(node.value, path.name) for path in ENGINE for node in nodes(path, ast.Constant)}
    called = {(node.attr, path.name) for path in ENGINE for node in nodes(path, ast.Attribute)}
    assert names and [found for found in texts if found[0] in names] == []
    assert [found for found in called if found[0].startswith("load_h")] == []

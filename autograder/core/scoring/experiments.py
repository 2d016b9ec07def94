"""Which of the assignment's own experiment cells have to run: those that other code reads from."""

import builtins
import re
import symtable
from collections.abc import Iterator
from contextlib import suppress
from functools import lru_cache
from typing import NamedTuple
from warnings import catch_warnings

from nbformat import NotebookNode

from autograder.core.notebook.cells import is_experiment

READS_ANYTHING = {"eval", "exec", "globals", "locals", "vars", "get_ipython"}
LONGEST_PARSED = 100_000  # characters; parsing takes many times a text's size in memory


class Variables(NamedTuple):
    """The notebook's variables that one cell reads, and those that it sets."""

    read: frozenset[str]
    bound: frozenset[str]


def skippable(cells: list[NotebookNode]) -> set[int]:
    """The positions of the unchanged experiments that no cell which runs depends on."""
    code = {position: cell for position, cell in enumerate(cells) if cell.cell_type == "code"}
    skipped = {position for position, cell in code.items() if is_experiment(cell)}
    names = {position: variables_of(cell.source) for position, cell in code.items() if skipped}
    while skipped:
        running = [position for position in code if position not in skipped]
        read = {name for position in running for name in names[position].read}
        needed = {
            position
            for position in skipped
            if position < max(running, default=0)
            and (read & READS_ANYTHING or read & names[position].bound)
        }
        if not needed:
            break
        skipped -= needed
    return skipped


def undefined_names(cells: list[NotebookNode]) -> list[str]:
    """What an experiment reads, and no cell sets."""
    code = [cell for cell in cells if cell.cell_type == "code"]
    if any("import *" in cell.source for cell in code):
        return []
    known = {"display", "get_ipython", *vars(builtins)}.union(
        *(variables_of(c.source).bound for c in code)
    )
    return sorted(
        {n for cell in filter(is_experiment, code) for n in variables_of(cell.source).read} - known
    )


@lru_cache(maxsize=512)
def variables_of(source: str) -> Variables:
    symbols = None
    # Magics, or no Python at all.
    with (
        suppress(SyntaxError, ValueError, RecursionError, MemoryError),
        catch_warnings(action="ignore"),
    ):
        if len(source) < LONGEST_PARSED:
            symbols = list(_global_symbols(symtable.symtable(source, "cell", "exec")))
    if symbols is None:
        words = frozenset(re.findall(r"\w+", source))
        return Variables(words, words)
    read = {symbol.get_name() for symbol in symbols if symbol.is_referenced()}
    read.update(re.findall(r"\b(\w++) *+[-+*/@%&|]{1,2}=", source))  # `x += 1` is not a reference
    bound = {s.get_name() for s in symbols if s.is_assigned() or s.is_imported()}
    return Variables(frozenset(read), frozenset(bound))


def _global_symbols(scope: symtable.SymbolTable) -> Iterator[symtable.Symbol]:
    yield from (symbol for symbol in scope.get_symbols() if symbol.is_global())
    for inner in scope.get_children():
        yield from _global_symbols(inner)

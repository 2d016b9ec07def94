"""The names that an instructor's cells define, which a student's cells may then shadow."""

import builtins
import re
from collections.abc import Iterator
from contextlib import contextmanager
from types import FunctionType, ModuleType
from typing import Any


class GivenNames:
    def __init__(self, namespace: dict[str, Any]) -> None:
        self._namespace, self._given = namespace, dict[str, Any]()

    @contextmanager
    def recording(self) -> Iterator[None]:
        """Around a read-only cell or a test."""
        before = dict(self._namespace)
        yield
        for name in before.keys() - self._namespace.keys():
            self._given.pop(name, None)
        for name, value in self._namespace.items():
            if not name.startswith("_") and (name not in before or before[name] is not value):
                self._given[name] = value

    @contextmanager
    def restored(self, test: str, answers: list[str], constants: list[str]) -> Iterator[None]:
        """While a test runs, the functions, modules and `constants` that it uses are as given."""
        namespace, swapped = self._namespace, {}
        for name in self._used_by(test).difference(answers):
            ours = self._given.get(name, vars(builtins).get(name))
            is_tool = callable(ours) or isinstance(ours, ModuleType)
            # A student's variable called `max` or `id` may be the very thing that is tested.
            is_given = name in self._given or callable(namespace.get(name))
            if is_given and (is_tool or (name in constants and name in self._given)):
                swapped[name] = namespace.get(name, ours), ours
                namespace[name] = ours
        yield
        for name, (theirs, ours) in swapped.items():
            if namespace.get(name) is ours:
                namespace[name] = theirs

    def _used_by(self, test: str) -> set[str]:
        used = list(set(re.findall(r"\w+", test)))
        for name in used:
            function = self._given.get(name)
            if isinstance(function, FunctionType) and function.__globals__ is self._namespace:
                used += set(function.__code__.co_names).difference(used)
        return set(used)

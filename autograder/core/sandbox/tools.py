"""Keep what a student rebinds, such as `np.allclose`, away from the code that judges them."""

import builtins
import re
import sys
from collections.abc import Iterable, Iterator
from contextlib import contextmanager
from itertools import repeat
from operator import is_
from types import ModuleType
from typing import Any

# A copy, since this module has to outlast any rebinding.
globals()["__builtins__"] = dict(vars(builtins))
ABSENT = object()


def _is_tool(value: Any) -> bool:
    return callable(value) or isinstance(value, ModuleType | float | property)


def modules_used_by(users: Iterable[ModuleType], loaded: dict[str, ModuleType]) -> set[ModuleType]:
    values = [value for user in users for value in vars(user).values() if _is_tool(value)]
    names = {v.__name__ if type(v) is ModuleType else getattr(v, "__module__", "") for v in values}
    return {loaded[name] for name in names - {"sys"} if name in loaded}


class Tools:
    """The functions of some modules and classes. Ours are in place, except within `theirs`."""

    def __init__(self, owners: Iterable[Any]) -> None:
        self._ours = {owner: self._snapshot(owner) for owner in owners}
        self.rebound: dict[tuple[Any, str], Any] = {}

    @staticmethod
    def _snapshot(owner: Any) -> dict[str, Any]:
        found = {name: value for name, value in vars(owner).items() if _is_tool(value)}
        # In a class, a new attribute can hide an inherited one.
        inherited = set(dir(owner)) - set(vars(owner)) if isinstance(owner, type) else ()
        return dict.fromkeys(inherited, ABSENT) | found

    @contextmanager
    def theirs(self) -> Iterator[None]:
        for (owner, name), value in self.rebound.items():
            _bind(owner, name, value)
        self.rebound = {}
        try:
            yield
        finally:
            self.put_back()

    def put_back(self, instructors_code: str = "") -> bool:
        """Whether anything had been rebound. What `instructors_code` assigns becomes ours."""
        sys.setrecursionlimit(max(sys.getrecursionlimit(), 1000))
        changes = [
            (owner, name, now)
            for owner, ours in self._ours.items()
            if not all(map(is_, map(vars(owner).get, ours, repeat(ABSENT)), ours.values()))
            for name, original in ours.items()
            if (now := vars(owner).get(name, ABSENT)) is not original
            and (original is not ABSENT or _is_tool(now))
        ]
        for owner, name, _ in changes:
            _bind(owner, name, self._ours[owner][name])
        for owner, name, now in changes:
            if re.search(rf"""(\.{name} *=[^=]|setattr\(.*['"]{name}['"])""", instructors_code):
                _bind(owner, name, now)
                self._ours[owner][name] = now
            else:
                self.rebound[owner, name] = now
        return bool(changes)


def _bind(owner: Any, name: str, value: Any) -> None:
    if value is not ABSENT:
        setattr(owner, name, value)
    elif name in vars(owner):
        delattr(owner, name)

"""What a live answer can reach: the global names that it looks up, also through the student's other code."""

import gc
import sys
from collections.abc import Iterator
from types import CodeType, FunctionType, ModuleType
from typing import Any

from fenshu_student.kernel.own_code import OwnCode
from fenshu_student.source.names import global_names

_MAX_OBJECTS = 20_000
_MAX_CONTAINER_LENGTH = 200


def names_reached(answer: Any, namespace: dict[str, Any], own_code: OwnCode) -> set[str]:
    """Lists the names that the answer looks up, and every other name in `namespace` for a function it reaches."""
    names: set[str] = set()
    seen, pending = {id(answer)}, [answer]
    for current in pending:  # The list grows as it is read.
        for reached in _neighbours(current, names, own_code):
            if id(reached) not in seen and len(seen) < _MAX_OBJECTS:
                seen.add(id(reached))
                pending.append(reached)
    return names | {name for name, value in namespace.items() if callable(value) and id(value) in seen}


def is_own(value: Any, own_code: OwnCode) -> bool:
    """Says whether a module, a class or a function, decorated or not, comes from the student's cells or files."""
    name = None if isinstance(value, ModuleType) else str(getattr(value, "__module__", ""))
    file = getattr(value if name is None else sys.modules.get(name), "__dict__", {}).get("__file__")
    return name == "__main__" or (isinstance(file, str) and own_code.includes(file))


def _neighbours(value: Any, names: set[str], own_code: OwnCode) -> Iterator[Any]:
    if isinstance(value, FunctionType):
        yield from (value.__closure__, value.__defaults__, value.__kwdefaults__, vars(value))
        if own_code.includes(value.__code__.co_filename):
            used = global_names(value.__code__)
            names |= used
            yield from (value.__globals__.get(name) for name in sorted(used))
            # The function may import a module itself.
            yield from filter(None, map(sys.modules.get, value.__code__.co_names))
    elif isinstance(value, ModuleType | type):
        if is_own(value, own_code):
            yield from (member for key, member in list(vars(value).items()) if key != "__builtins__")
            yield from getattr(value, "__bases__", ())
    elif not isinstance(value, CodeType) and len(parts := gc.get_referents(value)) <= _MAX_CONTAINER_LENGTH:
        yield from parts

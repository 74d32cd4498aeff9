"""Calls a student's function on one case and records what it did."""

import dis
import linecache
import traceback
from collections.abc import Callable, Iterator, Sequence
from itertools import cycle
from types import CodeType, FunctionType
from typing import Any, NamedTuple

from numpy import asfortranarray, ndarray, repeat

MOST_FRAMES = 4
MOST_TEXT = 300

Placer = Callable[[str], str | None]
"""Names the student's cell or file behind a code object's file name; None for anyone else's code."""


class Frame(NamedTuple):
    place: str
    line: int
    code: str


class Raised(NamedTuple):
    kind: str
    message: str
    frames: tuple[Frame, ...] = ()
    missing: str = ""
    """The name that a NameError could not find."""


class Answer(NamedTuple):
    value: Any = None
    error: Raised | None = None
    changed: tuple[int, ...] = ()
    """Positions of the arguments that the call changed."""
    stopped: str = ""
    """`timeout`, `out_of_memory` or `crash`, if the call never returned."""


def layouts(layout: str) -> Iterator[str]:
    """One for each argument. `F C` gives them `F` and `C` in turn."""
    return cycle(layout.split())


def laid_out(arguments: Sequence[Any], layout: str) -> tuple[Any, ...]:
    """Copies whose arrays lie in memory as `layout` says: `C`, `F` or `strided`."""
    return tuple(map(_laid_out, arguments, layouts(layout)))


def _laid_out(value: Any, layout: str) -> Any:
    if isinstance(value, ndarray):
        if layout == "strided" and value.ndim:
            return repeat(value, 2, axis=-1)[..., ::2]
        return asfortranarray(value.copy()) if layout == "F" and value.ndim else value.copy()
    if isinstance(value, list | tuple):
        return type(value)(_laid_out(item, layout) for item in value)
    if isinstance(value, dict):
        return {key: _laid_out(item, layout) for key, item in value.items()}
    return value


def _snapshot(value: Any) -> Any:
    if type(value) is ndarray:
        return value.shape, value.tobytes()
    if type(value) in (list, tuple, dict):
        return [*map(_snapshot, value.items() if type(value) is dict else value)]
    return value


def call(
    function: Callable[..., Any],
    arguments: Sequence[Any],
    placer: Placer,
    let_through: tuple[type[BaseException], ...] = (),
) -> Answer:
    before = [*map(_snapshot, arguments)]
    try:
        value = function(*arguments)
    except let_through:
        raise
    except MemoryError:
        return Answer(stopped="out_of_memory")
    except BaseException as error:
        return Answer(error=describe(error, placer))
    after = [*map(_snapshot, arguments)]
    if after == before:
        return Answer(value)
    return Answer(value, changed=tuple(i for i, old in enumerate(before) if after[i] != old))


def describe(error: BaseException, placer: Placer) -> Raised:
    """An exception, with the innermost of the student's own frames."""
    steps = [(frame.f_code.co_filename, line) for frame, line in traceback.walk_tb(error.__traceback__)]
    own = [(place, name, line or 0) for name, line in dict.fromkeys(steps) if (place := placer(name))]
    frames = tuple(
        Frame(place, line, linecache.getline(name, line).strip()[:MOST_TEXT])
        for place, name, line in own[-MOST_FRAMES:]
    )
    try:
        message = str(error)[:MOST_TEXT]
    except Exception:
        message = ""
    missing = error.name if isinstance(error, NameError) else None
    return Raised(type(error).__name__, message, frames, missing or "")


def is_unwritten(answer: Any) -> bool:
    """Whether a question's name holds nothing, or only a skeleton."""
    return answer is None or (isinstance(answer, FunctionType) and _is_blank(answer.__code__))


def defines_skeleton(definition: CodeType) -> bool:
    """The same for a compiled `def` statement, without running it."""
    return _is_blank([each for each in definition.co_consts if isinstance(each, CodeType)][-1])


def _is_blank(code: CodeType) -> bool:
    """Whether a function's body is only `raise NotImplementedError`, `pass` or `...`."""
    if code.co_names not in ((), ("NotImplementedError",)):
        return False
    steps = list(dis.get_instructions(code))
    if any(word in step.opname for step in steps for word in ("FAST", "DEREF", "BUILD", "SMALL_INT", "JUMP")):
        return False
    constants = [step.argval for step in steps if "CONST" in step.opname]
    return bool(code.co_names) or all(constant is None for constant in constants)


def names_in(code: CodeType) -> set[str]:
    """Every global, attribute and module name that the code mentions."""
    inner = (names_in(constant) for constant in code.co_consts if isinstance(constant, CodeType))
    return set(code.co_names).union(*inner)

"""Proposes a Question for a function of the master, from the calls that its tests make."""

import ast
from collections.abc import Iterator, Sequence
from typing import Any

import numpy as np

from fenshu.course.assignment import Assignment
from fenshu.course.tested import parsed
from fenshu.release.tested.survivors import Rerun

# Only a call that returns lies within the contract.
_WATCH = """
def _watched(function, calls):
    import copy, inspect
    def watch(*arguments, **keywords):
        given = inspect.signature(function).bind(*arguments, **keywords).arguments if len(calls) < 50 else None
        given = copy.deepcopy(given)
        result = function(*arguments, **keywords)
        if given is not None:
            calls.append(dict(given))
        return result
    return watch
_calls = []
{name} = _watched({name}, _calls)
"""
_DIMENSIONS = "NMKLPQRS"


def proposals(assignment: Assignment, rerun: Rerun) -> Iterator[str]:
    names = [node.name for node in assignment.reference.tree.body if isinstance(node, ast.FunctionDef)]
    for node in getattr(parsed(rerun.answer.code), "body", ()):
        # A name that several exercises define cannot be one question's.
        if not isinstance(node, ast.FunctionDef) or names.count(node.name) != 1:
            continue
        if node.name in assignment.questions or not assignment.is_asked_for(node):
            continue
        code = rerun.answer.code + _WATCH.format(name=node.name)
        calls = rerun.value_after(code, "_calls") or []
        if inputs := _inputs([parameter.arg for parameter in node.args.args], calls):
            docstring = (
                "" if ast.get_docstring(node) else f" Give `{node.name}` a docstring in reference.py too."
            )
            count = "1 call" if len(calls) == 1 else f"{len(calls)} calls"
            yield (
                f"For generated cases and feedback on `{node.name}`, add this to checks.py. Its ranges are those of "
                f"{count} in the tests, so widen them to the contract.{docstring}\n"
                f"    {node.name} = Question(points=1, {inputs})"
            )


def _inputs(parameters: Sequence[str], calls: Sequence[dict[str, Any]]) -> str:
    """Gives nothing if an argument is of a kind that needs a generator, such as a function."""
    dimensions: dict[tuple[int, ...], str] = {}
    described = {}
    for name in parameters:
        if not calls or not all(name in call for call in calls):
            break
        described[name] = _described([call[name] for call in calls], dimensions)
    if not described or not all(described.values()):
        return ""
    listed = ", ".join(f'"{name}": {text}' for name, text in described.items())
    sizes = ", ".join(
        f'"{name}": ({max(1, min(*seen, max(10, *seen) // 2))}, {max(10, *seen)})'
        for seen, name in dimensions.items()
    )
    return f"inputs={{{listed}}}, sizes={{{sizes}}}" if sizes else f"inputs={{{listed}}}"


def _described(values: Sequence[Any], dimensions: dict[tuple[int, ...], str]) -> str:
    def dimension(lengths: Sequence[int]) -> str:
        """Axes that are equally long in every call share a name."""
        return dimensions.setdefault(tuple(lengths), _DIMENSIONS[len(dimensions) % len(_DIMENSIONS)])

    if all(type(value) is str for value in values):
        letters = "".join(sorted({*"".join(values)}))
        return f"String({letters!r})" if letters else ""
    try:
        arrays = [np.asarray(value) for value in values]
    except ValueError:
        return ""
    if any(array.dtype.kind not in "iuf" or array.ndim != arrays[0].ndim for array in arrays):
        return ""
    numbers = np.concatenate([array.ravel() for array in arrays])
    if not (numbers := numbers[np.isfinite(numbers)]).size:
        return ""
    is_whole = all(array.dtype.kind != "f" for array in arrays if array.size)
    low, high = numbers.min().item(), numbers.max().item()
    if is_whole:  # A narrow range would give too few cases.
        high = max(high, low + 10)
    elif high == low:
        high = low + (abs(low) or 1)
    bounds = f"{int(low)}, {int(high)}, dtype=int" if is_whole else f"{low:.3g}, {high:.3g}"
    axes = [dimension(lengths) for lengths in zip(*(array.shape for array in arrays))]
    if not axes:
        return f"Scalar({bounds})"
    if len(axes) == 1 and all(type(value) is list for value in values):
        return f'List(Scalar({bounds}), "{axes[0]}")'
    return f'Array("{" ".join(axes)}", {bounds})'

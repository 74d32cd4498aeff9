"""Calls a random answer many times, and describes each draw by a few numbers."""

import zlib
from collections.abc import Callable, Sequence
from dataclasses import replace
from itertools import combinations
from operator import mul
from typing import Any

import numpy as np

from fenshu_student.cases.distribution import FEATURES, FIRST_ENTRIES
from fenshu_student.kernel import generators
from fenshu_student.values import codec
from fenshu_student.values.seeds import Seed
from fenshu_student.values.sets import listed
from fenshu_student.values.types import type_of
from fenshu_student.values.walk import laid_out

_SHOWN, _MAX_SHOWN_NUMBERS = 3, 500
# A result of more parts is a table, and not a few things that were returned together.
_MAX_PARTS = 6


def sample(
    call: Callable[..., Any], arguments: Sequence[Any], count: int, is_ordered: bool
) -> dict[str, Any]:
    """Each draw gets a seed of its own, and the global generators start alike, so a grade never varies."""
    has_seed = any(type(argument) is Seed for argument in arguments)

    def draw(number: int) -> Any:
        seeded = (
            replace(argument, number=(argument.number + 1009 * number) % 2**32)
            if type(argument) is Seed
            else argument
            for argument in arguments
        )
        return call(*laid_out([*seeded]))

    states = generators.states()
    try:
        generators.seed(count)
        shown = [codec.carried(draw(number), _MAX_SHOWN_NUMBERS) for number in range(_SHOWN)]
        # Counting on from `count` keeps the reference's larger samples apart from an answer's.
        features = np.array([_features(draw(count + number), number, is_ordered) for number in range(count)])
        generators.seed(count + 1)
        again = [codec.carried(draw(number), _MAX_SHOWN_NUMBERS) for number in range(_SHOWN)]
    finally:
        generators.restore(states)
    follows_seed = has_seed and codec.dumps(shown) == codec.dumps(again)
    return {"features": features, "shown": shown, "follows_seed": follows_seed}


def _features(draw: Any, number: int, is_ordered: bool) -> list[float]:
    outline: list[Any] = []
    nested = _nested(listed(draw), outline)
    values = _flat(nested)
    parts = [part for part in nested if type(part) is list] if type(nested) is list else []
    sizes = [len(_flat(part)) for part in parts] if len(parts) <= _MAX_PARTS else []
    values = values if is_ordered else sorted(values)
    count, total = len(values), sum(values)
    padded = [*values[:FIRST_ENTRIES], *[0.0] * FIRST_ENTRIES]
    deviations = [value - total / count for value in values]
    named = {
        "kind": zlib.crc32(repr(outline).encode()),
        "size": count,
        "any": values[number % count] if count else 0,
        "last": values[-1] if count else 0,
        "least": min(values, default=0),
        "most": max(values, default=0),
        "sum": total,
        "spread": (sum([deviation * deviation for deviation in deviations]) / (count or 1)) ** 0.5,
        "distinct": len({round(value, 9) for value in values}),
        "gap": padded[1] - padded[0],
        "product": padded[1] * padded[0],
        "roughness": sum([abs(b - a) for a, b in zip(values, values[1:])]) / max(1, count - 1),
        "parts": zlib.crc32(repr(sizes if is_ordered else sorted(sizes)).encode()),
        "pairing": _pairing(parts) / (max(map(abs, values), default=0) or 1) if is_ordered and sizes else 0,
    }
    return [*padded[:FIRST_ENTRIES], *(named[name] for name in FEATURES[FIRST_ENTRIES:])]


def _pairing(parts: list[Any]) -> float:
    """Tells whether the rows of equally long parts stay together, as data and their labels must."""
    totals = [[sum(_flat(row)) for row in part] for part in parts]
    return sum([sum(map(mul, a, b)) for a, b in combinations(totals, 2) if len(a) == len(b)])


def _flat(nested: Any) -> list[float]:
    if type(nested) is not list:
        return [nested]
    return nested if list not in map(type, nested) else [number for part in nested for number in _flat(part)]


def _nested(value: Any, outline: list[Any]) -> Any:
    """Gives floats in lists. A word counts as a number of its own. `outline` gets what the numbers do not show."""
    if isinstance(value, np.ndarray | np.generic):
        value = value.tolist()
    if isinstance(value, int | float):
        return float(value)
    if isinstance(value, str):
        outline[:] = {*outline, "text"}
        return float(zlib.crc32(value.encode(errors="replace")))
    if isinstance(value, dict):
        value = sorted(value.items(), key=lambda item: _flat(_nested(item[0], [])))
    if isinstance(value, list | tuple):
        outline[:] = sorted({*outline, "sequence"})
        if set(map(type, value)) <= {int, float}:
            return [*map(float, value)]
        return [_nested(part, outline) for part in value]
    carried = codec.carried(value)
    if (plain := type_of(carried).plain(listed(carried))) is not carried or isinstance(plain, int | float):
        return _nested(plain, outline)
    outline[:] = sorted({*outline, type(value).__name__})
    return []

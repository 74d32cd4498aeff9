"""Lengths that are written with named dimensions, such as `N`, `C-1` or `A*B`."""

import re
from collections.abc import Mapping
from math import prod

from fenshu.course.declarations import is_number, require

Bound = float | str
"""A number, or sums and products of dimensions."""

_NAME = r"[A-Za-z_]\w*"
_EXPRESSION = re.compile(rf"({_NAME}|\d+)([-+*]({_NAME}|\d+))*")


def is_length(text: object) -> bool:
    return isinstance(text, str) and bool(_EXPRESSION.fullmatch(text))


def names_in(bound: Bound) -> list[str]:
    return re.findall(_NAME, bound) if isinstance(bound, str) else []


def resolve(bound: Bound, lengths: Mapping[str, int]) -> float:
    if not isinstance(bound, str):
        return float(bound)
    return sum(
        (-1 if sign == "-" else 1)
        * prod(int(factor) if factor.isdigit() else lengths[factor] for factor in term.split("*"))
        for sign, term in re.findall(r"([-+]?)([^-+]+)", bound)
    )


def check_range(low: Bound, high: Bound) -> None:
    for bound in (low, high):
        require(
            is_length(bound) and names_in(bound) if isinstance(bound, str) else is_number(bound),
            f'{bound!r} is not a bound. Give a finite number, or a dimension such as "C-1".',
        )
    if not isinstance(low, str) and not isinstance(high, str):
        require(low <= high, f"low ({low}) is above high ({high}). Swap them.")

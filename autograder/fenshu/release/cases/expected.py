"""What is stored of an author's values: arguments that can travel, and results that can be compared."""

from dataclasses import replace
from typing import Any

from fenshu.course.author_errors import AuthorError, SourceLine
from fenshu.course.questions import Order
from fenshu.course.shipping import CannotShip, Shipper
from fenshu_student.values import codec
from fenshu_student.values.compare import comparable, rounded
from fenshu_student.values.plots import Plot
from fenshu_student.values.sets import listed
from fenshu_student.values.tables import Table
from fenshu_student.values.walk import blank, opaque_part, with_leaves

_TRAVELS = "Use arrays, numbers, strings, None, lists, tuples, sets, dicts and pandas tables"


def carried(value: Any, shipper: Shipper, name: str, place: SourceLine) -> Any:
    try:
        arrived = codec.carried(shipper.shipped(value), is_strict=True)
    except CannotShip as error:
        problem = f"a function that `{name}` is given cannot enter the sandbox: {error}."
        raise AuthorError(place, f"{problem} Use a lambda or a `def` in checks.py.") from None
    if part := opaque_part(arrived):
        problem = f"an argument of `{name}` has type `{part.description}`, which cannot enter the sandbox."
        raise AuthorError(place, f"{problem} {_TRAVELS}.")
    return arrived


def check_faithful(value: Any, name: str, place: SourceLine) -> None:
    if part := opaque_part(value):
        problem = f"`{name}` gives a value of type `{part.description}`, which cannot be compared faithfully."
        raise AuthorError(place, f"{problem} {_TRAVELS}, or turn it into those with `use=`.")


def as_expected(value: Any, ordered: Order, exact_words: bool) -> Any:
    """Gives the same value, in which each table and figure says what an answer must match."""

    def marked(leaf: Any) -> Any:
        if type(leaf) is Table:
            return replace(leaf, counts=_what_counts(leaf, ordered))
        return replace(leaf, exact_words=exact_words) if type(leaf) is Plot else leaf

    return with_leaves(value, marked)


def _what_counts(table: Table, ordered: Order) -> tuple[str, ...]:
    """Says what an answer must match. Row numbers count as labels only in a series with no stated order."""
    has_labels = not table.is_numbered or (table.is_series and ordered is None)
    counts = {"labels": has_labels, "rows": bool(ordered), "columns": ordered == "all"}
    return tuple(name for name, does_count in counts.items() if does_count)


def form_for_judge(value: Any) -> Any:
    return blank(rounded(comparable(with_leaves(value, listed))))

"""pandas frames and series, with their labels. pandas is imported only to make one for an answer."""

import datetime
from collections import Counter
from dataclasses import dataclass, replace
from typing import Any, NamedTuple

import numpy as np

from fenshu_student.values.numbers import floats, is_close
from fenshu_student.values.others import Opaque
from fenshu_student.values.pairing import sort_key, unmatched
from fenshu_student.values.strings import writable
from fenshu_student.values.tolerance import Tolerance
from fenshu_student.values.value_type import Difference, Reader, ValueType, Walk, Writer, expect

_MAX_SHOWN_ROWS, _MAX_SHOWN_COLUMNS, _MAX_PASTED_CELLS = 10, 8, 400


class Column(NamedTuple):
    name: Any
    cells: Any
    """The cells are an array of numbers, or a list."""
    dtype: str = ""
    """This is empty unless pandas needs it to rebuild the column."""
    categories: Any = None
    is_ordered: bool = False

    @property
    def items(self) -> list[Any]:
        return self.cells.tolist() if isinstance(self.cells, np.ndarray) else list(self.cells)


@dataclass(frozen=True, eq=False)
class Table:
    levels: tuple[Column, ...]
    """These are the levels of the index."""
    columns: tuple[Column, ...]
    is_series: bool = False
    counts: tuple[str, ...] = ("labels",)
    """Besides the cells, an answer must match these: `labels`, the order of `rows`, the order of `columns`."""

    @property
    def labels(self) -> list[Any]:
        if len(self.levels) == 1:
            return self.levels[0].items
        return [*zip(*(level.items for level in self.levels))]

    @property
    def names(self) -> list[Any]:
        return [column.name for column in self.columns]

    @property
    def is_numbered(self) -> bool:
        """Says whether it has the index that pandas gives by default."""
        return self.levels[0].name is None and self.labels == [*range(len(self.labels))]

    def to_pandas(self) -> Any:
        import pandas as pd

        levels = [_series(level) for level in self.levels]
        index = pd.MultiIndex.from_arrays(levels) if len(levels) > 1 else pd.Index(levels[0])
        index = pd.RangeIndex(len(index)) if self.is_numbered else index
        if self.is_series:
            return _series(self.columns[0]).set_axis(index)
        frame = pd.DataFrame(
            {at: _series(column) for at, column in enumerate(self.columns)}, range(len(index))
        )
        return frame.set_axis(index).set_axis(pd.Index(self.names), axis="columns")


class Tables(ValueType):
    classes = (Table,)
    tags = ("table",)

    def takes(self, value: Any) -> bool:
        bases = (base for base in type(value).__mro__ if base.__module__.startswith("pandas"))
        return any(base.__name__ in ("DataFrame", "Series") for base in bases)

    def encode(self, value: Any, writer: Writer) -> Any:
        table = _table(value)
        return {"table": writer.node([table.levels, table.columns, table.is_series, table.counts])}

    def decode(self, tag: str, content: Any, reader: Reader) -> Any:
        levels, columns, is_series, counts = reader.value(expect(list, content))
        table = Table(_columns(levels), _columns(columns), expect(bool, is_series), expect(tuple, counts))
        if not levels or len({len(column.cells) for column in table.levels + table.columns}) > 1:
            raise ValueError("a ragged table")
        if is_series and len(columns) != 1:
            raise ValueError("a series has one column")
        hash((*table.labels, *table.names))  # Raises TypeError for a label that could not be looked up.
        return table

    def live(self, value: Any, layout: str) -> Any:
        return value.to_pandas()

    def fingerprint(self, value: Any, walk: Walk) -> Any:
        table = _table(value)
        columns = table.levels + table.columns
        # As text, a NaN equals a NaN.
        return table.is_series, [
            (column.name, column.dtype, repr(writable(column.items))) for column in columns
        ]

    def contents(self, value: Any) -> list[Any]:
        lists = (column.cells for column in value.levels + value.columns if isinstance(column.cells, list))
        return [cell for cells in lists for cell in cells]

    def plain(self, value: Any) -> Any:
        """Gives its cells, for where an array or a list is asked for."""
        if value.is_series:
            return value.columns[0].items
        return [*map(list, zip(*(column.items for column in value.columns)))]

    def difference(self, got: Any, want: Any, tolerance: Tolerance | None) -> Difference | None:
        if got.is_series != want.is_series:
            return Difference("type", got, want)
        if not want.is_series and (
            found := _other_names("columns", got.names, want.names, "columns" in want.counts)
        ):
            return found
        if tolerance is None:
            return None
        if len(got.labels) != len(want.labels):
            return Difference("other_length", len(got.labels), len(want.labels))
        if "labels" in want.counts and (
            found := _other_names("labels", got.labels, want.labels, "rows" in want.counts)
        ):
            return found
        columns = (
            [got.columns[at] for at in _positions(got.names, want.names)]
            if not want.is_series
            else got.columns
        )
        if "rows" in want.counts:
            return _in_order(columns, want, range(len(want.labels)), tolerance)
        if "labels" in want.counts and len(set(want.labels)) == len(want.labels):
            return _in_order(columns, want, _positions(got.labels, want.labels), tolerance)
        return _in_any_order(replace(got, columns=tuple(columns)), want, tolerance)

    def outline(self, value: Any) -> Any:
        names = [] if value.is_series else sorted(map(str, value.names))
        return {"table": names, "rows": len(value.labels)}

    def numbers(self, value: Any) -> np.ndarray:
        order = sorted(range(len(value.labels)), key=[*map(sort_key, value.labels)].__getitem__)
        arrays = (column.cells for column in sorted(value.columns, key=lambda column: str(column.name)))
        known = [
            np.nan_to_num(floats(cells)[order], posinf=np.inf)
            for cells in arrays
            if isinstance(cells, np.ndarray)
        ]
        return np.concatenate([np.empty(0), *known])

    def rounded(self, value: Any, walk: Walk) -> Any:
        """Drops the dtypes, which a submission chose, so that pandas can always rebuild the table."""
        levels = tuple(Column(level.name, level.cells) for level in value.levels)
        columns = tuple(Column(column.name, column.cells) for column in value.columns)
        return replace(value, levels=levels, columns=columns)

    def blank(self, value: Any) -> Any:
        return Table((Column(None, []),), tuple(Column(name, []) for name in value.names), value.is_series)

    def size(self, value: Any) -> int:
        return (1 + len(value.levels[0].cells)) * len(value.levels + value.columns) + 20 * len(value.columns)

    def text(self, value: Any, digits: int, walk: Walk) -> str:
        columns, count = value.columns[:_MAX_SHOWN_COLUMNS], len(value.labels)
        lines = [["", *("" if value.is_series else str(column.name) for column in columns)]]
        rows = zip(value.labels[:_MAX_SHOWN_ROWS], *(column.items for column in columns))
        lines += ([walk(cell) for cell in row] for row in rows)
        widths = [max(map(len, cells)) for cells in zip(*lines)]
        if value.is_series:
            del lines[0]
        text = "\n".join("  ".join(map(str.rjust, line, widths)) for line in lines)
        is_cut = not 0 < count <= _MAX_SHOWN_ROWS or len(columns) < len(value.columns)
        return f"{text}\n[{count} × {len(value.columns)}]" if is_cut else text

    def code(self, value: Any, layout: str, walk: Walk) -> str:
        if len(value.labels) * len(value.columns) > _MAX_PASTED_CELLS:
            return f"<table of {len(value.labels)} rows: {', '.join(map(str, value.names))}>"

        def cells(column: Column) -> str:
            if column.categories is not None:
                return f"pd.Categorical({walk(column.items)}, {walk(column.categories)}, {column.is_ordered})"
            return f"pd.array({walk(column.items)}, {column.dtype!r})" if column.dtype else walk(column.items)

        levels = [
            f"pd.Index({cells(level)}, name={level.name!r})" if level.name else cells(level)
            for level in value.levels
        ]
        labels = levels[0] if len(levels) == 1 else f"[{', '.join(levels)}]"
        keywords = "" if value.is_numbered else f", index={labels}"
        if value.is_series:
            if (name := value.columns[0].name) is not None:
                keywords += f", name={name!r}"
            return f"pd.Series({cells(value.columns[0])}{keywords})"
        columns = ", ".join(f"{column.name!r}: {cells(column)}" for column in value.columns)
        return f"pd.DataFrame({{{columns}}}{keywords})"

    def preamble(self, value: Any, walk: Walk) -> list[str]:
        return ["import pandas as pd"]

    def described(self, value: Any) -> tuple[str, dict[str, Any]]:
        return "a_series" if value.is_series else "a_frame", {}


def _table(value: Any) -> Table:
    if type(value) is Table:
        return value
    index, is_series = value.index, value.ndim == 1
    levels = (_column(index.names[at], index.get_level_values(at)) for at in range(index.nlevels))
    parts = [(value.name, value)] if is_series else value.items()
    return Table(tuple(levels), tuple(_column(name, part) for name, part in parts), is_series)


def _column(name: Any, series: Any) -> Column:
    dtype = series.dtype
    if isinstance(dtype, np.dtype) and dtype.kind in "biuf":
        return Column(_cell(name), series.to_numpy())
    cells = [
        None if is_missing else _cell(cell)
        for cell, is_missing in zip(series.tolist(), series.isna().tolist())
    ]
    if dtype.name == "category":
        return Column(_cell(name), cells, "", [*map(_cell, dtype.categories)], bool(dtype.ordered))
    is_inferred = dtype.name.startswith(("object", "str", "interval"))
    return Column(_cell(name), cells, "" if is_inferred else str(dtype))


def _cell(cell: Any) -> Any:
    """Dates, periods and intervals compare as the text that pandas reads them from."""
    if isinstance(cell, tuple):
        return tuple(map(_cell, cell))
    if isinstance(cell, datetime.date | datetime.time):
        return cell.isoformat().removesuffix("T00:00:00")
    if isinstance(cell, datetime.timedelta) or type(cell).__name__ in ("Period", "Interval"):
        return str(cell)
    return cell.item() if isinstance(cell, np.generic) else cell


def _columns(rows: Any) -> tuple[Column, ...]:
    columns = tuple(Column(*expect(tuple, row)) for row in expect(tuple, rows))
    for column in columns:
        expect(str, column.dtype)
        if type(column.cells) is not list and (
            expect(np.ndarray, column.cells).ndim != 1 or column.cells.dtype.kind == "c"
        ):
            raise ValueError("a column has one axis of real numbers")
    return columns


def _series(column: Column) -> Any:
    import pandas as pd

    if column.categories is not None:
        return pd.Series(pd.Categorical(column.cells, column.categories, column.is_ordered), name=column.name)
    return pd.Series(column.cells, dtype=column.dtype or None, name=column.name, copy=True)


def _other_names(what: str, got: list[Any], want: list[Any], is_ordered: bool) -> Difference | None:
    got, want = ([None if name != name else name for name in names] for names in (got, want))
    spare, missing = Counter(got) - Counter(want), Counter(want) - Counter(got)
    if spare or missing:
        return Difference(f"other_{what}", [*spare][:8], [*missing][:8])
    return Difference(f"{what}_out_of_order", got[:12], want[:12]) if is_ordered and got != want else None


def _positions(got: list[Any], want: list[Any]) -> list[int]:
    """Finds where each wanted label stands. A label that occurs twice is taken in turn."""
    places: dict[Any, list[int]] = {}
    for at, label in reversed([*enumerate(got)]):
        places.setdefault(None if label != label else label, []).append(at)
    return [places[None if label != label else label].pop() for label in want]


def _in_order(columns: Any, want: Table, rows: Any, tolerance: Tolerance) -> Difference | None:
    for column, wanted in zip(columns, want.columns):
        if isinstance(column.cells, np.ndarray) and isinstance(wanted.cells, np.ndarray):
            cells = column.cells[[*rows]]
            same = (
                is_close(cells, wanted.cells, tolerance)
                | (cells == wanted.cells)
                | (np.isnan(cells) & np.isnan(wanted.cells))
            )
        else:
            items = column.items
            same = np.array(
                [_same(items[row], cell, tolerance) for row, cell in zip(rows, wanted.items)], bool
            )
        if not same.all():
            at = int(same.argmin())
            place = f".loc[{want.labels[at]!r}" + ("]" if want.is_series else f", {wanted.name!r}]")
            return Difference("value", column.items[rows[at]], wanted.items[at], place)
    return None


def _in_any_order(got: Table, want: Table, tolerance: Tolerance) -> Difference | None:
    def rows(table: Table) -> list[tuple[Any, ...]]:
        columns = [column.items for column in table.columns]
        return [*zip(table.labels, *columns)] if "labels" in want.counts else [*zip(*columns)]

    spare, missing = unmatched(
        rows(got), rows(want), sort_key, lambda one, other: _same(one, other, tolerance)
    )
    return Difference("lacks_row", spare[0], missing[0]) if missing else None


def _same(got: Any, want: Any, tolerance: Tolerance) -> bool:
    if isinstance(want, tuple | list):
        is_alike = isinstance(got, tuple | list) and len(got) == len(want)
        return is_alike and all(_same(*pair, tolerance) for pair in zip(got, want))
    if not isinstance(got, int | float | str | None) or isinstance(want, Opaque | np.ndarray | dict):
        return False
    if want is None or want != want:
        return got is None or got != got
    if isinstance(got, int | float) and isinstance(want, int | float):
        return got == want or tolerance.accepts(got, want)
    return bool(got == want)

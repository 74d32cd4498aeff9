"""Numbers and arrays of them. A Python number, a NumPy scalar and a 0-d array are the same."""

from numbers import Number, Rational
from typing import Any

# These are bound now, so that they still work after a submission has patched NumPy.
from numpy import (
    argmin,
    array,
    asarray,
    asfortranarray,
    dtype,
    float64,
    frompyfunc,
    generic,
    int64,
    isfinite,
    ndarray,
    repeat,
    unravel_index,
    zeros_like,
)

from fenshu_student.values.tolerance import Tolerance, as_float
from fenshu_student.values.value_type import MAX_SHOWN, Difference, Reader, ValueType, Walk, Writer, expect

MAX_PASTED = 400
_DTYPES = ("?", "i1", "i2", "i4", "i8", "u1", "u2", "u4", "u8", "f2", "f4", "f8", "c8", "c16")
_TAGS = {dtype(name): dtype(name).str for name in _DTYPES}
_EXACT_IN_A_FLOAT = 2**53
# Python refuses to write out an integer of over 4,300 digits.
_MAX_DECIMAL_BITS = 14_000


class Numbers(ValueType):
    classes: tuple[type, ...] = (ndarray, float, int, bool, complex, float64, int64)
    tags: tuple[str, ...] = ("i", "c", *_TAGS.values())

    def takes(self, value: Any) -> bool:
        if isinstance(value, generic):
            return value.dtype.kind in "biufc"
        return isinstance(value, Number) or hasattr(type(value), "__array__")

    def encode(self, value: Any, writer: Writer) -> Any:
        kind = type(value)
        if kind is ndarray:
            return _encoded_array(value, writer)
        if kind is float or kind is bool or (kind is int and value.bit_length() <= 64):
            return value
        if kind is float64:
            return float(value)
        if kind is int:
            writer.count(value.bit_length() // 64)
            return {"i": hex(value)}
        if isinstance(value, generic) and value.dtype.kind in "biuf":
            return float(value) if value.dtype.kind == "f" else value.item()
        if isinstance(value, Number):
            return _encoded_number(value, writer)
        # Other array-like classes would lose a mask, a unit or a name, so a strict writer refuses them.
        is_plain = type(value).__name__ in ("matrix", "Index", "RangeIndex")
        return writer.node(asarray(value)) if is_plain or not writer.is_strict else {"o": kind.__name__}

    def decode(self, tag: str, content: Any, reader: Reader) -> Any:
        if tag == "c":
            return complex(*(expect(float, part) for part in expect(list, content)))
        return int(expect(str, content), 16) if tag == "i" else reader.take(tag, expect(list, content))

    def live(self, value: Any, layout: str) -> Any:
        if type(value) is not ndarray:
            return value
        if layout == "strided" and value.ndim:
            return repeat(value, 2, axis=-1)[..., ::2]
        return asfortranarray(value.copy()) if layout == "F" and value.ndim else value.copy()

    def fingerprint(self, value: Any, walk: Walk) -> Any:
        return type(value), value

    def comparable(self, value: Any, walk: Walk) -> Any:
        """Gives an array. Integers too large for NumPy stay Python's, as objects."""
        return asarray(value)

    def arranged(self, got: Any, want: Any) -> Any:
        return stacked(got)

    def difference(self, got: Any, want: Any, tolerance: Tolerance | None) -> Difference | None:
        if got.shape != want.shape:
            return Difference("shape", got, want)
        close = is_close(got, want, tolerance) if tolerance else isfinite(floats(got))
        if close.all():
            return None
        index = unravel_index(argmin(close), want.shape)
        place = f"[{', '.join(map(str, index))}]" if index else ""
        return Difference("value", got.item(index), want.item(index), place)

    def outline(self, value: Any) -> Any:
        shape = getattr(value, "shape", ())
        return ["complex", shape] if floats(asarray(value)).dtype.kind == "c" else shape

    def numbers(self, value: Any) -> ndarray:
        numbers = floats(asarray(value))
        return numbers.ravel().view(float) if numbers.dtype.kind == "c" else numbers

    def rounded(self, value: Any, walk: Walk) -> Any:
        return floats(asarray(value))

    def blank(self, value: Any) -> Any:
        return zeros_like(value)

    def size(self, value: Any) -> int:
        if type(value) is ndarray:
            return value.size
        return 1 + value.bit_length() // 64 if type(value) is int else 1

    def text(self, value: Any, digits: int, walk: Walk) -> str:
        if isinstance(value, ndarray | generic):
            if not value.size and value.ndim > 1:
                return f"array([], shape={value.shape})"
            fits = value.size <= MAX_SHOWN
            return str(walk(value.tolist())) if fits else f"<shape {value.shape}>"
        if isinstance(value, float | complex):
            return f"{value + 0.0:.{digits}g}"
        return repr(value) if value.bit_length() <= _MAX_DECIMAL_BITS else f"<{value.bit_length()}-bit int>"

    def code(self, value: Any, layout: str, walk: Walk) -> str:
        if type(value) is ndarray:
            return _array_code(value, layout)
        if type(value) is float and not isfinite(value):
            return repr(value).replace("nan", "np.nan").replace("inf", "np.inf")
        return hex(value) if type(value) is int and value.bit_length() > _MAX_DECIMAL_BITS else repr(value)

    def described(self, value: Any) -> tuple[str, dict[str, Any]]:
        return ("an_array", {"shape": value.shape}) if getattr(value, "shape", ()) else ("a_number", {})


def floats(numbers: ndarray) -> ndarray:
    """Gives an array of floats, or of complex numbers if it has any."""
    if numbers.dtype == object:
        items = [item if type(item) is complex else as_float(item) for item in numbers.flat]
        return array(items).reshape(numbers.shape)
    return asarray(numbers, complex if numbers.dtype.kind == "c" else float)


def stacked(value: Any) -> Any:
    """Gives a comparable sequence as one array, if it is rectangular."""
    if type(value) is not tuple:
        return value
    rows = [stacked(row) for row in value]
    if not all(type(row) is ndarray and row.shape == rows[0].shape and row.ndim < 32 for row in rows):
        return value
    if len({row.dtype.kind for row in rows}) > 1:
        # NumPy would turn them all into floats, and round the integers.
        return array([row.tolist() for row in rows], object).reshape(len(rows), *rows[0].shape)
    return array([row.tolist() for row in rows], object) if rows and rows[0].dtype == object else array(rows)


def is_close(got: ndarray, want: ndarray, tolerance: Tolerance) -> Any:
    if want.dtype.kind in "fc":
        return tolerance.close(floats(got), floats(want))
    if want.dtype != object and (abs(floats(want)) < _EXACT_IN_A_FLOAT).all():
        return tolerance.close_to_integers(floats(got), floats(want))
    return asarray(frompyfunc(tolerance.accepts, 2, 1)(got.astype(object), want.astype(object)), bool)


def _encoded_number(value: Any, writer: Writer) -> Any:
    if isinstance(value, Rational) and value.denominator == 1:
        return writer.node(int(value.numerator))
    number = complex(value)
    if number.imag:
        return {"c": [number.real, number.imag]}
    # A Decimal may hold more digits than a float.
    is_whole = _EXACT_IN_A_FLOAT <= abs(number.real) < 1e300 and not isinstance(value, float | complex)
    return writer.node(int(value)) if is_whole else number.real


def _encoded_array(value: ndarray, writer: Writer) -> Any:
    writer.count(value.size)
    if value.dtype not in _TAGS and value.dtype.kind in "iuf":  # A long double, or the other byte order.
        value = value.astype(float64 if value.dtype.kind == "f" else value.dtype.newbyteorder("="))
    if value.dtype.kind in "mMV" and writer.is_strict:
        return {"o": f"array of {value.dtype}"}
    if value.dtype not in _TAGS:
        writer.count(-value.size)
        return writer.node(value.tolist())
    writer.attach(value)
    return {_TAGS[value.dtype]: value.shape}


def _array_code(value: ndarray, layout: str) -> str:
    kind = "" if value.dtype.name in ("float64", "int64", "complex128") else f", dtype=np.{value.dtype.name}"
    if value.size > 12 and (value == value.flat[0]).all():
        text = f"np.full({value.shape}, {value.flat[0].item()!r}{kind})"
    elif value.size > MAX_PASTED:
        return f"<{value.dtype.name} {value.shape}: {value.min():.6g} … {value.max():.6g}>"
    elif not value.size:
        text = f"np.empty({value.shape}, dtype=np.{value.dtype.name})"
    else:
        text = f"np.array({value.tolist()}{kind})"
    text = text.replace("nan", "np.nan").replace("inf", "np.inf")
    if layout == "strided" and value.ndim:
        return f"np.repeat({text}, 2, axis=-1)[..., ::2]"
    return f"np.asfortranarray({text})" if layout == "F" and value.ndim > 1 else text

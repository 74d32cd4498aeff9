"""Finds the `ValueType` that handles a value."""

from typing import Any

from fenshu_student.values.code import Codes
from fenshu_student.values.mappings import Mappings
from fenshu_student.values.numbers import Numbers
from fenshu_student.values.others import Nothing, Opaques
from fenshu_student.values.plots import Plots
from fenshu_student.values.seeds import Seeds
from fenshu_student.values.sequences import Sequences
from fenshu_student.values.sets import Sets
from fenshu_student.values.strings import Strings
from fenshu_student.values.tables import Tables
from fenshu_student.values.tensors import Tensors
from fenshu_student.values.value_type import ValueType

# An object of a class that is not listed goes to the first of these that takes it.
TYPES = (
    Strings(),
    Sequences(),
    Mappings(),
    Sets(),
    Tables(),
    Tensors(),
    Numbers(),
    Plots(),
    Seeds(),
    Codes(),
    Nothing(),
    Opaques(),
)

BY_TAG = {tag: value_type for value_type in TYPES for tag in value_type.tags}
_BY_CLASS = {kind: value_type for value_type in TYPES for kind in value_type.classes}


def type_of(value: Any) -> ValueType:
    return _BY_CLASS.get(type(value)) or next(value_type for value_type in TYPES if value_type.takes(value))

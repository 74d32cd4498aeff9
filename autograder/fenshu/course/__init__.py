"""The authors' API: what `checks.py`, `mistakes.py` and `alternatives.py` import."""

from fenshu.course.arguments import Array, Frame, List, OneOf, Record, Rng, Scalar, String, Tensor, Tuple
from fenshu.course.inputs import Inputs
from fenshu.course.modules import Module
from fenshu.course.pairs import Backward, Forward
from fenshu.course.questions import (
    Choice,
    Criterion,
    Example,
    Group,
    Number,
    Question,
    Tolerance,
    Value,
    Written,
)
from fenshu.course.tested import Test, Tested
from fenshu.course.variants import alternative, mistake
from fenshu_student.cases.torch_uses import with_our_weights

__all__ = [
    "Array",
    "Backward",
    "Choice",
    "Criterion",
    "Example",
    "Forward",
    "Frame",
    "Group",
    "Inputs",
    "List",
    "Module",
    "Number",
    "OneOf",
    "Question",
    "Record",
    "Rng",
    "Scalar",
    "String",
    "Tensor",
    "Test",
    "Tested",
    "Tolerance",
    "Tuple",
    "Value",
    "Written",
    "alternative",
    "mistake",
    "with_our_weights",
]

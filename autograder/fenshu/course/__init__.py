"""The authors' API: what `checks.py`, `mistakes.py` and `alternatives.py` import."""

from fenshu.course.inputs import Array, Inputs, Scalar
from fenshu.course.questions import Choice, Example, Group, Number, Question, Tolerance
from fenshu.course.variants import alternative, mistake

__all__ = [
    "Array",
    "Choice",
    "Example",
    "Group",
    "Inputs",
    "Number",
    "Question",
    "Scalar",
    "Tolerance",
    "alternative",
    "mistake",
]

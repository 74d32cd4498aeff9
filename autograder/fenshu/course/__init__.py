"""The authors' API: what `checks.py`, `mistakes.py` and `alternatives.py` import."""

from fenshu.course.inputs import Array, Inputs, Scalar
from fenshu.course.questions import Choice, Example, Group, Number, Question
from fenshu.course.variants import alternative, mistake
from fenshu_student.compare import Tolerance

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

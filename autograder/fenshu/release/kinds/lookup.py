"""Finds the kind of a question from the class that its author declared it with."""

from typing import Any

from fenshu.course.assignment import Assignment
from fenshu.course.pairs import Backward, Forward
from fenshu.course.questions import Choice, Number, Question, Value, Written
from fenshu.course.tested import Tested
from fenshu.release.kinds.function import FunctionKind
from fenshu.release.kinds.kind import Kind
from fenshu.release.kinds.pair import BackwardKind, ForwardKind
from fenshu.release.kinds.short_answer import ChoiceKind, NumberKind
from fenshu.release.kinds.tested import TestedKind
from fenshu.release.kinds.variable import VariableKind
from fenshu.release.kinds.written import WrittenKind

_KINDS: dict[type, type[Kind[Any, Any]]] = {
    Forward: ForwardKind,
    Backward: BackwardKind,
    Question: FunctionKind,
    Value: VariableKind,
    Number: NumberKind,
    Choice: ChoiceKind,
    Written: WrittenKind,
    Tested: TestedKind,
}


def kind_of(assignment: Assignment, name: str) -> Kind[Any, Any]:
    question = assignment.questions[name]
    kind = next(kind for declared, kind in _KINDS.items() if isinstance(question, declared))
    return kind(assignment, name, question)

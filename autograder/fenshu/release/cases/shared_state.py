"""Gives every class a group in which another object has been used first.

Without it, a list that all objects share would pass, and then fail the later answers that use the class.
"""

from collections.abc import Sequence
from functools import partial

from fenshu.course.after_another import after_another_object
from fenshu.course.author_errors import AuthorError
from fenshu.release.cases.answers import Answers
from fenshu_student.cases.case import Case
from fenshu_student.values import codec
from fenshu_student.values.walk import count_numbers

_PUBLIC, _HIDDEN, _EASY_TO_READ = 3, 5, 4


def after_another(
    answers: Answers, public: Sequence[Case], ordinary: Sequence[Case]
) -> tuple[list[Case], list[Case]]:
    """Gives a few public cases and a few hidden ones, each of which repeats an ordinary case after another.

    It gives none if that changes what the reference does, whose objects are then meant to share something.
    """
    shown = sorted(_usable(public), key=lambda case: abs(count_numbers(case.arguments) - _EASY_TO_READ))
    chosen = shown[:_PUBLIC], _usable(ordinary)[-_HIDDEN:]
    try:
        first, second = (
            [*map(partial(_after, answers), cases, [*cases[1:], *cases[:1]])] for cases in chosen
        )
    except (AuthorError, _IsShared):
        return [], []
    return first, second


class _IsShared(Exception):
    pass


def _usable(cases: Sequence[Case]) -> list[Case]:
    return [case for case in cases if case.use and not (case.raises or case.is_traced)]


def _after(answers: Answers, case: Case, other: Case) -> Case:
    # A group with a `use` of its own may have other arguments too.
    earlier = other if codec.dumps(other.use) == codec.dumps(case.use) else case
    use = after_another_object(case.use, earlier.arguments)
    repeated = answers.solved(answers.case_of(case.arguments, answers.question.place, use))
    before = getattr(answers.answer_to(case), "value", None)
    after = getattr(answers.answer_to(repeated), "value", None)
    if codec.dumps(before) != codec.dumps(after):
        raise _IsShared
    return repeated

"""Gives every class a group in which another object has been used first.

Without it, a list that all objects share would pass, and then fail the later answers that use the class.
"""

from fenshu.course.after_another import after_another_object
from fenshu.course.groups import APART, titles
from fenshu.course.questions import Group
from fenshu.release.cases import CaseSource

_SIZES_OF_THE_EARLIER = [3] * 5


def shared_state_group(source: CaseSource) -> dict[str, Group]:
    """Gives none if the author has written a group of that name, or removed it."""
    question = source.question
    if not question.use or not callable(question.inputs) or APART in question.groups:
        return {}
    drawn = source.draw(f"{APART}/earlier", Group(question.inputs), _SIZES_OF_THE_EARLIER)
    earlier = next((case.arguments for case in drawn if not case.raises), None)
    if earlier is None:
        return {}
    use = after_another_object(question.use, earlier)
    return {APART: Group(question.inputs, titles.in_every_language(APART), weight=0.5, cases=5, use=use)}

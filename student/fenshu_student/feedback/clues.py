"""A line to show the student, and how one is chosen from the edits that mend an answer."""

from collections import Counter
from typing import NamedTuple

from fenshu_student.cases.observation import CodeLine
from fenshu_student.feedback.surveys import Candidate
from fenshu_student.source.expression_edits import UNLIKELY
from fenshu_student.source.wider_edits import BROAD

_OF_BRANCHES = ("stops_early", "needless_condition")
# Where edits of several kinds mend one line, the first of these names the slip.
_MOST_TELLING = (
    "minus_zero", "boundary", "dtype", "wrong_axis", "sum_or_mean", "epsilon", "clipping", "lost_root",
    "other_start", "term", "sign", "off_by_one", "other_constant",
)  # fmt: skip


class Clue(NamedTuple):
    line: CodeLine | None
    reason: str
    """The key of its phrase."""
    kind: str = ""
    part: str = ""
    """The part of the result that the line is about, if not the whole."""


def clue_from(mending: list[Candidate]) -> Clue:
    """Gives the line that most of these edits share, and their kind if they agree on it."""
    # A slip inside a branch that could be left out is still on its own line.
    precise = [edit for edit in mending if edit.kind not in _OF_BRANCHES] or mending
    ((line, _),) = Counter(edit.line for edit in precise).most_common(1)
    kinds = {edit.kind for edit in mending if edit.line == line}
    is_alone = any(edit.places == 1 for edit in precise if edit.line == line)
    reason = "line_mends" if is_alone else "line_mends_everywhere"
    if "boundary" in kinds:
        kinds -= {"comparison", *_OF_BRANCHES}
    elif any(edit.kind == "stops_early" for edit in mending):
        kinds.add("stops_early")
    # Many edits mend only by keeping a branch from running.
    for kind in _OF_BRANCHES:
        if kind in kinds:
            return Clue(line, reason, kind)
    # A far-fetched edit finds the line but not the reason.
    is_telling = mending[0].rank != UNLIKELY or kinds <= {"dtype", "transposition", "lost_keepdims"}
    if mending[0].rank < BROAD:
        for other in {edit.line for edit in mending}:
            kinds &= {edit.kind for edit in mending if edit.line == other}
    kinds.discard("")
    named = [*kinds] if len(kinds) == 1 else [kind for kind in _MOST_TELLING if kind in kinds]
    return Clue(line, reason, named[0] if is_telling and named else "")

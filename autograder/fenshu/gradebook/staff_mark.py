"""A mark that staff gave, what it rested on, and what becomes of it when that changes."""

from collections.abc import Mapping
from typing import NamedTuple

import msgspec

from fenshu.gradebook.records import EXTRA, TOTAL, KeptUpload, Outline, number


class Basis(msgspec.Struct, frozen=True, gc=False):
    """What staff have before them when they give a mark."""

    files: str
    """The id of the upload that counts."""
    answer: str
    """The digest of the answer in it, if that is known."""
    points: float
    automatic: float | None = None
    """The grader's own score."""
    rubric: dict[str, float] = {}
    """The points of each criterion, by its id."""
    is_blank: bool = False

    def has_answer_of(self, other: "Basis") -> bool:
        return self.files == other.files or bool(self.answer and self.answer == other.answer)

    def score_of(self, ticks: Mapping[str, bool]) -> float:
        return round(sum(points for id, points in self.rubric.items() if ticks.get(id)), 2)


def basis_of(upload: KeptUpload, question: str, outline: Outline) -> Basis:
    """During a regrade the outline is new and the scores are not. Staff have seen the scores."""
    marks = upload.scores.marks if upload.scores else {}
    mark, points = marks.get(question), outline.points_of(question)
    if question == TOTAL and marks and upload.files and not outline.points_possible:
        points = round(sum(part.points for part in marks.values()), 2)
    if mark is None:
        return Basis(upload.files, "", points)
    points = mark.points if upload.files else points
    return Basis(
        upload.files, mark.answer, points, mark.score, dict(mark.rubric), mark.outcome == "unattempted"
    )


class Change(NamedTuple):
    """Why a mark goes back to a person."""

    label: str
    reason: str
    holds_mark: bool
    """If so, the mark does not count until they have saved it again."""


class StaffMark(msgspec.Struct, frozen=True, gc=False):
    score: float | None
    comment: str
    basis: Basis
    ticks: dict[str, bool] = {}
    """Whether each criterion was met, by its id. It is empty if the rubric was not used."""
    is_from_review: bool = False
    replaced: tuple[tuple[float | None, str], ...] = ()
    """The scores and comments that its row had before fenshu changed it."""
    is_reweighted: bool = False
    """Whether its score comes from a change of the rubric."""
    marker: str = ""
    """Who gave it. It is empty for a mark from before markers were recorded."""

    @property
    def is_empty(self) -> bool:
        """An empty mark only records that the review took a mark back."""
        return self.score is None and not self.comment

    @property
    def is_by_rubric(self) -> bool:
        return bool(self.ticks) and self.score == self.basis.score_of(self.ticks)

    def following(self, now: Basis) -> "StaffMark":
        """Gives the mark under today's rubric, if its ticks settle that."""
        is_settled = self.is_by_rubric and now.rubric and now.rubric.keys() <= self.ticks.keys()
        if not is_settled or now.rubric == self.basis.rubric:
            return self
        basis = msgspec.structs.replace(self.basis, points=now.points, rubric=now.rubric)
        score = now.score_of(self.ticks)
        if score == self.score:
            return msgspec.structs.replace(self, basis=basis)
        rows = dict.fromkeys([*self.replaced, (self.score, self.comment)])
        replaced = tuple(row for row in rows if row != (score, self.comment))
        return msgspec.structs.replace(self, score=score, basis=basis, replaced=replaced, is_reweighted=True)

    def change(self, question: str, now: Basis) -> Change | None:
        """Gives the gravest change since the mark, which `following` has already brought up to date."""
        then, score = self.basis, self.score
        if question == EXTRA:
            return None
        is_same_answer = then.has_answer_of(now)
        if score and now.is_blank and not (is_same_answer or then.is_blank):
            return Change("answer changed", "Staff marked an earlier answer, and this one is blank", True)
        if self.is_by_rubric and now.rubric.keys() - self.ticks.keys():
            return Change("rubric changed", "The rubric has a new criterion", True)
        if score and now.points != then.points:
            reason = f"The mark was out of {number(then.points)}, and the maximum is now {number(now.points)}"
            return Change("points changed", reason, True)
        if not is_same_answer:
            return Change("answer changed", "Staff marked an earlier answer", False)
        if score is None:
            return None
        if now.rubric != then.rubric:
            return Change("rubric changed", "The score was typed under an earlier rubric", False)
        if now.automatic is not None and now.automatic not in (then.automatic, score):
            if now.automatic > score:
                return Change("tests changed", "The tests now give more than staff did", True)
            return Change("tests changed", "The tests give another score than when staff marked it", False)
        return None

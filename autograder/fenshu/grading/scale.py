"""A total that is scaled to the `points_possible` of `assignment.toml`. Questions keep their own points."""

from typing import NamedTuple

from fenshu_student.language import Phrasebook

_say = Phrasebook(
    scaled="The questions add up to {points:g} points. Your total is scaled to be out of {maximum:g}."
)


class Scale(NamedTuple):
    points: float
    """The sum of the questions' points."""
    points_possible: float | None = None

    @property
    def maximum(self) -> float:
        return self.points_possible or self.points

    @property
    def factor(self) -> float:
        return self.maximum / self.points if self.points else 1

    def total(self, score: float) -> float:
        return round(score * self.factor, 2)

    def notices(self, language: str) -> list[str]:
        if self.factor == 1:
            return []
        return [_say(language, "scaled", points=self.points, maximum=self.maximum)]

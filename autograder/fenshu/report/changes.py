"""Whose marks a regrade changed."""

from collections.abc import Mapping
from dataclasses import dataclass
from typing import NamedTuple

from fenshu.report.marks import Row, number


@dataclass(frozen=True)
class Standing:
    """A submission's marks, as kept from one run to the next."""

    grade: str
    """The total, or the status where there is none."""
    scores: dict[str, float | None]


class Change(NamedTuple):
    submission: str
    before: str
    after: str
    questions: tuple[str, ...]


_ABSENT = Standing("absent", {})


def standing_of(row: Row) -> Standing:
    return Standing(number(row.total) or row.status, {question: m.score for question, m in row.marks.items()})


def changes_between(before: Mapping[str, Standing], after: Mapping[str, Standing]) -> list[Change]:
    changes = []
    for key in sorted(before.keys() | after.keys(), key=lambda key: (key.casefold(), key)):
        old, new = before.get(key, _ABSENT), after.get(key, _ABSENT)
        if old != new:
            compared = {**new.scores, **old.scores} if old.scores and new.scores else {}
            questions = tuple(q for q in compared if old.scores.get(q) != new.scores.get(q))
            changes.append(Change(key, old.grade, new.grade, questions))
    return changes

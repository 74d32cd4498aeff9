"""One student's total, from their work in each assignment. Nothing here reads a file."""

from collections.abc import Mapping, Set
from dataclasses import dataclass

from fenshu.totals.gradebooks import Work


@dataclass(frozen=True)
class Rules:
    points: Mapping[str, float]
    """The maximum of each assignment."""
    weights: Mapping[str, float]
    drop: int = 0
    free_days: int = 0

    def without(self, excused: Set[str]) -> "Rules":
        """Gives the rules for a student who is excused from these. One assignment is always left to count."""
        weights = {name: weight for name, weight in self.weights.items() if name not in excused}
        drop = min(self.drop, max(0, sum(map(bool, weights.values())) - 1))
        return Rules(self.points, weights, drop, self.free_days)


@dataclass(frozen=True)
class Total:
    marks: Mapping[str, float | None]
    """For each assignment that was handed in, with the free days applied. None if it has no mark yet."""
    free_days: Mapping[str, int]
    dropped: tuple[str, ...] = ()
    earned: float | None = None
    """None while any mark is awaited."""
    possible: float | None = None


def total_of(works: Mapping[str, Work], rules: Rules) -> Total:
    free_days = _free_days(works, rules.free_days)
    marks = {name: _mark(work, free_days.get(name, 0)) for name, work in works.items()}
    if any(mark is None and rules.weights[name] for name, mark in marks.items()):
        return Total(marks, free_days)
    earned = {
        name: (marks.get(name) or 0) * (weight / rules.points[name] if rules.points[name] else 1)
        for name, weight in rules.weights.items()
    }
    dropped = best_to_drop(earned, rules) if rules.drop else ()
    kept = [name for name in earned if name not in dropped]
    return Total(
        marks,
        free_days,
        dropped,
        sum(earned[name] for name in kept),
        sum(rules.weights[name] for name in kept),
    )


def _free_days(works: Mapping[str, Work], left: int) -> dict[str, int]:
    """Spends them on the first late days that cost anything, in the order of the due times."""
    late = [
        (work.outline.late.due.timestamp(), name, work.grade.days_late)
        for name, work in works.items()
        if work.outline.late and work.grade and work.grade.days_late and work.grade.late_cost
    ]
    spent = {}
    for _, name, days in sorted(late):
        if left:
            spent[name] = min(left, days)
            left -= spent[name]
    return spent


def _mark(work: Work, free_days: int) -> float | None:
    grade, outline = work.grade, work.outline
    if grade is None or grade.total is None:
        return None
    if not (free_days and outline.late and grade.days_late):
        return grade.total
    # Lateness stops at a total of 0, so it may have taken less than its cost.
    on_time = outline.scale.total(sum(mark.score or 0 for mark in grade.marks.values()))
    cost = outline.late.cost(grade.days_late - free_days, outline.points)
    return round(max(0, on_time - cost) + grade.extra, 2)


def best_to_drop(earned: Mapping[str, float], rules: Rules) -> tuple[str, ...]:
    """Gives the choice that leaves the best percentage, so that a better mark never lowers a total.

    Each round drops what falls furthest below the last round's percentage, until that stops rising.
    """
    weights = {name: weight for name, weight in sorted(rules.weights.items()) if weight}
    share = -1.0
    best: list[str] = []
    while True:
        dropped = sorted(weights, key=lambda name: earned[name] - share * weights[name])[: rules.drop]
        kept = [name for name in earned if name not in dropped]
        new = sum(earned[name] for name in kept) / sum(rules.weights[name] for name in kept)
        if new <= share:
            return tuple(name for name in earned if name in best)
        share, best = new, dropped

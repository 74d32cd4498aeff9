"""Judges a random answer by the distribution of its draws, so that any right way of drawing passes.

Each draw is described by a few numbers. For each of those and each of a few edges, the share of an answer's
draws up to the edge is compared with that of the reference's. If both draw alike, the count is
hypergeometric, and Hoeffding's bound says how seldom it lies as far out. No approximation is involved.
"""

from dataclasses import dataclass
from math import log
from typing import Any, NamedTuple

import numpy as np

from fenshu_student.cases.case import Case

FIRST_ENTRIES = 6
_SUMMARIES = "kind size any last least most sum spread distinct gap product roughness parts pairing"
FEATURES = (*["entry"] * FIRST_ENTRIES, *_SUMMARIES.split())
SIZE = FEATURES.index("size")
_OF_FORM = (FEATURES.index("kind"), SIZE, FEATURES.index("parts"))
EDGES = 22
MAX_CASES = 100
# This is the chance that a right answer fails on any of a question's cases.
FALSE_ALARM = 1e-6
REFERENCE_TIMES = 5


class Departure(NamedTuple):
    """Where an answer's draws differ most from the reference's."""

    feature: int
    edge: float
    got: float
    want: float
    """The shares up to the edge."""


def expected_of(sample: dict[str, Any], draws: int) -> dict[str, Any]:
    """Gives what is stored of the reference's sample. Its first `draws` choose the edges, and the rest are counted."""
    pilot, counted = sample["features"][:draws], sample["features"][draws:]
    marks = np.quantile(pilot, np.linspace(0, 1, EDGES - 1), axis=0, method="lower").T
    # An edge lies a little off each value, so that rounding cannot carry a draw across it.
    margin = 1e-7 * np.abs(marks) + 1e-7 * np.abs(pilot[:, :FIRST_ENTRIES]).max() + 1e-12
    edges = np.column_stack([marks[:, :1] - margin[:, :1], marks + margin])
    return {
        "edges": edges,
        "counts": _counts(counted, edges),
        "draws": len(counted),
        "follows_seed": sample["follows_seed"],
    }


def departure(expected: dict[str, Any], features: np.ndarray) -> Departure | None:
    threshold = log(2 * expected["edges"].size * MAX_CASES / FALSE_ALARM)
    ours, theirs = _counts(features, expected["edges"]), expected["counts"]
    got, want = ours / len(features), theirs / expected["draws"]
    pooled = (ours + theirs) / (len(features) + expected["draws"])
    with np.errstate(all="ignore"):
        evidence: Any = len(features) * sum(
            np.nan_to_num(a * np.log(a / b)) for a, b in ((got, pooled), (1 - got, 1 - pooled))
        )
    if np.max(evidence) <= threshold:
        return None
    # Draws of another form differ in every feature, and only the form says why.
    for feature in _OF_FORM:
        if np.max(evidence[feature]) > threshold:
            evidence[np.arange(len(FEATURES)) != feature] = 0
            break
    # Of the features with about equal evidence, the first is the easiest to explain.
    feature, edge = np.argwhere(evidence > max(threshold, 0.8 * np.max(evidence)))[0]
    return Departure(
        int(feature), float(expected["edges"][feature, edge]), got[feature, edge], want[feature, edge]
    )


def fixed_size(expected: dict[str, Any]) -> int | None:
    """Gives the number of values in a right draw, if that never varies."""
    (low, high, *_), (below, within, *_) = expected["edges"][SIZE], expected["counts"][SIZE]
    return round(high) if high - low < 1 and (below, within) == (0, expected["draws"]) else None


def _counts(features: np.ndarray, edges: np.ndarray) -> np.ndarray:
    counts: np.ndarray = (features[:, :, None] <= edges).sum(axis=0)
    return counts


@dataclass(frozen=True)
class SameDistribution:
    draws: int
    has_one_right_value = False

    def features_in(self, value: Any) -> np.ndarray | None:
        """Gives None if a worker sent something else."""
        features = value.get("features") if type(value) is dict else None
        is_whole = type(features) is np.ndarray and features.shape == (self.draws, len(FEATURES))
        return features if is_whole and features.dtype == float else None  # type: ignore[union-attr]

    def objection(self, case: Case, value: Any) -> Any:
        features = self.features_in(value)
        if features is None:
            return "other_kind_of_draw"
        if found := departure(case.expected, features):
            return found
        if case.expected["follows_seed"] and value.get("follows_seed") is not True:
            return "ignores_the_seed"
        return None

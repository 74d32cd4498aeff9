"""The dropping of marks, against a search of every choice."""

import itertools
import random

import pytest

from fenshu.totals.rules import Rules, best_to_drop


def test_the_dropped_marks_leave_the_best_percentage():
    draw = random.Random(0)
    for _ in range(300):
        weights = {name: draw.choice([1, 5, 20, 100]) for name in "abcdef"}
        earned = {name: weight * draw.randint(0, 6) / 5 for name, weight in weights.items()}
        drop = draw.randint(1, 5)
        shares = {
            kept: sum(map(earned.get, kept)) / sum(map(weights.get, kept))
            for kept in itertools.combinations(weights, 6 - drop)
        }
        dropped = best_to_drop(earned, Rules(weights, weights, drop))
        assert shares[tuple(name for name in weights if name not in dropped)] == pytest.approx(
            max(shares.values())
        )

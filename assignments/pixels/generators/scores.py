"""Scores for `softmax`, with labels for `cross_entropy`, and a margin for `hinge_loss`."""

from collections.abc import Callable

import numpy as np

from .common import FULL, READABLE, Arguments, Rng, between, one_of, unequal_lengths

Draw = Callable[[Rng, int], Arguments]

MOST = 10_000


def _mild(rng: Rng, size: int, shape: list[int]) -> np.ndarray:
    """Within 2 of zero, and never equal within a row."""
    if size > READABLE or shape[1] > 40:
        return rng.uniform(-2, 2, shape)
    return np.array([rng.choice(41, shape[1], replace=False) - 20 for _ in range(shape[0])]) / 10


def _batch(rng: Rng, size: int) -> np.ndarray:
    return _mild(rng, size, unequal_lengths(rng, size, 2))


def _moved(scores: np.ndarray, offset: np.ndarray | float) -> np.ndarray:
    return np.clip(scores + offset, -MOST, MOST).round(6)


def typical(rng: Rng, size: int) -> Arguments:
    return (_batch(rng, size),)


def size_one(rng: Rng, size: int) -> Arguments:
    return (_mild(rng, size, one_of(rng, [1, size + 1], [1, size + 2], [size + 1, 1], [1, 1])),)


def square(rng: Rng, size: int) -> Arguments:
    return (_mild(rng, size, [size + 1, size + 1]),)


def large(rng: Rng, size: int) -> Arguments:
    rows, classes = (500, 100) if size == FULL else (3, 100) if size == 1 else (257, 3)
    # Rows repeat, so that the bundle can compress what each known mistake returns.
    return (rng.choice(rng.uniform(-2, 2, (13, classes)), rows),)


def ties(rng: Rng, size: int) -> Arguments:
    return (rng.integers(-1, 2, unequal_lengths(rng, size, 2)) * 1.0,)


def integers(rng: Rng, size: int) -> Arguments:
    rows, classes = unequal_lengths(rng, size, 2)
    return (np.array([rng.permutation(classes + 2)[:classes] - 2 for _ in range(rows)]),)


def wide(rng: Rng, size: int) -> Arguments:
    """Probabilities small enough for a floor or a threshold to show."""
    return ((_batch(rng, size) * one_of(rng, 3, 6, 10)).round(6),)


def far_from_zero(rng: Rng, size: int) -> Arguments:
    """Close scores at a great height or depth, also where exp() is only just in range."""
    edge = one_of(rng, 707.7, -742, between(rng, 100, 700), -between(rng, 100, 700))
    offset = (MOST - 2, 2 - MOST, edge, between(rng, 800, 9000), -between(rng, 800, 9000))[size % 5]
    return (_moved(_batch(rng, size), one_of(rng, offset, offset, -offset)),)


def edge_of_exp(rng: Rng, size: int) -> Arguments:
    """Each power is finite and above 0, but their sum overflows, or they have hardly a digit left."""
    scores = _batch(rng, size) / 10
    return (_moved(scores, one_of(rng, 709.5, -742)),)


def far_rows(rng: Rng, size: int) -> Arguments:
    scores = _batch(rng, size)
    offsets = rng.integers(-9, 10, (len(scores), 1)) * 1000
    offsets[:2, 0] = one_of(rng, (MOST - 2, 2 - MOST), (2 - MOST, MOST - 2), (0, -900), (0, 2000))
    return (_moved(scores, offsets),)


def whole_range(rng: Rng, size: int) -> Arguments:
    scores = rng.uniform(-MOST, MOST, unequal_lengths(rng, size, 2)).round(1)
    if size % 2:
        scores[0, :2] = rng.permutation([-MOST, MOST])
    return (scores,)


def tiny(rng: Rng, size: int) -> Arguments:
    return (_batch(rng, size) / one_of(rng, 1e2, 1e4, 1e5),)


def mixed(rng: Rng, size: int) -> Arguments:
    """Corners together: one row or column, integers, ties and great magnitudes."""
    (scores,) = one_of(rng, far_from_zero, far_rows, whole_range)(rng, size)
    scores = one_of(rng, scores, scores, scores[:1], scores[:, :1], scores[:, [0, 1, 0]])
    return (one_of(rng, scores, scores.astype(np.int64), scores.astype(np.int64)),)


def any_of(*draws: Draw) -> Draw:
    return lambda rng, size: one_of(rng, *draws)(rng, size)


def vector(draw: Draw) -> Draw:
    return lambda rng, size: (draw(rng, size)[0][0],)


def labelled(draw: Draw) -> Draw:
    def with_labels(rng: Rng, size: int) -> Arguments:
        (scores,) = draw(rng, size)
        return scores, rng.integers(0, scores.shape[1], len(scores))

    return with_labels


def with_margin(draw: Draw, *margins: float) -> Draw:
    return lambda rng, size: (*labelled(draw)(rng, size), one_of(rng, *margins))


def leading(rng: Rng, size: int) -> Arguments:
    """The loss is nearly 0, so anything added to it shows."""
    scores, labels = labelled(typical)(rng, size)
    scores[np.arange(len(labels)), labels] = one_of(rng, 6, 9, 12, 15, 18, 40)
    return scores, labels


def trailing(rng: Rng, size: int) -> Arguments:
    """The right class's probability is below any epsilon. Near 744 it is float64's last step before 0."""
    scores, labels = labelled(typical)(rng, size)
    gap = one_of(rng, between(rng, 80, 600), 744, between(rng, 800, 9000), between(rng, 800, 9000))
    scores[0, labels[0]] = (np.delete(scores[0], labels[0]).max() - gap).round(1)
    return scores, labels

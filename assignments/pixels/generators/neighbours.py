"""Training images, labels, queries and k, for `knn_predict`."""

from collections.abc import Callable

import numpy as np

from .common import FULL, Arguments, Rng, between, one_of, unequal_lengths
from .votes import digit_labels, spread_labels


def _ties(train: np.ndarray, labels: np.ndarray, query: np.ndarray, k: int) -> tuple[bool, bool]:
    """Whether distances tie across the k-th place, and whether the vote is tied."""
    distances = np.abs(train - query).reshape(len(train), -1).sum(axis=1)
    order = np.argsort(distances, kind="stable")
    votes = np.bincount(labels[order[:k]])
    across = k < len(train) and distances[order[k - 1]] == distances[order[k]]
    return bool(across), bool((votes == votes.max()).sum() > 1)


def _draw(
    rng: Rng,
    n: int,
    m: int,
    k: int,
    image: tuple[int, ...],
    *,
    brightest: int = 99,
    dtype: type = np.int64,
    pool: Callable[[Rng], np.ndarray] = digit_labels,
    ties: tuple[bool, bool] = (False, False),
) -> Arguments:
    """Keeps only the queries that have exactly these ties."""
    while True:
        train = rng.integers(0, brightest, (n, *image), endpoint=True)
        labels = rng.choice(pool(rng), n)
        candidates = rng.integers(0, brightest, (4 * m, *image), endpoint=True)
        if rng.random() < 0.2:
            candidates[0] = rng.choice(train)
        queries = [query for query in candidates if _ties(train, labels, query, k) == ties]
        if len(queries) >= m:
            return train.astype(dtype), labels, np.array(queries[:m], dtype), k


def _counts(rng: Rng, size: int) -> tuple[int, int, int]:
    n = 3 + 2 * size
    return n, between(rng, 2, 2 + size // 3), one_of(rng, 1, 3, 3, between(rng, 2, min(n - 2, 8)))


def _flat(rng: Rng, size: int) -> tuple[int]:
    return (between(rng, 2, 2 + size),)


def _folded(rng: Rng, size: int) -> tuple[int, ...]:
    height, width = unequal_lengths(rng, min(size, 3), 2)
    return one_of(rng, (height, width), (height, height), (height, width, 3), (2, 1, 2, width))


def typical(rng: Rng, size: int) -> Arguments:
    return _draw(rng, *_counts(rng, size), _flat(rng, size))


def images(rng: Rng, size: int) -> Arguments:
    return _draw(rng, *_counts(rng, size), _folded(rng, size))


def ends(rng: Rng, size: int) -> Arguments:
    n = size + 2
    n, m, k, pixels = one_of(rng, (1, 2, 1, 2), (n, 1, 1, 3), (n, 2, n, 2), (n, 2, 1, 1), (4, 4, 1, 4))
    return _draw(rng, n, m, k, (pixels,))


def large(rng: Rng, size: int) -> Arguments:
    return _draw(rng, 50, 10, between(rng, 3, 30), (64 if size == FULL else 12,), brightest=255)


def unsigned(rng: Rng, size: int) -> Arguments:
    pixels = (64,) if size == FULL else _flat(rng, size)
    return _draw(rng, *_counts(rng, size), pixels, brightest=255, dtype=np.uint8)


def large_labels(rng: Rng, size: int) -> Arguments:
    return _draw(rng, *_counts(rng, size), _flat(rng, size), pool=spread_labels)


def tied_votes(rng: Rng, size: int) -> Arguments:
    n, m, _ = _counts(rng, size)
    pool = one_of(rng, digit_labels, spread_labels)
    return _draw(rng, n, m, between(rng, 2, min(n - 1, 7)), _flat(rng, size), pool=pool, ties=(False, True))


def tied_distances(rng: Rng, size: int) -> Arguments:
    # Some sorts are stable by accident up to 16 items.
    n = one_of(rng, 5, 20) if size == 1 else min(50, 14 + 4 * size)
    return _draw(rng, n, 4, one_of(rng, 1, 3, n // 4), (2,), brightest=2, ties=(True, False))


def mixed(rng: Rng, size: int) -> Arguments:
    n, m, k = _counts(rng, size)
    image = (8, 8) if size == FULL else _folded(rng, size)
    train, queries = (255 * rng.integers(0, 2, (count, *image), np.uint8) for count in (n, m))
    return train, rng.choice(spread_labels(rng), n), queries, one_of(rng, k, k + 1, n)

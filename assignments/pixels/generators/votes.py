"""Distances, labels and k, for `knn_vote`. Only the generators named after a tie draw one."""

from math import ceil

import numpy as np

from .common import FULL, Arguments, Rng, between, one_of

FARTHEST = 1e6
MAX_NEIGHBOURS = 2000


def digit_labels(rng: Rng) -> np.ndarray:
    return rng.permutation(10)[: between(rng, 4, 7)]


def spread_labels(rng: Rng) -> np.ndarray:
    """From the whole range, and often its two ends."""
    ends = [0, 999, one_of(rng, 255, 256, 998)]
    return rng.permutation(np.unique([*ends, *rng.integers(0, 1000, 2)]))


def _narrow_win(rng: Rng, n: int, k: int, pool: np.ndarray) -> np.ndarray:
    """Labels from near to far. The winner leads by one vote, so one voter more or fewer often shows."""
    winner, rival, *others = pool
    if rival > winner and rng.random() < 0.6:
        winner, rival = rival, winner
    votes = between(rng, ceil((k - 1) / len(pool)), (k - 1) // 2) if k > 2 else 0
    rest = np.resize(others, k - 2 * votes - 1) if k > 2 else [winner] * (k - 1)
    voters = np.array([*rng.permutation([*[winner, rival] * votes, *rest]), winner], dtype=np.int64)
    # Other labels lie beyond, so that different mistakes give different answers.
    beyond = rng.choice(others, n - k)
    if rng.random() < 0.7:
        beyond[:1] = rival
    return np.concatenate([rng.permutation(voters) if rng.random() < 0.5 else voters, beyond])


def _rising(rng: Rng, n: int) -> np.ndarray:
    return np.cumsum(rng.integers(10, 40, n)) / 10


def _shuffled(rng: Rng, distances: np.ndarray, labels: np.ndarray, k: int) -> Arguments:
    order = rng.permutation(len(labels))
    return distances[order], labels[order], k


def _n_and_k(rng: Rng, size: int) -> tuple[int, int]:
    k = between(rng, 3, 2 + size)
    return k + between(rng, 1, 1 + size), k


def typical(rng: Rng, size: int) -> Arguments:
    n, k = _n_and_k(rng, size)
    return _shuffled(rng, _rising(rng, n), _narrow_win(rng, n, k, digit_labels(rng)), k)


def ends_of_k(rng: Rng, size: int) -> Arguments:
    n = size + 2
    n, k = one_of(rng, (1, 1), (n, 1), (n, 2), (n, n), (n, n), (n, n - 1))
    return _shuffled(rng, _rising(rng, n), _narrow_win(rng, n, k, digit_labels(rng)), k)


def large(rng: Rng, size: int) -> Arguments:
    if size == FULL:
        # Only the very last voter decides, and only if the counts are wider than a byte.
        winner, rival, other = np.sort(digit_labels(rng))[[2, 1, 0]]
        labels = np.repeat([rival, other, winner, other], [511, 177, 512, MAX_NEIGHBOURS - 1200])
        return _shuffled(rng, _rising(rng, MAX_NEIGHBOURS), labels, 1200)
    n = between(rng, 40, 150)
    k = between(rng, 5, n - 1)
    return _shuffled(rng, _rising(rng, n), _narrow_win(rng, n, k, digit_labels(rng)), k)


def large_labels(rng: Rng, size: int) -> Arguments:
    n, k = _n_and_k(rng, size)
    labels = _narrow_win(rng, n, k, spread_labels(rng))
    winner, end = np.bincount(labels[:k]).argmax(), (999, 0, labels[0])[size % 3]
    swapped = np.where(labels == winner, end, np.where(labels == end, winner, labels))
    return _shuffled(rng, _rising(rng, n), swapped, k)


def extreme_distances(rng: Rng, size: int) -> Arguments:
    n, k = _n_and_k(rng, size)
    steps = np.arange(n)
    distances = one_of(rng, steps * 1.0, (FARTHEST * steps / (n - 1)).round(), FARTHEST - steps[::-1])
    k = one_of(rng, k, k, n, 1)
    return _shuffled(rng, distances, _narrow_win(rng, n, k, digit_labels(rng)), k)


def close_distances(rng: Rng, size: int) -> Arguments:
    """In a clear order, which rounding, an epsilon or float32 would lose."""
    n, k = _n_and_k(rng, size)
    steps = np.arange(1, n + 1)
    distances = one_of(rng, steps / 1e10, (5 + steps / 1e8).round(8), (999_999 + steps / 1e3).round(3))
    return _shuffled(rng, distances, _narrow_win(rng, n, k, digit_labels(rng)), k)


def tied_votes(rng: Rng, size: int) -> Arguments:
    pool = one_of(rng, digit_labels, spread_labels)(rng)
    tied, votes = between(rng, 2, min(len(pool), 2 + size // 2)), between(rng, 1, 1 + (size + 2) // 4)
    outvoted = np.repeat(pool[tied:][: size // 3], votes - 1)
    voters = rng.permutation(np.concatenate([np.repeat(pool[:tied], votes), outvoted]))
    labels = np.concatenate([voters, rng.choice(pool, between(rng, 1, size))])
    return _shuffled(rng, _rising(rng, len(labels)), labels, len(voters))


def tied_distances(rng: Rng, size: int) -> Arguments:
    """A few whole distances, with a tie across the k-th place and a clear vote."""
    n, k = _n_and_k(rng, size)
    k = one_of(rng, k, k, 1)
    distances = np.sort(rng.integers(1, 4, n)) * 1.0
    distances[k] = distances[k - 1]
    distances = rng.permutation(distances)
    ranks = np.argsort(np.argsort(distances, kind="stable"))
    return distances, _narrow_win(rng, n, k, digit_labels(rng))[ranks], k


def long_tied_distances(rng: Rng, size: int) -> Arguments:
    """Any choice among the tied but the right one elects the rival, however a sort may shuffle them."""
    n = MAX_NEIGHBOURS if size == FULL else between(rng, 18, 12 + 8 * size)
    winner, rival, other = digit_labels(rng)[:3]
    taken = between(rng, 3, min(n // 4, 40))
    tie = one_of(rng, 2.0, FARTHEST)
    places = np.array([0, *rng.permutation(np.arange(1, n))])
    nearer, tied, farther = np.split(places, [taken - 1, n if tie == FARTHEST else n - n // 4])
    distances, labels = np.full(n, tie), np.full(n, rival)
    distances[nearer], distances[farther] = 1, tie + 1
    labels[np.sort(tied)[:taken]], labels[farther] = winner, other
    return distances, labels, 2 * taken - 1


def both_ties(rng: Rng, size: int) -> Arguments:
    n = 3 * size + 1
    distances = rng.integers(0, one_of(rng, 1, 2, 4), n) * one_of(rng, 1.0, FARTHEST / 4)
    labels = rng.choice(spread_labels(rng), n)
    return distances, labels, one_of(rng, n, between(rng, 2, n), between(rng, 2, n))

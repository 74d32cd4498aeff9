"""Inputs that a plain description cannot give."""

from collections.abc import Callable

import numpy as np
import pandas as pd
from numpy.random import Generator


def pixel_rows(rng: Generator, size: int) -> tuple[np.ndarray, np.ndarray]:
    # All three lengths grow with the size, so a loop over any of them shows.
    n, m, d = rng.integers((size + 1) // 2, size + 1, 3)
    return rng.integers(0, 256, (n, d)).astype(float), rng.integers(0, 256, (m, d)).astype(float)


def one_thin_side(rng: Generator, size: int) -> tuple[np.ndarray, np.ndarray]:
    A, B = pixel_rows(rng, size)
    return [(A[:1], B), (A, B[:1]), (A[:, :1], B[:, :1])][rng.integers(3)]


def black_and_white(rng: Generator, size: int) -> tuple[np.ndarray, np.ndarray]:
    A = rng.choice([0.0, 255.0], (size, size))
    return A, rng.permutation(A)


def smooth_function(rng: Generator, size: int) -> tuple[Callable[[np.ndarray], float], np.ndarray]:
    """Each function couples the entries, so one that is left nudged spoils the others' slopes."""
    count = min(size, 12)
    rows = rng.choice([divisor for divisor in range(1, count + 1) if count % divisor == 0])
    shape = (count,) if rng.random() < 0.5 else (rows, count // rows)
    a = rng.uniform(-1, 1, shape).round(1)
    functions = [
        lambda v: np.sum(a * v) ** 2 + np.sum(v),
        lambda v: np.sin(np.sum(a * v)) + np.sum(v**3),
        lambda v: np.log(np.sum(np.exp(v + a))),
    ]
    return functions[rng.integers(3)], rng.uniform(-3, 3, shape).round(2)


def with_stray_label(rng: Generator, size: int, is_negative: bool) -> tuple[np.ndarray, int]:
    classes = int(rng.integers(1, size + 1))
    labels = rng.integers(0, classes, size)
    beyond = rng.choice([0, rng.integers(950)])
    labels[rng.integers(size)] = -1 - beyond if is_negative else classes + beyond
    return labels, classes


def batch_request(rng: Generator, size: int) -> tuple[int, int, Generator]:
    # Nearly any way of drawing is fair for one index, or for all but one.
    n = min(50, size + 2)
    return n, int(rng.integers(2, n - 1)), np.random.default_rng(rng.integers(1000))


def one_or_all(rng: Generator, size: int) -> tuple[int, int, Generator]:
    return size, int(rng.choice([1, size])), np.random.default_rng(rng.integers(1000))


def one_or_two_numbers(rng: Generator) -> tuple[np.ndarray]:
    return (rng.uniform(-10, 10, rng.integers(1, 3)).round(1),)


def predictions(rng: Generator, size: int) -> tuple[pd.DataFrame]:
    labels = rng.choice(rng.permutation(10)[: 1 + size // 3], size)
    predicted = np.where(rng.random(size) < 0.6, labels, rng.integers(0, 10, size))
    return (pd.DataFrame({"label": labels, "predicted": predicted}),)


def picked_predictions(rng: Generator, size: int) -> tuple[pd.DataFrame]:
    (results,) = predictions(rng, size)
    return (results.set_axis(rng.permutation(3 * size)[:size]),)

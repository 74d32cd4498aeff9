"""Public cases of a few numbers each, for slips that the generators show only on larger inputs."""

import numpy as np

from fenshu.course import Example


def _neighbours(
    train: list[object], labels: list[int], query: object, k: int, dtype: type = np.int64
) -> Example:
    return Example(np.array(train, dtype), np.array(labels), np.array([query], dtype), k)


def _chain(x: float, *weights: float) -> Example:
    return Example(np.array([[x]]), [(np.array([[weight]]), np.zeros(1)) for weight in weights])


KNN_PREDICT = [
    _neighbours([[9], [11], [50]], [1, 2, 3], [12], 1, np.uint8),
    _neighbours([[9], [13], [2]], [1, 2, 3], [12], 1, np.uint8),
    _neighbours([[0], [9]], [300, 2], [0], 1, np.uint8),
    _neighbours([[3, 3], [0, 5]], [1, 2], [0, 0], 1),
    _neighbours([[[1, 2]], [[7, 9]]], [1, 2], [[6, 9]], 1),
    _neighbours([[1], [2], [3]], [1, 2, 2], [0], 3),
    _neighbours([[1], [2], [3]], [5, 2, 7], [0], 3),
    _neighbours([[1], [3]], [5, 2], [2], 1),
]

MLP_FORWARD = [
    _chain(2.0, -1.0),
    _chain(2.0, -1.0, -1.0),
    _chain(2.0, 1.0, -2.0, 3.0),
    _chain(2.0, -1.0, -2.0, 3.0),
]

import numpy as np


def positive_part(x):
    """x (N,), with its negative entries set to 0."""
    return np.maximum(x, 0)


def positive_total(x):
    """The sum of the positive entries of x (N,)."""
    return np.sum(positive_part(x))


def row_means(X):
    """The mean of each row of X (N, D)."""
    return np.mean(X, axis=1)


def long_vector():
    """Any two numbers that make a vector of length 5."""
    return np.array([3.0, 4.0])


concept_count = 30730
concept_pick = "B"

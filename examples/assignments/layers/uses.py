"""How a case calls each method. A student reads these, as part of a failing call."""

import numpy as np


def distances_after_fit(KNN, X, queries):
    model = KNN()
    model.fit(X, np.zeros(len(X), int))
    return model.distances(queries)


def vote_after_fit(KNN, y, distances, k):
    model = KNN()
    model.fit(np.zeros((len(y), 1)), y)
    return model.vote(distances, k)

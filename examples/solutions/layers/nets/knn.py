"""A classifier that asks the nearest training points."""

import numpy as np


class KNN:
    """Call fit, then distances, then vote."""

    def fit(self, X, y):
        """Keep the points X (N, D) and their labels y (N,), which are integers from 0 to 999."""
        self.X = X
        self.y = y

    def distances(self, queries):
        """Return the (M, N) squared L2 distances from the queries (M, D) to self.X. Both hold whole numbers."""
        return ((queries[:, None] - self.X) ** 2).sum(axis=2)

    def vote(self, distances, k):
        """Return (M,) labels: for each row of distances (M, N), the most frequent label among the k nearest.

        k is from 1 to N. Of equal distances the lower index is nearer. Of tied votes the smallest label wins.
        """
        nearest = np.argsort(distances, kind="stable")[:, :k]
        return np.array([self._winner(row) for row in nearest])

    def _winner(self, neighbours):
        return np.bincount(self.y[neighbours]).argmax()

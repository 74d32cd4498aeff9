import numpy as np

from fenshu.course import mistake

bias_gradient_averaged = mistake(
    of="affine_backward",
    change=("dout.sum(axis=0)", "dout.mean(axis=0)"),
    hint="`b` is added to every row, so its gradient adds up over the rows.",
)
sample_variance = mistake(
    of="batchnorm_forward",
    change=("x.var(axis=0)", "x.var(axis=0, ddof=1)"),
    hint="The variance is divided by N here, not by N - 1.",
)
root_taken = mistake(
    of="KNN.distances",
    change=(".sum(axis=2)", ".sum(axis=2) ** 0.5"),
    hint="These distances are squared, so take no root.",
)


@mistake(of="affine_forward", hint="Return a pair: the output, and a cache for the backward pass.")
def no_cache(x, w, b):
    return np.dot(x, w) + b


@mistake(
    of="batchnorm_backward", hint="The mean and the variance depend on `x` too, and each adds a term to `dx`."
)
def constant_statistics(dout, cache):
    normal, gamma, deviation = cache
    return dout * gamma / deviation, (dout * normal).sum(axis=0), dout.sum(axis=0)


@mistake(of="KNN.vote", hint="Of tied votes the smallest label wins, not the nearest.")
def nearest_wins_ties(self, distances, k):
    rows = (list(self.y[np.argsort(row, kind="stable")[:k]]) for row in distances)
    return [max(labels, key=labels.count) for labels in rows]

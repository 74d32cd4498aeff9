from collections import Counter

import numpy as np

from fenshu.course import alternative


@alternative(of="affine_forward")
def closure_as_cache(x, w, b):
    return np.einsum("nd,dm->nm", x, w) + b, lambda: (x, w)


@alternative(of="batchnorm_backward")
def step_by_step(dout, cache):
    normal, gamma, deviation = cache
    centred, dnormal, count = normal * deviation, dout * gamma, len(dout)
    dvariance = -0.5 * (dnormal * centred).sum(axis=0) / deviation**3
    dcentred = dnormal / deviation + 2 * centred * dvariance / count
    return [dcentred - dcentred.sum(axis=0) / count, np.sum(dout * normal, 0), np.sum(dout, 0)]


@alternative(of="KNN.distances")
def expanded_square(self, queries):
    return (queries**2).sum(axis=1)[:, None] - 2 * queries @ self.X.T + (self.X**2).sum(axis=1)


@alternative(of="KNN.vote")
def counted(self, distances, k):
    labels = []
    for row in distances:
        votes = Counter(self.y[at] for at in sorted(range(len(row)), key=row.__getitem__)[:k])
        labels.append(min(votes, key=lambda label: (-votes[label], label)))
    return labels

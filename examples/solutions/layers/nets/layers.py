"""Layers of a neural network, each with a forward and a backward pass."""

import numpy as np


def affine_forward(x, w, b):
    """Return the pair (out, cache), where each row of out is that row of x times w, plus b.

    x is (N, D), w is (D, M), b is (M,) and out is (N, M).
    """
    return x @ w + b, (x, w)


def affine_backward(dout, cache):
    """Return (dx, dw, db), from dout (N, M) and the cache of affine_forward."""
    x, w = cache
    return dout @ w.T, x.T @ dout, dout.sum(axis=0)


def batchnorm_forward(x, gamma, beta, eps=1e-5):
    """Return the pair (out, cache). x is (N, D) with N from 2, and gamma and beta are (D,).

    out is each column less its mean, over the root of its variance (by N) plus eps, times gamma, plus beta.
    eps is inside the root.
    """
    deviation = np.sqrt(x.var(axis=0) + eps)
    normal = _centred(x) / deviation
    return gamma * normal + beta, (normal, gamma, deviation)


def batchnorm_backward(dout, cache):
    """Return (dx, dgamma, dbeta), from dout (N, D) and the cache of batchnorm_forward."""
    normal, gamma, deviation = cache
    dx = gamma / deviation * (_centred(dout) - normal * (dout * normal).mean(axis=0))
    return dx, (dout * normal).sum(axis=0), dout.sum(axis=0)


def _centred(columns):
    return columns - np.mean(columns, axis=0)

import cmath
import math
from collections import Counter

import matplotlib.pyplot as plt
import numpy as np
import pandas as pd

from fenshu.course import alternative


@alternative(of="squared_distances")
def by_broadcasting(A, B):
    return np.linalg.norm(A[:, None] - B, axis=2) ** 2


@alternative(of="NearestNeighbour")
class NeighboursInLoops:
    def __init__(self, k):
        self.k, self.examples = k, []

    def fit(self, X, y):
        self.examples = list(zip(X.tolist(), y.tolist()))
        return self

    def predict(self, queries):
        if not self.examples:
            raise RuntimeError
        labels = []
        for query in queries.tolist():
            ranked = sorted(self.examples, key=lambda pair: sum((a - b) ** 2 for a, b in zip(pair[0], query)))
            votes = Counter(label for _, label in ranked[: self.k])
            labels.append(max(sorted(votes), key=votes.get))
        return labels


@alternative(of="numerical_gradient")
def nudges_in_place(f, x):
    slopes = np.zeros(x.shape)
    for index in np.ndindex(x.shape):
        x[index] += 1e-5
        above = f(x)
        x[index] -= 2e-5
        slopes[index] = (above - f(x)) / 2e-5
        x[index] += 1e-5
    return slopes


@alternative(of="one_hot")
def one_hot_in_loops(labels, classes):
    if any(label not in range(classes) for label in labels):
        raise ValueError(labels)
    return [[int(label == column) for column in range(classes)] for label in labels]


@alternative(of="softmax_loss")
def softmax_loss_in_loops(W, X, labels, strength):
    loss, dW = strength * sum(w * w for w in W.flat), 2 * strength * W
    for x, label in zip(X, labels):
        scores = [sum(w * pixel for w, pixel in zip(row, x)) for row in W]
        powers = [math.exp(score - max(scores)) for score in scores]
        loss += (math.log(sum(powers)) + max(scores) - scores[label]) / len(X)
        for c in range(len(W)):
            for d in range(len(x)):
                dW[c, d] += (powers[c] / sum(powers) - (c == label)) * x[d] / len(X)
    return loss, dW


@alternative(of="softmax_loss")
def by_logaddexp(W, X, labels, strength):
    scores = W @ X.T
    log_p = scores - np.logaddexp.reduce(scores)
    errors = np.exp(log_p)
    errors[labels, range(len(X))] -= 1
    loss = strength * np.vdot(W, W) - log_p[labels, range(len(X))].mean()
    return [loss, errors @ (X / len(X)) + strength * (W + W)]


@alternative(of="sgd_step")
def step_in_loops(W, dW, rate):
    for index in np.ndindex(W.shape):
        W[index] -= rate * dW[index]
    return W


@alternative(of="sample_batch")
def draws_from_a_hat(n, size, rng):
    hat = list(range(n))
    return sorted(hat.pop(int(rng.random() * len(hat))) for _ in range(size))


@alternative(of="plot_losses")
def on_axes(train, validation):
    _, axes = plt.subplots()
    epochs = range(1, len(train) + 1)
    axes.plot(epochs, validation, "o--", epochs, train, "s-")
    axes.set(xlabel="週期", ylabel="損失", title="Losses")
    axes.legend(["held out", "seen"])
    plt.show()


@alternative(of="class_accuracy")
def tallies_in_loops(results):
    seen, right = Counter(), Counter()
    for label, predicted in zip(results["label"], results["predicted"]):
        seen[label] += 1
        right[label] += label == predicted
    rows = {label: {"accuracy": right[label] / count, "count": count} for label, count in seen.items()}
    return pd.DataFrame.from_dict(rows, orient="index")


@alternative(of="spectrum")
def spectrum_in_loops(x):
    N = len(x)
    return [sum(x[n] * cmath.rect(1, -math.tau * k * n / N) for n in range(N)) for k in range(N)]

"""Runs stochastic gradient descent with the student's functions."""

from collections.abc import Callable, Iterator
from itertools import islice
from typing import NamedTuple

import numpy as np

from fenshu_student import demonstration

from .digits import Digits, split_digits

_BATCH = 50


def noise() -> np.ndarray:
    return np.random.default_rng(1).normal(0, 0.3, (10, 64))


class Learner(NamedTuple):
    softmax_loss: Callable
    sgd_step: Callable
    sample_batch: Callable

    def weights(self, digits: Digits, rate: float, strength: float) -> Iterator[np.ndarray]:
        """The weights at the start and after each step, without end."""
        generator, weights, images = np.random.default_rng(0), noise(), digits.scaled
        while True:
            yield weights.copy()
            rows = np.array(list(self.sample_batch(len(images), _BATCH, generator)), int)
            slope = self.softmax_loss(weights, images[rows], digits.labels[rows], strength)[1]
            self.sgd_step(weights, np.asarray(slope, float), rate)

    def cross_entropy(self, weights: np.ndarray, digits: Digits) -> float:
        return float(self.softmax_loss(weights, digits.scaled, digits.labels, 0.0)[0])


def losses_by_epoch(
    softmax_loss: Callable, sgd_step: Callable, sample_batch: Callable, images: int, strength: float
) -> tuple[np.ndarray, np.ndarray]:
    """The cross-entropy on the training and on the validation images, after each of 50 epochs."""
    learner, (training, validation) = Learner(softmax_loss, sgd_step, sample_batch), split_digits()
    training, steps = training.first(images), max(1, images // _BATCH)
    epochs = list(islice(learner.weights(training, 3.0, float(strength)), steps, 50 * steps + 1, steps))
    return (
        np.array([learner.cross_entropy(weights, training) for weights in epochs]),
        np.array([learner.cross_entropy(weights, validation) for weights in epochs]),
    )


@demonstration(may_change=["sgd_step"])
def plot_a_run(
    plot_losses: Callable,
    softmax_loss: Callable,
    sgd_step: Callable,
    sample_batch: Callable,
    images: int,
    strength: float,
) -> None:
    plot_losses(*losses_by_epoch(softmax_loss, sgd_step, sample_batch, images, strength))

"""What the checks do with a module and with a training step. Students see this code in a failing call."""

import torch
from torch import nn

from fenshu.course import with_our_weights


def logits(TwoLayer, inputs, hidden, classes, x):
    shapes = [(hidden, inputs), (hidden,), (classes, hidden), (classes,)]
    return with_our_weights(TwoLayer(inputs, hidden, classes), shapes)(x)


def three_steps(train_step, X, y, classes, network, method):
    if network == "linear":
        model = nn.Linear(X.shape[1], classes)
    else:
        model = nn.Sequential(nn.Linear(X.shape[1], 2), nn.Tanh(), nn.Linear(2, classes))
    weights = list(with_our_weights(model).parameters())
    if method == "SGD":
        optimiser = torch.optim.SGD(weights, lr=0.1, momentum=0.5)
    else:
        optimiser = torch.optim.Adam(weights, lr=0.05, eps=0.01)
    losses = [train_step(model, optimiser, X, y) for _ in range(3)]
    return {"losses": losses, "weights": weights}

import torch
import torch.nn.functional as F
from torch import nn

from fenshu.course import alternative


@alternative(of="one_hot")
def by_scatter(labels, classes):
    return torch.zeros(len(labels), classes).scatter_(1, labels.view(-1, 1), 1)


@alternative(of="normalise")
def row_by_row(x):
    return torch.stack([row * (row @ row).rsqrt() for row in x])


@alternative(of="TwoLayer")
class InSequence(nn.Sequential):
    def __init__(self, inputs, hidden, classes):
        super().__init__(nn.Linear(inputs, hidden), nn.ReLU(), nn.Linear(hidden, classes))


@alternative(of="train_step")
def clearing_afterwards(model, optimiser, X, y):
    loss = -F.log_softmax(model(X), dim=1)[torch.arange(len(y)), y].mean()
    loss.backward()
    optimiser.step()
    optimiser.zero_grad()
    return float(loss.detach())

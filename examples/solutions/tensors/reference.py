import torch
import torch.nn.functional as F
from torch import nn


def one_hot(labels, classes):
    """Return the (N, classes) float32 tensor with a 1 in each row at that row's label, and 0 elsewhere.

    labels is an int64 tensor (N,), with values in 0..classes-1. N and classes are 1 to 50.
    """
    return torch.eye(classes)[labels]


def normalise(x):
    """Return each row of x divided by its L2 norm. The gradient must reach x.

    x is a float32 tensor (N, D), with magnitudes up to 1000. N and D are 1 to 50, and no row's norm is below 0.1.
    """
    return x / x.norm(dim=1, keepdim=True)


class TwoLayer(nn.Module):
    """A linear layer, a ReLU and another linear layer.

    The layers may have any names. parameters() yields the first weight and bias, and then the second.
    """

    def __init__(self, inputs, hidden, classes):
        """Make the layers. Each size is 1 to 50."""
        super().__init__()
        self.first = nn.Linear(inputs, hidden)
        self.second = nn.Linear(hidden, classes)

    def forward(self, x):
        """Return the logits (N, classes) of a float32 tensor (N, inputs). nn.CrossEntropyLoss holds the softmax."""
        return self.second(F.relu(self.first(x)))


def train_step(model, optimiser, X, y):
    """Take one step on the mean cross-entropy of the logits model(X), and return the loss before it, as a float.

    model is any module, X a float32 tensor (N, D), and y the int64 labels (N,). It is called several times in a row.
    """
    optimiser.zero_grad()
    loss = F.cross_entropy(model(X), y)
    loss.backward()
    optimiser.step()
    return loss.item()

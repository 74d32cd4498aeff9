"""Torch's usual slips are derived from the reference. These are the ones that belong to this lesson."""

import reference
import torch
import torch.nn.functional as F

from fenshu.course import mistake


@mistake(
    of="one_hot",
    hint="Your result is only as wide as the largest label needs. It needs a column for every class.",
)
def width_from_labels(labels, classes):
    return F.one_hot(labels).float()


@mistake(of="TwoLayer", hint="Without a ReLU between them, two linear layers are only one.")
class NoRelu(reference.TwoLayer):
    def forward(self, x):
        return self.second(self.first(x))


@mistake(of="TwoLayer", hint="Logits may be negative. No ReLU follows the last layer.")
class ReluAtTheEnd(reference.TwoLayer):
    def forward(self, x):
        return torch.relu(super().forward(x))


@mistake(
    of="train_step", hint="You return the loss after the step. Return the one that the step was taken on."
)
def loss_after_the_step(model, optimiser, X, y):
    reference.train_step(model, optimiser, X, y)
    return F.cross_entropy(model(X), y).item()

"""What the `use` of a question in PyTorch may call. It runs beside the answer, and in a pasted call.

Released bundles hold what the reference gave with these weights, so their formulas must never change.
"""

from collections.abc import Callable, Sequence
from math import prod
from typing import Any

OTHER_PARAMETERS = "parameters() yields the shapes"


def with_our_weights(model: Any, shapes: Sequence[Sequence[int]] | None = None) -> Any:
    """Gives a PyTorch `model` fixed weights, and returns it. Its `parameters()` must have these `shapes`, if given.

    The weights follow the order of `parameters()`. A student's module may store a matrix either way round.
    """
    import torch

    parameters = list(model.parameters())
    for parameter, shape in zip(parameters, shapes or ()):
        if torch.nn.parameter.is_lazy(parameter):
            parameter.materialize(tuple(shape))
    found = [tuple(parameter.shape) for parameter in parameters]
    wanted = found if shapes is None else [tuple(shape) for shape in shapes]
    if len(found) != len(wanted) or not all(map(_fits, found, wanted)):
        raise ValueError(f"{OTHER_PARAMETERS} {found}, and should yield {wanted}")
    for position, (parameter, shape) in enumerate(zip(parameters, wanted)):
        steps = torch.arange(prod(shape), dtype=torch.float64) + 7 * position + 1
        weights = (steps**2).sin().reshape(shape) / prod(shape[1:]) ** 0.5
        if len(shape) == 2 and shape[0] == shape[1]:
            # Nothing tells which way round a square matrix is stored, so it must not matter.
            weights = (weights + weights.T) / 2
        if len(shape) == 2 and parameter.shape == shape[::-1]:
            weights = weights.T
        parameter.data.copy_(weights.reshape(parameter.shape))
    return model


def _fits(found: tuple[int, ...], wanted: tuple[int, ...]) -> bool:
    if len(wanted) == 2 and found == wanted[::-1]:
        return True
    return [size for size in found if size != 1] == [size for size in wanted if size != 1]


def gradient_of(answer: Any, *inputs: Any, at: Sequence[int], use: Callable[..., Any] | None = None) -> Any:
    """Gives the gradient of a weighted sum of the result for each input `at` these positions, or None."""
    import torch

    given = list(inputs)
    for position in at:
        given[position] = given[position].detach().clone().requires_grad_()
    result = use(answer, *given) if use else answer(*given)
    if isinstance(result, dict):
        result = list(result.values())
    for part in result if isinstance(result, tuple | list) else [result]:
        if getattr(part, "requires_grad", False):
            # A plain sum would hide much: that of a softmax has no gradient at all.
            (part.flatten() * torch.arange(part.numel()).cos()).sum().backward(retain_graph=True)
    gradients = [given[position].grad for position in at]
    return gradients[0] if len(gradients) == 1 else gradients

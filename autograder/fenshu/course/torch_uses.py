"""Code for the `use` of a question in PyTorch. It ships as source, and students see it in a failing call."""

from collections.abc import Callable, Sequence
from typing import Any


def with_our_weights(model: Any, shapes: Any = None) -> Any:
    """Gives the model fixed weights, in the order of parameters(). A matrix may be stored either way round."""
    import torch

    parameters = list(model.parameters())
    for parameter, shape in zip(parameters, shapes or ()):
        if torch.nn.parameter.is_lazy(parameter):
            parameter.materialize(shape)
    found = [tuple(parameter.shape) for parameter in parameters]
    complaint = ValueError(f"parameters() yields the shapes {found}, and should yield {shapes}")
    if len(found) != len(shapes or found):
        raise complaint
    for at, (parameter, shape) in enumerate(zip(parameters, shapes or found)):
        steps = torch.arange(torch.Size(shape).numel(), dtype=torch.float64) + 7 * at + 1
        weights = (steps**2).sin().reshape(shape) / torch.Size(shape[1:]).numel() ** 0.5
        if weights.ndim == 2 and shape[0] == shape[1]:
            weights = (weights + weights.T) / 2
        if weights.ndim == 2 and parameter.shape == weights.T.shape:
            weights = weights.T
        if parameter.squeeze().shape != weights.squeeze().shape:
            raise complaint
        parameter.data.copy_(weights.reshape(parameter.shape))
    return model


def _call(answer: Any, *inputs: Any) -> Any:
    return answer(*inputs)


def gradient_through(use: Any, positions: Sequence[int]) -> Callable[..., Any]:
    use = use or _call

    def gradient_of(answer: Any, *inputs: Any) -> Any:
        """Gives the gradient of a weighted sum of the result, or None where no gradient arrives."""
        import torch

        given = [
            value.clone().requires_grad_() if at in positions else value for at, value in enumerate(inputs)
        ]
        result = use(answer, *given)
        result = list(result.values()) if isinstance(result, dict) else result
        for part in result if isinstance(result, (tuple, list)) else [result]:
            if getattr(part, "requires_grad", False):
                (part.flatten() * torch.arange(part.numel()).cos()).sum().backward(retain_graph=True)
        gradients = [given[at].grad for at in positions]
        return gradients[0] if len(gradients) == 1 else gradients

    return gradient_of

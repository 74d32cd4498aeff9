"""PyTorch's tensors. One travels as an array, and becomes a tensor again only as an answer's argument.

So only `copied` imports torch. Trusted code, which never does, copies `as_arrays(value)`.
"""

from typing import Any

from numpy import asarray, float32, ndarray

from fenshu_student.values.numbers import MAX_PASTED, Numbers
from fenshu_student.values.value_type import Reader, Walk, Writer, expect


class TensorData(ndarray):
    """The numbers of a tensor."""

    requires_grad = False

    @classmethod
    def of(cls, array: Any, requires_grad: bool = False) -> "TensorData":
        data = asarray(array).view(cls)
        data.requires_grad = requires_grad
        return data

    def __reduce_ex__(self, protocol: Any) -> Any:
        return TensorData.of, (asarray(self), self.requires_grad)


class Tensors(Numbers):
    """A tensor is compared as the array of its numbers."""

    classes = (TensorData,)
    tags = ("tensor",)

    def takes(self, value: Any) -> bool:
        return any((kind.__module__, kind.__name__) == ("torch", "Tensor") for kind in type(value).__mro__)

    def encode(self, value: Any, writer: Writer) -> Any:
        return {"tensor": [writer.node(_array_of(value)), bool(value.requires_grad)]}

    def decode(self, tag: str, content: Any, reader: Reader) -> Any:
        array, requires_grad = reader.value(expect(list, content))
        return TensorData.of(expect(ndarray, array), expect(bool, requires_grad))

    def copied(self, value: Any, layout: str, walk: Walk) -> Any:
        import torch

        given = torch.from_numpy(self.live(value, layout))
        # Torch aligns its own memory, on which the last digit of a sum can depend.
        tensor = torch.empty_strided(given.shape, given.stride(), dtype=given.dtype).copy_(given)
        return tensor.requires_grad_(value.requires_grad)

    def live(self, value: Any, layout: str) -> Any:
        return super().live(_array_of(value), layout)

    def plain(self, value: Any) -> Any:
        return _array_of(value)

    def fingerprint(self, value: Any, walk: Walk) -> Any:
        return "tensor", walk(_array_of(value))

    def size(self, value: Any) -> int:
        return _array_of(value).size

    def text(self, value: Any, digits: int, walk: Walk) -> str:
        return f"tensor({super().text(_as_written(value), digits, walk)})"

    def code(self, value: Any, layout: str, walk: Walk) -> str:
        array = _array_of(value)
        if array.size > MAX_PASTED or not array.size or (layout != "C" and array.ndim):
            text = f"torch.from_numpy({super().code(array, layout, walk)})"
        else:
            is_usual = array.dtype.name in ("float32", "int64", "bool")
            dtype = "" if is_usual else f", dtype=torch.{array.dtype.name}"
            numbers = (
                repr(_as_written(value).tolist()).replace("nan", "torch.nan").replace("inf", "torch.inf")
            )
            text = f"torch.tensor({numbers}{dtype})"
        return f"{text}.requires_grad_()" if value.requires_grad else text

    def preamble(self, value: Any, walk: Walk) -> list[str]:
        return ["import torch"]


def _array_of(tensor: Any) -> ndarray:
    if isinstance(tensor, ndarray):
        return asarray(tensor)
    dense = tensor.detach().to_dense()
    # NumPy has no bfloat16.
    array: ndarray = (dense.double() if str(dense.dtype) == "torch.bfloat16" else dense).numpy(force=True)
    return array


def _as_written(tensor: Any) -> ndarray:
    """Gives 0.1 for the float32 that is nearest to it, and not 0.10000000149."""
    array = _array_of(tensor)
    return array.astype(str).astype(float) if array.dtype == float32 and array.size <= MAX_PASTED else array

"""A tensor's numbers travel, compare and are shown without torch."""

import numpy as np
import pytest

from fenshu.course import Inputs, Tensor
from fenshu_student.cases.case import Case
from fenshu_student.cases.matchers import Judged
from fenshu_student.cases.packing import pack_for_worker, unpack_in_worker
from fenshu_student.questions.result_types import other_dtypes, tensors_for_numbers
from fenshu_student.values import codec
from fenshu_student.values.show import call_text
from fenshu_student.values.tensors import TensorData
from sample_values import is_right


def tensor(numbers, dtype="float32", requires_grad=False):
    return TensorData.of(np.array(numbers, dtype), requires_grad)


@pytest.mark.parametrize("send", [codec.carried, lambda value: unpack_in_worker(pack_for_worker(value))])
@pytest.mark.parametrize("numbers", [1.5, [], [[1, 2], [3, 4]]])
def test_a_tensor_arrives_whole(send, numbers):
    arrived = send(tensor(numbers, requires_grad=True))
    assert (type(arrived), arrived.dtype, arrived.requires_grad) == (TensorData, np.float32, True)
    assert arrived.tolist() == numbers


@pytest.mark.parametrize("content", ["1", "[1,true]", '[{"<f4":[0]},1]', '[{"<f4":[0]}]'])
def test_a_malformed_tensor_is_refused(content):
    header = f'{{"tensor":{content}}}'.encode()
    with pytest.raises(codec.DecodeError):
        codec.loads(len(header).to_bytes(4, "little") + header)


def test_a_tensor_is_compared_by_its_numbers():
    assert all(is_right(got, tensor([1, 2])) for got in ([1, 2], np.array([1, 2]), tensor([1, 2], "int64")))
    assert not any(is_right(got, tensor([1, 2])) for got in (tensor([[1, 2]]), tensor([1, 3]), None))


def test_a_call_is_written_as_a_student_would():
    written = call_text("f", [tensor([0.1]), tensor([2], "uint8")])
    assert written == "import torch\nf(torch.tensor([0.1]), torch.tensor([2], dtype=torch.uint8))"


def test_a_judge_gets_arrays():
    judged = Judged(lambda answer, x: f"{type(answer).__name__} {type(x).__name__}")
    assert judged.objection(Case((tensor([1]),), np.zeros(1)), tensor([1])) == "ndarray ndarray"


@pytest.mark.parametrize(("dtype", "name"), [(float, "float32"), (int, "int64"), ("float64", "float64")])
def test_python_types_mean_what_they_do_in_torch(dtype, name):
    (drawn,) = Inputs({"x": Tensor("N", dtype=dtype)})(np.random.default_rng(0), 3)
    assert (type(drawn), drawn.dtype) == (TensorData, name)


@pytest.mark.parametrize(
    ("got", "want", "differs"),
    [
        ((0, tensor([1])), (0, tensor([1])), False),
        ((0, tensor([1], "float64")), (0, tensor([1])), True),
        (np.ones(1, "float32"), tensor([1]), True),
        (np.ones(1), np.ones(1, "uint8"), True),
        ([1.0], np.ones(1), True),
        (1, np.array(1.0), False),
    ],
)
def test_a_dtype_can_be_demanded_of_tensors_and_arrays(got, want, differs):
    assert any(other_dtypes(got, want)) == differs


def test_a_tensor_for_a_number_is_found_at_any_depth():
    assert any(tensors_for_numbers({"losses": [tensor(1)]}, {"losses": [1.0]}))
    assert not any(tensors_for_numbers({"losses": [1.0]}, {"losses": [tensor(1)]}))

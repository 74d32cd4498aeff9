"""Edited code cannot take the student's kernel with it."""

import ast
import sys

import numpy as np
import pytest

from fenshu_student.kernel.bounds import GUARDS, TooMuchWork, guarded, little_memory


def result_of(source):
    namespace = dict(GUARDS)
    exec(compile(guarded(ast.parse(source)), "", "exec"), namespace)
    return namespace["x"]


@pytest.mark.parametrize("source", ["x = 9 ** 99_999", "x = 99_999\nx **= x", "x = len(range(9 ** 9))"])
def test_a_huge_power_or_range_is_stopped(source):
    with pytest.raises(TooMuchWork):
        result_of(source)


def test_other_powers_keep_their_values():
    assert result_of("x = [2, 1 ** 10 ** 9, 4 ** -0.5, sum(range(4))]\nx[0] **= 3") == [8, 1, 0.5, 6]


@pytest.mark.skipif(sys.platform != "linux", reason="Only Linux enforces the limit.")
def test_memory_is_limited_only_inside_the_block():
    with pytest.raises(MemoryError), little_memory():
        np.empty(1 << 30, np.uint8)
    assert np.empty(1 << 30, np.uint8).size == 1 << 30

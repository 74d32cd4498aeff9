import numpy as np
import pytest

from fenshu_student.kernel.own_code import OwnCode
from fenshu_student.kernel.steps import Steps


def picked(scores, labels):
    return scores[range(len(labels)), list(labels)]


def added(scores, labels):
    return sum(labels)


@pytest.mark.parametrize(("function", "count"), [(picked, 0), (added, 40)])
def test_labels_that_are_listed_as_an_index_are_no_loop(function, count):
    steps = Steps(OwnCode())
    function(np.zeros((40, 2)), steps.watched(np.ones(40, int)))
    assert steps.count == count

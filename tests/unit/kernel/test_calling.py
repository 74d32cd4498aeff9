"""What a call records about the arguments that it was given."""

import numpy as np
import pytest

from fenshu_student.cases.task import Task
from fenshu_student.kernel.calling import observing
from fenshu_student.kernel.own_code import OwnCode
from fenshu_student.values.walk import fingerprint


@pytest.mark.parametrize(
    "change",
    [
        "a[0, 0] = 2",
        "a.shape = 6,",
        "rows.pop()",
        "rows.reverse()",
        "rows[0][0][:] = 0",
        "table['k'] = 2",
        "table.clear()",
    ],
)
@pytest.mark.parametrize("layout", ["C", "strided"])
def test_every_change_to_an_argument_is_seen(change, layout):
    arguments = np.ones((2, 3)), [(np.ones(2), 1), (np.ones(2), 2)], {"k": 1}
    before, namespace = fingerprint(arguments), {"f": lambda a, rows, table: exec(change)}
    with observing(Task("f", "function", 9), namespace, OwnCode(), {}) as observe:
        assert observe(arguments, layout, None, False, None).changed
    assert fingerprint(arguments) == before

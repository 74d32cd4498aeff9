"""Values as text."""

import numpy as np

from fenshu_student.values.show import value_text


def test_an_empty_array_shows_its_shape_as_numpy_does():
    assert [value_text(np.empty(shape)) for shape in (0, (2, 0))] == ["[]", "array([], shape=(2, 0))"]

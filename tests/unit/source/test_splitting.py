"""How a cell falls into statements."""

import pytest

from fenshu_student.source.cell import Cell
from fenshu_student.source.splitting import Splitter


def split(source):
    return Splitter().split(Cell("cell 1", source))


@pytest.mark.parametrize(
    "first",
    ["a = 0x" + "f" * 9000, "a = f\"{'\u00a0'}\"", "a = " + "+".join("1" * 400), "a='學生'", "a = (1,\n  2)"],
    ids=["huge", "unprintable", "deep", "wide characters", "two lines"],
)
def test_statements_that_share_a_line_keep_their_own_text(first):
    statements = split(f"# 註\n{first}; b = a  # Why.")
    assert [statement.text.source for statement in statements] == [first, "b = a"]
    assert [statement.binds for statement in statements] == [{"a"}, {"b"}]
    assert [statement.text.first_line for statement in statements] == [2, 2 + first.count("\n")]


def test_each_module_of_an_import_is_a_statement():
    texts = [statement.text for statement in split("\nimport absent, numpy as np")]
    assert texts == [Cell("cell 1", "import absent", 2), Cell("cell 1", "import numpy as np", 2)]

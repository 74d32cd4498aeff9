"""Writing a draft as an assignment's files."""

import pytest

from fenshu.course.load import opened
from masters import answer, code, graded, notebook, text
from sample_masters import imported

AWKWARD = [
    "%%time\nx = 1",
    "%matplotlib inline\n# %% a heading\n# !not a command\nx = '''\n```\n%d\n'''",
    'x = """a \\n \'\'\' b"""\n\n\n\ny = "\\\\"',
    "%%writefile mine.txt\nnot Python at all",
]


@pytest.mark.parametrize("source", AWKWARD)
def test_awkward_cells_come_back_from_the_files_as_they_went_in(tmp_path, source):
    prose = "---\nA rule first.\n\n\n\n```python\nnot a cell\n```\n\n```\nnever closed"
    cells = (
        text(prose),
        code(source),
        text("a"),
        text("    b\n\n\nc"),
        answer("a", source),
        graded("t", 1, source),
    )
    with opened(imported(tmp_path, one=notebook(*cells)), "lab") as assignment:
        assert [cell.text for cell in assignment.lesson[:4]] == [prose, source, "a", "    b\n\n\nc"]
        assert assignment.tested["t"].tests[0].code == source
        assert source.split("\n")[-1] in assignment.answers["a"].code

import pytest

from fenshu_student.replay.setup import PLOTTING, preloads
from fenshu_student.source.cell import Cell
from fenshu_student.source.program import Program, module_names


@pytest.mark.parametrize(("file", "expected"), [("reference.py", PLOTTING), ("notes.txt", ())])
def test_matplotlib_is_got_ready_for_a_script_beside_the_cells_that_imports_it(file, expected):
    files = {file: b"import matplotlib.pyplot"}
    program = Program((Cell("cell 1", "import reference"),), files=files, modules=module_names(files, ""))
    assert preloads(program, ()) == expected

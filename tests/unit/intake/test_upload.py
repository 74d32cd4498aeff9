"""Which file of an upload is taken for the work."""

import pytest

from fenshu.intake.files import File
from fenshu.intake.upload import Asked, read_upload
from fenshu_student.notebook.handout import digest
from fenshu_student.replay.setup import PLOTTING, preloads
from fenshu_student.source.homes import Home
from fenshu_student.source.program import Lesson


@pytest.mark.parametrize("homes", [(), (Home("f", "work.py"),)], ids=["script", "module"])
def test_two_copies_may_hold_an_integer_that_python_will_not_print(homes):
    code = f"def f(x):\n    return x % 0x{'f' * 9000}\n"
    files = [File("work.py", code.encode()), File("work (1).py", f"{code}\nprint(1)".encode())]
    program = read_upload(files, Asked("mini", ("f",), Lesson(homes=homes))).program
    assert program.mentions("def f(x)")


@pytest.mark.parametrize(("is_handed_out", "expected"), [(True, ()), (False, PLOTTING)])
def test_a_handed_out_script_in_the_upload_gets_no_library_imported(is_handed_out, expected):
    helper = File("drawing.py", b"import matplotlib.pyplot")
    asked = Asked("mini", ("f",), Lesson(), files=frozenset([digest(helper.data)] * is_handed_out))
    program = read_upload([File("work.py", b"def f(x):\n    return x\n"), helper], asked).program
    assert preloads(program, ()) == expected

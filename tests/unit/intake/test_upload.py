"""Which file of an upload is taken for the work."""

import pytest

from fenshu.intake.files import File
from fenshu.intake.upload import Asked, read_upload
from fenshu_student.source.homes import Home
from fenshu_student.source.program import Lesson


@pytest.mark.parametrize("homes", [(), (Home("f", "work.py"),)], ids=["script", "module"])
def test_two_copies_may_hold_an_integer_that_python_will_not_print(homes):
    code = f"def f(x):\n    return x % 0x{'f' * 9000}\n"
    files = [File("work.py", code.encode()), File("work (1).py", f"{code}\nprint(1)".encode())]
    program = read_upload(files, Asked("mini", ("f",), Lesson(homes=homes))).program
    assert program.mentions("def f(x)")

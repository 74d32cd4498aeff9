"""Reading the cells of scripts and notebooks."""

import pytest

from fenshu.intake.documents import MAX_LINES
from fenshu_student.source.cell import Cell
from mini import notebook
from upload_files import CODE, read, refusal

NOTE = "# Commented out IPython magic to ensure Python compatibility.\n"
SCRIPTS = {
    "declared": ("# coding: big5\n" + CODE, "big5"),
    "declared on line two": ("#!/usr/bin/python\n# -*- coding: cp950 -*-\n" + CODE, "cp950"),
    "stale declaration": ("# coding: latin-1\n" + CODE, "utf-8"),
    "unknown codec": ("# coding: nonsense\n" + CODE, "utf-8"),
    "byte order mark": ("# coding: big5\n" + CODE, "utf-8-sig"),
    "utf-16": ("# coding: utf-8\n" + CODE, "utf-16"),
}


@pytest.mark.parametrize("case", SCRIPTS)
def test_a_script_is_read_as_it_was_written(case):
    text, encoding = SCRIPTS[case]
    assert read(text.encode(encoding), "a.py").cells == (Cell("a.py", text, 1),)


@pytest.mark.parametrize("codec", ["", "utf-8", "ascii", "nonsense", "hex", "idna"])
def test_a_stray_byte_costs_one_character(codec):
    [cell] = read(f"# coding: {codec}\n\n".encode() + b"x = 1 # \xff\n", "a.py").cells
    assert cell.source.endswith("x = 1 # \ufffd\n")


def test_a_cell_that_colab_commented_out_is_restored_at_its_line():
    text = f"a = 1\n{NOTE}# %%time\n# def f():\n# \n#     # why\n#     pass\n\n# b = 2\n{NOTE}# # Title\n# %%capture\n# c = 3"
    assert read(text.replace("\n", "\r\n").encode(), "a.py").cells == (
        Cell("a.py", f"a = 1\n{NOTE}", 1),
        Cell("a.py", "%%time\ndef f():\n\n    # why\n    pass\n", 3),
        Cell("a.py", f"\n# b = 2\n{NOTE}# # Title\n", 8),
        Cell("a.py", "%%capture\nc = 3\n", 12),
    )


@pytest.mark.parametrize(
    "text",
    ["# %%time\n# x = 1\n", f"{NOTE}# %matplotlib inline\n# x = 1\n", f"{NOTE}y = 2\n# %%time\n# x = 1\n"],
)
def test_other_comments_stay_comments(text):
    assert read(text.encode(), "a.py").cells == (Cell("a.py", text),)


def test_nothing_is_restored_in_a_notebook():
    text = f"{NOTE}# %%time\n# x = 1\n"
    assert read(notebook(text)).cells == (Cell("cell 1", text),)


@pytest.mark.parametrize(
    "code", ["x\n" * MAX_LINES, "x;" * MAX_LINES, "#" * 500_001], ids=["lines", "statements", "size"]
)
def test_too_much_code_is_refused(code):
    assert (
        refusal(lambda: read(code.encode(), "a.py"))
        == refusal(lambda: read(notebook(code)))
        == "too_much_code"
    )

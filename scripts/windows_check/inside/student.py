"""Works the handout in a real kernel, twice: student.py HANDOUT UPLOADS TEST_SUPPORT."""

import os
import shutil
import sys
import tempfile
from pathlib import Path

import nbformat

from fenshu_student.source.writing import PLACEHOLDERS

handout, uploads, support = map(Path, sys.argv[1:])
sys.path.append(str(support))
from kernels import filled, run_in_editor, shown, unzip_handout  # noqa: E402

RIGHT = {
    "center_columns": "import helper\n\ndef center_columns(X):\n    return helper.centred(X)",
    "reading_sum": 'reading_sum = np.loadtxt("data/讀數 1.txt", dtype=int).sum()',
    "concept_shift": 'concept_shift = "B"',
}
RUNAWAY = RIGHT | {"center_columns": "def center_columns(X):\n    while True:\n        pass"}
READINGS = ("reading_sum: 4000000007", "concept_shift: 'B'")
# The kernel gets past this cell, and the export's rehearsal does not.
BLOCKED = 'import os, time\nif "IN_EDITOR" not in os.environ:\n    time.sleep(10_000)'
# Windows cannot remove this file while the worker lives.
LEFT_OPEN = 'log = open("log.txt", "w")'


def work(student: str, answers: dict[str, str], *other_cells: str) -> nbformat.NotebookNode:
    folder = uploads.with_name(f"{student} 的 作業")
    path = unzip_handout(handout, folder)
    (folder / "helper.py").write_text("# 置中\ndef centred(X):\n    return X - X.mean(axis=0)\n", "utf-8")
    document = filled(path, **answers)
    first = next(at for at, cell in enumerate(document.cells) if cell.source == answers["center_columns"])
    document.cells[first:first] = map(nbformat.v4.new_code_cell, other_cells)
    for cell in document.cells:
        cell.source = cell.source.replace(PLACEHOLDERS["text"]["zh-TW"], "因為平均也跟著移動。")
    document = run_in_editor(document, path)
    print(shown(document, "grader.export()"))
    shutil.copyfile(folder / "demo-submission.zip", uploads / f"{student}.zip")
    return document


def assert_shown(document: nbformat.NotebookNode, source: str, *texts: str) -> None:
    assert all(text in shown(document, source) for text in texts), shown(document, source)


sys.stdout.reconfigure(encoding="utf-8")
os.environ["IN_EDITOR"] = "1"
uploads.mkdir()
before = set(Path(tempfile.gettempdir()).glob("fenshu-*"))

right = work("right", RIGHT)
assert_shown(right, 'grader.check("center_columns")', "✓")
assert_shown(right, "grader.export()", "helper.py", "✓ center_columns", *READINGS)

runaway = work("runaway", RUNAWAY, BLOCKED, LEFT_OPEN)
assert_shown(runaway, 'grader.check("center_columns")', "秒")
# Had the blocked cell not been counted, it would have used up the time of these two.
assert_shown(runaway, "grader.export()", *READINGS)

left = set(Path(tempfile.gettempdir()).glob("fenshu-*")) - before
assert not left, f"The exports left {left} behind."

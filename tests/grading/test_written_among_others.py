"""A written answer in a lesson that also has an imported test, an answer cell and a question of our own."""

import base64
import json

import pytest

from authoring import filled_in, written
from fenshu.grading.bundle import Bundle
from fenshu.grading.upload import grade_upload
from fenshu.intake.files import File
from fenshu.sandbox.host.sandbox import Sandbox
from running import fenshu

CHECKS = """from fenshu.course import Number, Test, Tested, Written
q1 = Tested(tests=[Test("assert f(1) == 2")])
why = Written(points=4, notes="For staff alone")
count = Number()
"""
LESSON = """# Lab

```python question="why"
```

```python question="count"
```

```python answer="q1"
def f(x):
    ...
```

```python question="q1"
```
"""


@pytest.fixture(scope="module")
def grade(tmp_path_factory):
    folder = written(
        tmp_path_factory.mktemp("lab"), "count = 7\n# %% q1\ndef f(x):\n    return x + 1\n", CHECKS
    )
    (folder / "assignments/lab/lesson.en.md").write_text(LESSON)
    fenshu("release", cwd=folder)
    dist = folder / "dist/lab"
    assert not any(b"staff alone" in path.read_bytes() for path in dist.glob("student/**/*.*"))
    # The students have the handout from before the points were changed.
    handout = json.loads(
        (dist / "student/en/lab.ipynb").read_text(encoding="utf-8").replace("4 points", "1 point")
    )
    with Bundle.unpacked(dist / "autograder.zip") as bundle, Sandbox(bundle.equipment, "landlock") as sandbox:
        yield lambda *files, **answers: grade_upload(
            [File("work/lab.ipynb", filled_in(handout, **answers)), *files], bundle, sandbox
        ).questions[0]


def test_neither_an_earlier_instruction_nor_a_later_answer_is_part_of_it(grade):
    assert grade(count="count = 7", q1="def f(x):\n    return 1 + x").finding.outcome == "unattempted"
    assert grade(why="Because.").written.text == "Because."


@pytest.mark.parametrize("link", ["![](img/my%20plot.png)", '<img src="C:\\Users\\My Plot.PNG">'])
def test_a_linked_picture_of_the_upload_is_shown(grade, link):
    png = b"\x89PNG\r\n\x1a\nrest"
    why = grade(File("work/img/my plot.png", png), File("work/other.png", png + b"2"), why=link)
    assert why.written.pictures == (f"data:image/png;base64,{base64.b64encode(png).decode()}",)

"""Answers in modules, methods as questions, and forward and backward pairs."""

import json
import shutil
import subprocess
import sys
from contextlib import contextmanager
from pathlib import Path

import pytest

from authoring import refusal, written
from fenshu.grading.bundle import Bundle
from fenshu.grading.upload import grade_upload
from fenshu.intake.files import File
from fenshu.sandbox.host.sandbox import Sandbox
from mini import notebook, zipped
from running import fenshu

EXAMPLES = Path(__file__).parents[2] / "examples"
LAYERS, KNN = ((EXAMPLES / "solutions/layers/nets" / name).read_text() for name in ("layers.py", "knn.py"))
RIGHT = {"nets/layers.py": LAYERS, "nets/knn.py": KNN}


@contextmanager
def grader_of(dist):
    with Bundle.unpacked(dist / "autograder.zip") as bundle, Sandbox(bundle.equipment, "landlock") as sandbox:

        def grade(files):
            given = [
                File(name, data.encode() if isinstance(data, str) else data) for name, data in files.items()
            ]
            return grade_upload(given, bundle, sandbox)

        yield grade


def lost(result):
    assert result.questions, result.message + result.traceback
    return {question.id: question for question in result.questions if question.score != question.points}


def edited(text, old, new):
    assert text.count(old) == 1
    return text.replace(old, new)


def under(folder, files):
    return {f"{folder}/{name}": data for name, data in files.items()}


@pytest.fixture(scope="module")
def dist(tmp_path_factory):
    course = tmp_path_factory.mktemp("examples")
    for side in ("assignments", "solutions"):
        shutil.copytree(EXAMPLES / side / "layers", course / side / "layers")
    fenshu("release", cwd=course)
    return course / "dist/layers"


@pytest.fixture(scope="module")
def grade(dist):
    with grader_of(dist) as grade:
        yield grade


@pytest.fixture(scope="module")
def blank(dist):
    return {name: (dist / "student/en" / name).read_text() for name in RIGHT}


def test_the_handout_has_what_is_given_and_no_private_helper(blank):
    assert "self.X = X" in blank["nets/knn.py"]
    assert "_winner" not in blank["nets/knn.py"] and "_centred" not in blank["nets/layers.py"]


def test_the_second_run_gets_no_later_solution(dist):
    with Bundle.unpacked(dist / "autograder.zip") as bundle:
        sent = {name: "".join(section.files.values()) for name, section in bundle.solution.items()}
    assert "backward(" not in sent["affine_forward"] and "_centred" not in sent["affine_backward"]
    assert "_winner" not in sent["KNN.distances"] and "_winner" in sent["KNN.vote"]


def test_the_modules_are_found_in_any_upload(grade, blank):
    hanging = notebook("grader = Grader('layers', language='en')", "while True: pass")
    uploads = [
        {"work.zip": zipped(under("a/b", RIGHT) | {"a/b/layers.ipynb": hanging})},
        {"layers-2.py": LAYERS, "student_123_456_knn (1).py": KNN, "layers.ipynb": b"{broken"},
        under("hw1", RIGHT)
        | under("handout", blank)
        | {"hw2/nets/layers.py": LAYERS.replace("+ b", "- b"), "a.pdf": b"%PDF"},
        RIGHT | under("old", RIGHT | {"nets/knn.py": KNN.replace("** 2", "** 3")}),
        blank | {"layers.py": LAYERS, "knn.py": KNN},
    ]
    assert [lost(grade(upload)) for upload in uploads] == [{}] * len(uploads)


def test_an_upload_without_one_clear_package_is_refused(grade, dist):
    other = RIGHT | {"nets/knn.py": KNN.replace("** 2", "** 3")}
    assert "a/nets/layers.py, b/nets/layers.py" in grade(under("a", RIGHT) | under("b", other)).message
    assert "nets/knn.py" in grade({"layers.ipynb": (dist / "student/en/layers.ipynb").read_bytes()}).message


def test_a_missing_module_is_blank(grade):
    outcomes = {
        name: question.finding.outcome for name, question in lost(grade({"layers.py": LAYERS})).items()
    }
    assert outcomes == {"KNN.distances": "unattempted", "KNN.vote": "unattempted"}


@pytest.mark.parametrize(
    ("file", "old", "new", "question"),
    [
        ("layers.py", "return x @ w + b, (x, w)", "return x @ w + b, (x, w", "affine_forward"),
        (
            "layers.py",
            "def affine_backward(dout, cache):",
            "def affine_backward(dout, cache)",
            "affine_backward",
        ),
        ("knn.py", "** 2).sum(axis=2)", "** 2.sum(axis=2)", "KNN.distances"),
        ("knn.py", "        return ((queries", "return ((queries", "KNN.distances"),
        ("layers.py", "def affine_backward", " def affine_backward", "affine_backward"),
    ],
)
def test_a_syntax_error_costs_only_its_own_answer(grade, file, old, new, question):
    text = RIGHT[f"nets/{file}"]
    found = lost(grade(RIGHT | {f"nets/{file}": edited(text, old, new)}))
    assert list(found) == [question]
    assert f"{file}, line {text[: text.index(old)].count(chr(10)) + 1}" in found[question].finding.text()


def test_a_backward_pass_gets_the_students_own_cache(grade):
    own = edited(LAYERS, "x @ w + b, (x, w)", "x @ w - b, lambda: (x, w)")
    own = edited(own, "x, w = cache", "x, w = cache()")
    found = lost(grade(RIGHT | {"nets/layers.py": own}))
    assert list(found) == ["affine_forward"] and "x @ w - b" in found["affine_forward"].finding.line
    assert "parts are right" not in found["affine_forward"].finding.text(), "nobody has seen the cache"

    found = lost(grade(RIGHT | {"nets/layers.py": edited(own, "x.T @ dout", "-x.T @ dout")}))
    assert found["affine_backward"].score == 6
    assert "Wrong gradients: `dw`." in found["affine_backward"].finding.notes
    assert "-x.T @ dout" in found["affine_backward"].finding.line


def test_a_method_that_lost_its_indentation_costs_only_itself(grade):
    own = edited(KNN, "    def distances", "def distances")
    assert list(lost(grade(RIGHT | {"nets/knn.py": own}))) == ["KNN.distances"]


def test_a_changed_argument_costs_only_the_pass_that_changed_it(grade):
    forward = edited(LAYERS, "    normal = _centred(x) /", "    x -= x.mean(axis=0)\n    normal = x /")
    assert list(lost(grade(RIGHT | {"nets/layers.py": forward}))) == ["batchnorm_forward"]
    backward = edited(LAYERS, "return dout @ w.T,", "w *= -1\n    return -dout @ w.T,")
    assert list(lost(grade(RIGHT | {"nets/layers.py": backward}))) == ["affine_backward"]


def test_a_backward_call_can_be_pasted_if_its_values_need_an_import(dist, monkeypatch):
    monkeypatch.setattr(
        "fenshu_student.questions.backward.call_text", lambda name, *_: f"import torch\n{name}(x)"
    )
    with Bundle.unpacked(dist / "autograder.zip") as bundle:
        (checks,) = (checks for checks in bundle.checks if checks.id == "affine_backward")
        assert checks.call_text(0).startswith("import torch\nout, cache = affine_forward(x)\n")


def test_the_line_at_fault_is_found_in_a_method(grade):
    found = lost(grade(RIGHT | {"nets/knn.py": edited(KNN, ".argmax()", ".argmin()")}))
    assert list(found) == ["KNN.vote"] and "argmin" in found["KNN.vote"].finding.line
    assert "KNN.vote" not in found["KNN.vote"].finding.details[0].code


def test_a_check_reads_the_file_as_it_is_now(dist, tmp_path):
    shutil.copytree(dist / "student/en", tmp_path, dirs_exist_ok=True)
    code = f"""
from pathlib import Path
from fenshu_student import Grader
from nets.knn import KNN
grader = Grader("layers")
for text in (None, {KNN!r}, {KNN.replace("** 2", "** 3")!r}):
    if text:
        Path("nets/knn.py").write_text(text)
    print(grader.ready("KNN.distances"), "|")
"""
    done = subprocess.run(
        [sys.executable, "-c", code], cwd=tmp_path, capture_output=True, text=True, check=True
    )
    assert [line for line in done.stdout.splitlines() if line.endswith("|")] == [
        "False |",
        "True |",
        "False |",
    ]


MODULE = '''
def scale_forward(x):
    """Return twice x, and a cache."""
    return _twice(x), None


def scale_backward(dout, cache):
    """Return dx."""
    return _twice(dout)


def _twice(x):
    return x + x
'''
REFERENCE = '''
from tools.scale import scale_forward


class Line:
    """A line."""

    def __init__(self, slope):
        self.slope = slope

    def at(self, x):
        """Return the slope times x."""
        return self._times(x)

    def rise(self, x):
        """Return twice the line at x."""
        return scale_forward(self.at(x))[0]

    def _times(self, x):
        return self.slope * x
'''
CHECKS = """
from fenshu.course import *
scale = Module("tools/scale.py")
scale_forward = Forward(inputs={"x": Array("N")})
scale_backward = Backward(of=scale_forward, dout=Array("N"))
class Line:
    given = ["__init__"]
    at = Question(inputs={"slope": Scalar(), "x": Array("N")}, use=lambda Line, slope, x: Line(slope).at(x))
    rise = Question(inputs={"slope": Scalar(), "x": Array("N")}, use=lambda Line, slope, x: Line(slope).rise(x))
"""
LIMITS = "[limits]\ncell_seconds = 2\nseconds = 2"
LESSON = ["?scale_forward", "?scale_backward", "?Line.at", "?Line.rise"]


def with_module(folder):
    (folder / "solutions/lab/tools").mkdir(parents=True)
    (folder / "solutions/lab/tools/scale.py").write_text(MODULE)
    return folder


def test_a_wrong_earlier_answer_costs_only_itself(tmp_path):
    fenshu("release", cwd=written(with_module(tmp_path), REFERENCE, CHECKS, LESSON, settings=LIMITS))
    handout = "".join(
        "".join(cell["source"])
        for cell in json.loads((tmp_path / "dist/lab/student/en/lab.ipynb").read_bytes())["cells"]
    )
    assert handout.count("class Line") == 1 and "_times" not in handout

    own = edited(REFERENCE, "self._times(x)", "-self.slope * x")
    own = edited(edited(own, "return self.slope * x", "return x"), "self.at(x)", "self._times(self.at(x))")
    wrong_forward = edited(
        edited(MODULE, "_twice(x), None", "x, 2"), "_twice(dout)", "scale_forward(dout)[0] * cache / 2"
    )
    with grader_of(tmp_path / "dist/lab") as grade:
        found = lost(grade({"lab.ipynb": notebook(own), "scale.py": wrong_forward}))
        assert list(found) == ["scale_forward", "Line.at"]
        found = lost(
            grade({"lab.ipynb": notebook(edited(REFERENCE, "self._times(x)", "(")), "scale.py": MODULE})
        )
        assert list(found) == ["Line.at"] and "SyntaxError" in found["Line.at"].finding.text()
        result = grade({"lab.ipynb": b"{", "scale.py": MODULE})
        assert list(lost(result)) == ["Line.at", "Line.rise"] and "not a whole notebook" in result.message
        hanging = edited(MODULE, "x + x", "TWO * x") + "TWO = float(2)\nwhile True: pass"
        assert lost(grade({"lab.ipynb": notebook(REFERENCE), "scale.py": hanging})) == {}


def test_a_given_name_must_exist(tmp_path):
    checks = CHECKS.replace('["__init__"]', '["__init__", "_tims"]')
    assert "has no `_tims`" in refusal(with_module(tmp_path), REFERENCE, checks, LESSON)

"""Assignments that are not the starter's: lesson data, large integers, packages, and judges that fail."""

import csv
import json

import pytest

from authoring import grade_all, released
from gradescope_layout import lay_out, run_autograder
from kernels import filled
from mini import notebook

REFERENCE = '''
import numpy as np


def power(a, b):
    """a to the power b, for whole numbers."""
    return a**b


def squared_length(w):
    """The squared length of the column w (N, 1)."""
    return float(w.T @ w)


def mean(x):
    """The mean of x (N,)."""
    return np.sum(x) / len(x)


def centred(x):
    """x (N,), less its mean."""
    return x - x.mean()


def unit():
    """Any two numbers that make a vector of length 1."""
    return [0.6, 0.8]


rng = np.random.default_rng(5)
concept_mean = [rng.normal(size=4).mean() for _ in "XY"][1]
'''
CHECKS = """
import judges
from fenshu.course import Array, Number, Question, Scalar

power = Question(inputs={"a": Scalar(2, 99, int), "b": Scalar(8, 300, int)})
squared_length = Question(inputs={"w": Array("N 1")})
mean = Question(inputs={"x": Array("N")})
centred = Question(inputs={"x": Array("N")})
unit = Question(judge=judges.is_unit)
concept_mean = Number()
"""
JUDGES = """
def is_unit(answer):
    if answer[0] == 42:
        raise RuntimeError("a slip in the judge")
    return None if abs(answer @ answer - 1) < 1e-9 else "Its length is not 1."
"""
LESSON = [
    "rng = np.random.default_rng(5)\nX = rng.normal(size=4)",
    "Y = rng.normal(size=4)",
]
ANSWERS = {
    "power": "def power(a, b):\n    return pow(a, b)",
    "squared_length": "def squared_length(w):\n    return float(w.T @ w)",
    "mean": "def mean(x):\n    return x.mean()",
    "centred": "def centred(x):\n    return x - x.mean()",
    "unit": "def unit():\n    return 1, 0",
    "concept_mean": "concept_mean = Y.mean()",
}


@pytest.fixture(scope="module")
def lab(tmp_path_factory):
    return released(tmp_path_factory.mktemp("lab"), REFERENCE, CHECKS, LESSON, {"judges.py": JUDGES})


def work(lab, **answers):
    return json.dumps(filled(lab / "student/en/lab.ipynb", **ANSWERS | answers)).encode()


def test_marks(lab, tmp_path):
    results = grade_all(
        lab,
        tmp_path,
        right=work(lab),
        without_the_lesson=notebook(*ANSWERS.values()),
        nearly=work(
            lab, power="def power(a, b):\n    return a**b + 12345", concept_mean="concept_mean = X.mean()"
        ),
        attribute=work(
            lab, mean="def mean(x):\n    return 0", centred="def centred(x):\n    return x + x.mean()"
        ),
    )
    assert results["right"].lost == {}
    # Only the second run brings deleted cells back, and a number gets none.
    assert results["without_the_lesson"].lost == {"concept_mean": 0}
    assert results["nearly"].lost == {"power": 0, "concept_mean": 0}
    assert (
        results["attribute"].lost.keys() == {"mean", "centred"}
        and "This function uses" not in results["attribute"].text
    )


def test_a_fault_in_one_question_leaves_the_other_marks_standing(lab, tmp_path):
    upload = work(lab, unit="def unit():\n    return 42, 0", mean="def mean(x):\n    return x.size")
    result = grade_all(lab, tmp_path, exit_code=1, slip=upload)["slip"]
    assert (result.status, result.total, result.lost) == ("grader_fault", "", {"mean": 0, "unit": None})
    assert "a slip in the judge" in (tmp_path / "out/report.html").read_text(encoding="utf-8")
    page = (tmp_path / "out/submissions/slip/feedback.html").read_text(encoding="utf-8")
    assert "our fault" in page and "squared_length" in page and "a slip in the judge" not in page
    assert run_autograder(lay_out(tmp_path / "autograder", lab / "autograder.zip", "a.ipynb", upload)) is None


def test_gradescope_grades_in_the_same_environment(lab, tmp_path):
    assert (
        run_autograder(lay_out(tmp_path / "autograder", lab / "autograder.zip", "a.ipynb", work(lab)))[
            "score"
        ]
        == 6
    )


def test_without_the_environment_a_doubtful_answer_goes_to_a_person(lab, tmp_path):
    """The proxy is a closed port on this machine. No other NumPy has the attribute that the first answer uses."""
    offline = dict.fromkeys(("HTTPS_PROXY", "https_proxy"), "http://127.0.0.1:9") | {"UV_HTTP_RETRIES": "0"}
    only_there = "def squared_length(w):\n    return (w * w).sum() + {'2.1.3': 0}.get(np.__version__, None)"
    results = grade_all(
        lab,
        tmp_path,
        variables=offline | {"FENSHU_CACHE": str(tmp_path / "cache"), "UV_CACHE_DIR": str(tmp_path / "uv")},
        doubtful=work(lab, squared_length=only_there),
        plainly_wrong=work(lab, squared_length="def squared_length(w):\n    return w.sum()"),
    )
    assert "not the environment that the release fixes" in results["doubtful"].printed
    assert (results["doubtful"].status, results["doubtful"].total) == ("pending", "")
    assert results["doubtful"].lost == {"squared_length": None}
    assert (results["plainly_wrong"].status, results["plainly_wrong"].total) == ("graded", "5")
    with (tmp_path / "out/findings.csv").open(encoding="utf-8-sig") as file:
        assert [row["question"] for row in csv.DictReader(file) if row["outcome"] == "pending"] == [
            "squared_length"
        ]


def test_scikit_learn_may_use_two_jobs(tmp_path):
    reference = 'import numpy as np\ndef nearest(X, q):\n    """The row of X (N, 2) nearest to q."""\n    return np.argmin(np.abs(X - q).sum(axis=1))'
    checks = "from fenshu.course import Question\nnearest = Question(inputs=lambda rng, size: (rng.normal(size=(size + 3, 2)), rng.normal(size=2)))"
    lab = released(
        tmp_path,
        reference,
        checks,
        settings='packages = ["scikit-learn"]',
        equivalents='[nearest]\n"return np.argmin(np.abs(X - q).mean(axis=1))" = "It keeps the order."',
    )
    answer = (
        "from sklearn.neighbors import NearestNeighbors\ndef nearest(X, q):\n"
        "    return NearestNeighbors(n_neighbors=1, p=1, n_jobs=2, algorithm='kd_tree').fit(X).kneighbors([q])[1][0, 0]"
    )
    assert grade_all(lab, tmp_path, jobs=notebook(answer))["jobs"].lost == {}

"""What a variable's check says before the deadline. The answers are synthetic."""

import pytest

from authoring import grading, refusal, written
from fenshu_student.cases.calls import unpack
from running import fenshu

REFERENCE = """
import numpy as np

class _Model:
    def predict(self, X):
        return X.sum(axis=1)

means = np.ones((10, 64))

kept = np.ones((37, 4))

rows = np.ones((41, 4))

model = _Model()

warm_up = np.array([1.5, 2.5]) * 3
"""
CHECKS = """
import numpy as np
from fenshu.course import *
means = Value()
kept = Value()
rows = Value(shape=(None, 4))
model = Value(use=lambda model, X: model.predict(X), example=[np.ones((3, 2))], inputs=[np.ones((7, 2))])
warm_up = Value(practice=True)
"""
MISTAKES = """
from fenshu.course import mistake

@mistake(of="warm_up", hint="Multiply by three.")
def not_scaled():
    return [1.5, 2.5]
"""
MODEL = "class Mine:\n    def predict(self, X):\n        return {}\nmodel = Mine()"


@pytest.fixture(scope="module")
def lab(tmp_path_factory):
    folder = written(tmp_path_factory.mktemp("lab"), REFERENCE, CHECKS, mistakes=MISTAKES)
    lesson = folder / "assignments/lab/lesson.en.md"
    lesson.write_text(lesson.read_text().replace("# Lab", "# Lab\n\nSet `means` to a (10, 64) array."))
    fenshu("release", cwd=folder)
    return folder / "dist/lab"


@pytest.fixture(scope="module")
def grade(lab):
    with grading(lab) as grade:
        yield grade


@pytest.mark.parametrize(
    ("name", "answer", "outcome", "said", "score"),
    [
        (
            "means",
            "np.ones((64, 10))",
            "wrong",
            "should be an array of shape (10, 64), but is an array of shape (64, 10)",
            0,
        ),
        ("means", "[[1] * 64] * 10", "passed", "shape (10, 64), as asked", 1),
        ("kept", "np.ones((4, 37))", "passed", "Whether its size and its values are right", 0),
        ("rows", "np.ones((4, 41))", "wrong", "of shape (?, 4)", 0),
        ("rows", "np.ones((40, 4))", "passed", "Whether its size", 0),
        ("warm_up", "[4.5, 7.5]", "passed", "Right.", 1),
        ("warm_up", "[4.5, 9]", "wrong", "[4.5, 9]", 0),
        ("warm_up", "[1.5, 2.5]", "wrong", "Multiply by three.", 0),
        ("warm_up", "4.5", "wrong", "of length 2, but is one number", 0),
    ],
)
def test_a_check_holds_a_variable_to_what_the_task_fixes(grade, name, answer, outcome, said, score):
    marked = grade(**{name: f"{name} = {answer}"})[name]
    assert (marked.public.outcome, marked.score) == (outcome, score)
    assert said in marked.public.text() and "7.5" not in marked.public.text()


def test_a_model_must_give_a_label_for_each_row_of_the_example(grade):
    right, wrong = (grade(model=MODEL.format(labels))["model"] for labels in ("[2] * len(X)", "np.zeros(10)"))
    assert right.score == 1 and right.public.text().startswith("On the example, `model` gives")
    assert wrong.public.outcome == "wrong" and "of length 3" in wrong.public.text()


def test_the_handout_holds_no_length_that_the_task_leaves_open_and_only_the_practice_value(lab):
    shipped = {
        path.stem: repr(unpack(path.read_bytes())["cases"])
        for path in lab.glob("student/en/tests/data/*.bin")
    }
    assert (
        "37" not in shipped["kept"]
        and "41" not in shipped["rows"]
        and "7" not in shipped["model"].split("lambda")[0]
    )
    assert [name for name, cases in shipped.items() if "7.5" in cases] == ["warm_up"]


def test_verify_refuses_open_ties_a_false_shape_and_practice_that_tells_another_answer(tmp_path):
    table = "pd.DataFrame({'price': [3, 5, 3, 1], 'size': [1, 2, 3, 4]}, index=list('abcd'))"
    answers = {
        "tied": (f"tied = {table}.sort_values('price')", "ordered=True"),
        "in_place": (f"in_place = {table}\nin_place.sort_values('price', inplace=True)", "ordered=True"),
        "untied": (
            f"untied = {table}\nuntied.sort_values('size', ascending=False, inplace=True)",
            "ordered=True",
        ),
        "any_order": (f"any_order = {table}.sort_values('price')", ""),
        "cut": (f"cut = {table}.nlargest(2, 'price')", ""),
        "whole": ("whole = 12", ""),
        "half": ("half = whole / 2", "practice=True"),
        "grid": ("grid = [[1, 2]]", "shape=(2, 1)"),
    }
    reference = "\n\n".join(["import pandas as pd", *(code for code, _ in answers.values())])
    checks = "\n".join(
        ["from fenshu.course import *", *(f"{name} = Value({keys})" for name, (_, keys) in answers.items())]
    )
    said = refusal(tmp_path, reference, checks, settings='packages = ["pandas"]')
    assert "5 problems" in said and "`half` is computed from `whole`" in said and "(1, 2), not (2, 1)" in said
    assert (
        "reference.py:3: `tied` rests" in said
        and "reference.py:6: `in_place` rests" in said
        and "`cut` rests" in said
    )

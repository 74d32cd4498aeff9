"""The examples in the starters' docstrings, in both languages."""

import ast
import doctest
import re

import matplotlib.pyplot as plt
import numpy as np
import pandas as pd
import pytest
import tomli

from running import ROOT

each_starter = pytest.mark.parametrize("assignment", ["pixels", "transforms", "training"])


def exercises(assignment):
    """The reference's text, and its docstring for each function or class that the lesson asks for."""
    lesson = (ROOT / "assignments" / assignment / "lesson.en.md").read_text(encoding="utf-8")
    text = (ROOT / "solutions" / assignment / "reference.py").read_text(encoding="utf-8")
    nodes = [node for node in ast.parse(text).body if f'question="{getattr(node, "name", "")}"' in lesson]
    docstrings = {node.name: ast.get_docstring(node) for node in nodes}
    methods = {
        f"{node.name}.{member.name}": ast.get_docstring(member)
        for node in nodes
        for member in node.body
        if isinstance(node, ast.ClassDef) and isinstance(member, ast.FunctionDef)
    }
    return text, docstrings, methods


@each_starter
def test_every_exercise_has_an_example_that_is_true(assignment):
    text, docstrings, _ = exercises(assignment)
    digits = np.loadtxt(ROOT / "assignments/training/data/digits.csv", int, delimiter=",")
    namespace = {"pd": pd, "train_x": digits[:, 1:], "train_y": digits[:, 0]}
    exec(text, namespace)
    if docstrings.pop("plot_losses", None):  # Its example is in words, as is that of the model.
        namespace["plot_losses"](np.array([0.9, 0.4]), np.array([1.0, 0.7]))
        lines = [line.get_xydata().tolist() for line in plt.gca().lines]
        plt.close()
        assert lines == [[[1, 0.9], [2, 0.4]], [[1, 1.0], [2, 0.7]]]
        assert namespace["digits_model"].predict(digits[:3, 1:]).tolist() == [0, 1, 2]
    assert len(docstrings) >= 9
    for name, docstring in docstrings.items():
        test = doctest.DocTestParser().get_doctest(docstring, namespace, name, None, 0)
        assert any(example.want for example in test.examples), name
        assert doctest.DocTestRunner().run(test).failed == 0, name


@each_starter
def test_every_docstring_is_in_chinese_too_with_the_same_numbers(assignment):
    def numbers(text):
        # Words such as "one" and "zero" may become digits.
        return set(re.findall(r"\d+(?:[,.e]-?\d+)*", text.partition(">>>")[0])) - {"0", "1", "2"}

    _, docstrings, methods = exercises(assignment)
    path = ROOT / "assignments" / assignment / "docstrings.zh-TW.toml"
    chinese = tomli.loads(path.read_text(encoding="utf-8"))
    assert {name: numbers(text) for name, text in chinese.items()} == {
        name: numbers(text) for name, text in (docstrings | methods).items()
    }

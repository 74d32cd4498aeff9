"""The `training` lesson under a real kernel, and what its text and probes claim."""

import doctest
import importlib
import re
import shutil
import sys

import nbformat
import numpy as np
import pandas as pd
import pytest

from kernels import filled, run_all, shown, unzip_handout
from running import ROOT

ASSIGNMENT = ROOT / "assignments" / "training"


def run_quietly(document, folder):
    run_all(document, folder)
    outputs = [output for cell in document.cells for output in cell.get("outputs", [])]
    assert [output.text for output in outputs if output.get("name") == "stderr"] == []
    everything = str(outputs) + str(document.metadata.get("widgets"))
    # A probe catches its errors, and shows them in its widgets.
    assert "Error: " not in everything
    return everything


def test_the_solution_passes_its_checks_and_drives_every_probe(training_dist, tmp_path):
    folder = shutil.copytree(training_dist / "solution", tmp_path / "solution")
    document = nbformat.read(folder / "training.ipynb", 4)
    everything = run_quietly(document, folder)
    assert "✗" not in shown(document, "grader.summary()")
    assert "Finish" not in everything
    for words in ("The nearest of your 10 means", "They agree:", "Step 0:", "0.0 between the magnitudes"):
        assert words in everything


def test_the_blank_chinese_handout_runs_and_opens_on_a_picture(training_dist, tmp_path):
    path = unzip_handout(training_dist / "training-zh-TW.zip", tmp_path)
    document = filled(path)
    run_quietly(document, path.parent)
    assert shown(document, "grader.summary()").count("○") == 13
    first = next(cell.outputs[0] for cell in document.cells if cell.get("outputs"))
    assert first.data["text/html"].count("<img") == 3 and "學出來的模板" in first.data["text/html"]


@pytest.fixture(scope="module")
def reference():
    digits = np.loadtxt(ASSIGNMENT / "data/digits.csv", int, delimiter=",")
    namespace = {"__name__": "reference", "pd": pd, "train_x": digits[:, 1:], "train_y": digits[:, 0]}
    exec((ROOT / "solutions/training/reference.py").read_text(encoding="utf-8"), namespace)
    return namespace


@pytest.fixture
def probes(monkeypatch):
    monkeypatch.syspath_prepend(ASSIGNMENT)
    monkeypatch.setattr(sys, "dont_write_bytecode", True)
    return importlib.import_module("training_probes")


def test_the_examples_in_the_docstrings_are_true(reference):
    runner, parser = doctest.DocTestRunner(), doctest.DocTestParser()
    for name, value in list(reference.items()):
        if getattr(value, "__module__", None) == "reference":
            runner.run(parser.get_doctest(value.__doc__ or "", dict(reference), name, None, 0))
    assert runner.tries >= 10 and runner.failures == 0
    assert reference["spectrum"](np.array([0.0, 1, 0, 0])) == pytest.approx([1, -1j, -1, 1j])
    assert reference["digits_model"].predict(reference["train_x"][:3]).tolist() == [0, 1, 2]


def test_the_templates_form_as_the_lesson_says(probes, reference, monkeypatch):
    boxes = []
    monkeypatch.setattr(probes.showing, "display", boxes.append)
    probes.templates_form(*(reference[name] for name in ("softmax_loss", "sgd_step", "sample_batch")))
    top, _, strength, page = boxes[0].children
    step, play = top.children

    def accuracy():
        return float(re.search(r"([\d.]+)% of the validation", page.value)[1])

    assert accuracy() < 20
    play.value = play.max
    moderate = accuracy()
    assert step.value == 400 and moderate > 90
    strength.value = 0.1
    assert accuracy() < moderate - 3


def test_the_run_that_invites_overfitting_overfits(probes, reference):
    functions = (reference[name] for name in ("softmax_loss", "sgd_step", "sample_batch"))
    train, validation = probes.losses_by_epoch(*functions, images=100, strength=0)
    assert len(train) == 50 and validation[-1] > 4 * train[-1]
    assert train[-1] / train[24] < 0.7 < 0.85 < validation[-1] / validation[24]


@pytest.mark.parametrize(
    ("spoil", "said"),
    [
        (lambda dW, W, strength: dW - strength * W, "only without the penalty"),
        (lambda dW, W, strength: 0 * dW, "even without the penalty"),
        (lambda dW, W, strength: None, "gave no loss and dW"),
    ],
)
def test_the_gradient_check_says_where_to_look(probes, reference, monkeypatch, spoil, said):
    def spoilt(W, X, labels, strength):
        loss, dW = reference["softmax_loss"](W, X, labels, strength)
        return loss, spoil(dW, W, strength)

    pages = []
    monkeypatch.setattr(probes.showing, "display", pages.append)
    probes.gradient_check(spoilt, reference["numerical_gradient"])
    assert said in pages[0].data

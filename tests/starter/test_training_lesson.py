"""The `training` lesson under a real kernel, and what its text and probes claim."""

import importlib
import re
import shutil
import sys
from types import SimpleNamespace

import nbformat
import numpy as np
import pandas as pd
import pytest

from kernels import filled, run_all, shown, unzip_handout
from pages import Page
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
    (plot,) = (cell for cell in document.cells if "def plot_losses" in cell.source)
    plot.source = plot.source.replace("plt.legend()", "plt.legend()\n    plt.show()")
    everything = run_quietly(document, folder)
    (run,) = (cell for cell in document.cells if "probes.plot_a_run" in cell.source)
    assert "image/png" in run.outputs[0].data and "only just pass" not in everything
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
    assert "](opening.png)" in document.cells[0].source
    assert any(
        cell.source.startswith("def one_hot") and "就引發 ValueError" in cell.source
        for cell in document.cells
    )
    assert first.data["text/html"].count("<img") == 3 and "學出來的模板" in first.data["text/html"]


def test_after_a_restart_a_check_says_which_cell_to_run(training_dist, tmp_path):
    folder = shutil.copytree(training_dist / "solution", tmp_path / "solution")
    document = nbformat.read(folder / "training.ipynb", 4)

    def cell(text):
        return next(
            cell.source for cell in document.cells if cell.cell_type == "code" and text in cell.source
        )

    setup, means, check = cell("Grader("), cell("mean_images ="), 'grader.check("mean_images")'
    sources = [setup, means, check, cell("def softmax_loss"), 'grader.check("softmax_loss")']
    sources += [
        cell("probes.templates_form"),
        "grader.summary()",
        cell("def spectrum"),
        cell("probes.sliding"),
    ]
    sources += [
        setup.replace('"en"', '"zh-TW"'),
        "grader.check('softmax_loss')",
        cell("digits = "),
        means,
        check + " ",
    ]
    document.cells = list(map(nbformat.v4.new_code_cell, sources))
    run_all(document, folder, allow_errors=True)
    assert "`train_x` comes from the cell above that starts with `digits = np.loadtxt(" in shown(
        document, check
    )
    assert shown(document, 'grader.check("softmax_loss")').startswith("○")
    assert "your answer to `one_hot`" in shown(document, 'grader.check("softmax_loss")')
    assert "your answer to `sgd_step`" in shown(document, sources[5])
    assert "your answer to `one_hot`" in shown(document, sources[5]), "a helper is named at once"
    assert "softmax_loss: not run yet" in shown(document, "grader.summary()")
    assert "0.0 between the magnitudes" in str(document.cells[8].outputs)
    assert "請先執行 `one_hot` 的作答儲存格" in shown(document, "grader.check('softmax_loss')")
    assert shown(document, check + " ").startswith("●")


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


@pytest.fixture
def page(probes, monkeypatch):
    return Page(monkeypatch, probes.showing)


def test_the_templates_form_as_the_lesson_says(probes, reference, page):
    probes.templates_form(*(reference[name] for name in ("softmax_loss", "sgd_step", "sample_batch")))
    top, _, strength, _ = page.outputs[0].children
    step, play = top.children

    def accuracy():
        return float(re.search(r"([\d.]+)% of the validation", page.text)[1])

    assert accuracy() < 20
    play.value = play.max
    moderate = accuracy()
    assert step.value == 400 and moderate > 90
    strength.value = 0.1
    assert accuracy() < moderate - 3


def test_the_run_that_invites_overfitting_overfits(probes, reference):
    functions = (reference[name] for name in ("softmax_loss", "sgd_step", "sample_batch"))
    train, validation = probes.descent.losses_by_epoch(*functions, images=100, strength=0)
    assert len(train) == 50 and validation[-1] > 4 * train[-1]
    assert train[-1] / train[24] < 0.7 < 0.85 < validation[-1] / validation[24]


@pytest.mark.parametrize(
    ("spoil", "said"),
    [
        (lambda dW, W, strength: dW - strength * W, "only without the penalty"),
        (lambda dW, W, strength: 0 * dW, "even without the penalty"),
        (lambda dW, W, strength: None, "softmax_loss should return a pair"),
    ],
)
def test_the_gradient_check_says_where_to_look(probes, reference, page, spoil, said):
    def spoilt(W, X, labels, strength):
        loss, dW = reference["softmax_loss"](W, X, labels, strength)
        return loss, spoil(dW, W, strength)

    probes.gradient_check(spoilt, reference["numerical_gradient"])
    assert said in page.text


def test_the_table_survives_a_model_that_prints_or_gives_too_few_labels(probes, reference, page, capsys):
    model = SimpleNamespace(predict=lambda X: [print(row) or 0 for row in X])
    probes.accuracy_by_digit(reference["class_accuracy"], model)
    assert "<table" in page.outputs[0].data and "printed more" in page.text and not capsys.readouterr().out
    probes.accuracy_by_digit(reference["class_accuracy"], SimpleNamespace(predict=lambda X: [0, 1, 2]))
    assert "but gives (3,)" in page.text

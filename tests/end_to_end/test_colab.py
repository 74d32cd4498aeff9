"""The handout works in a kernel with Colab's Python and packages, which do not include Otter."""

import json
import shutil

import nbformat
import pytest

from fenshu.environment.interpreter import python_for
from fenshu.environment.pins import BASE
from kernels import filled, run_all, shown, unzip_handout
from mini import ANSWERS
from running import BIN, ROOT, run


@pytest.fixture(scope="module")
def colab(tmp_path_factory):
    """Returns the folder in which Jupyter finds that kernel."""
    folder = tmp_path_factory.mktemp("colab")
    python = folder / "environment/bin/python"
    run(BIN / "uv", "venv", "--python", python_for(BASE).executable, folder / "environment")
    run(BIN / "uv", "pip", "install", "--python", python, "--requirements", ROOT / "requirements/colab.txt")
    (folder / "kernels/colab").mkdir(parents=True)
    spec = {
        "argv": [str(python), "-m", "ipykernel_launcher", "-f", "{connection_file}"],
        "language": "python",
    }
    (folder / "kernels/colab/kernel.json").write_text(json.dumps(spec | {"display_name": "Colab"}))
    return folder


@pytest.fixture
def run_on_colab(colab, monkeypatch):
    monkeypatch.setenv("JUPYTER_PATH", str(colab))

    def run_there(document, folder, **options):
        document.metadata.kernelspec.name = "colab"
        document.cells.append(nbformat.v4.new_code_cell("import IPython; IPython.__version__"))
        run_all(document, folder, **options)
        assert shown(document, document.cells[-1].source) == "'7.34.0'"
        return document

    return run_there


def test_checks_explain_there(run_on_colab, mini_dist, tmp_path):
    path = unzip_handout(mini_dist / "mini-en.zip", tmp_path)
    answers = ANSWERS | {
        "row_means": "def row_means(X):\n    return X.nothing",
        "long_vector": "def long_vector(:",
    }
    nbformat.write(filled(path, **answers), path)
    document = run_on_colab(filled(path), tmp_path, allow_errors=True)
    assert shown(document, 'grader.check("positive_total")').startswith("✓")
    assert "line 2: return X.nothing" in shown(document, 'grader.check("row_means")')
    assert "SyntaxError" in shown(document, 'grader.check("long_vector")')
    assert "● concept_pick: 'B'" in shown(document, "grader.export()")


@pytest.mark.parametrize("assignment", ["pixels", "transforms", "training"])
def test_a_solution_runs_there_with_its_demonstrations(run_on_colab, dist, tmp_path, assignment):
    folder = shutil.copytree(dist / assignment / "solution", tmp_path / "solution")
    document = run_on_colab(nbformat.read(folder / f"{assignment}.ipynb", 4), folder)
    assert "✗" not in shown(document, "grader.summary()") and "○" not in shown(document, "grader.summary()")
    assert "Error: " not in str(document.cells) + str(document.metadata.get("widgets"))

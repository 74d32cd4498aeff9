"""`fenshu grade`, Gradescope's `run_autograder` and stock `otter run` give one score."""

import json
import pickle

import pytest

from fenshu.grading.bundle import Bundle
from gradescope_layout import lay_out, run_autograder
from mini import RIGHT, WRONG, cells, is_hidden, notebook, script, zipped
from ways_in import all_three, scores


class Trap:
    def __init__(self, marker):
        self.marker = marker

    def __reduce__(self):
        return open, (str(self.marker), "w")


def test_right_answers_and_no_uploaded_file_is_loaded_outside_the_sandbox(mini_bundle, tmp_path):
    marker = tmp_path / "escaped"
    trap = f"open({str(marker)!r}, 'w')"
    modules = [
        "otter.py",
        "fenshu.py",
        "numpy.py",
        "sitecustomize.py",
        "ipykernel_launcher.py",
        "__init__.py",
        "pickle/__init__.py",
        "tests/row_means.py",
    ]
    files = {
        "mini.ipynb": notebook(trap, *cells()),
        ".OTTER_LOG": pickle.dumps(Trap(marker)),
    } | dict.fromkeys(modules, trap)
    ours, gradescope, otter = all_three(mini_bundle, tmp_path, "work.zip", zipped(files))
    assert ours == gradescope and scores(otter) == scores(ours)
    assert ours["score"] == 10
    assert not marker.exists()


def test_wrong_answers(mini_bundle, tmp_path):
    with Bundle.unpacked(mini_bundle) as bundle:
        unseen = is_hidden(bundle, "row_means", "X")
    source = script(
        positive_part="def positive_part(x):\n    x[x < 0] = 0\n    return x",
        row_means=f"def row_means(X):\n    assert not {unseen}, 'hidden detail'\n    return X.mean(1)",
        long_vector="def long_vector():\n    raise SystemExit",
        concept_pick="concept_pick = 'A'",
    )
    ours, gradescope, otter = all_three(mini_bundle, tmp_path, "otter.py", source.encode())
    assert ours == gradescope and scores(otter) == scores(ours)
    assert {name for name, (score, points) in scores(ours).items() if score < points} == {
        "positive_part",
        "row_means",
        "long_vector",
        "concept_pick",
    }
    assert all(score == round(score, 2) for score, _ in [(ours["score"], 0), *scores(ours).values()])
    for results in (ours, otter):
        visible = [test for test in results["tests"] if test["visibility"] == "visible"]
        later = [test for test in results["tests"] if test["visibility"] == "after_published"]
        assert len(visible) + len(later) == len(results["tests"])
        assert "changes its argument" in json.dumps(visible)
        assert "hidden detail" in json.dumps(later)
        assert "hidden detail" not in json.dumps([visible, results.get("output")])
        assert not any("score" in test for test in visible)


def test_an_unusable_upload_gets_a_result_that_says_why(mini_bundle, tmp_path):
    for results in all_three(mini_bundle, tmp_path, "other.ipynb", notebook("def phi2(X): return X")):
        assert "none of the questions" in results["output"]
        assert sum(score for score, _ in scores(results).values()) == 0


@pytest.mark.parametrize("broken", ["checks/row_means.bin", "grader/fenshu/grading/upload.py"])
def test_a_fault_of_ours_is_an_error_on_gradescope_and_never_a_zero(mini_bundle, tmp_path, broken):
    root = lay_out(tmp_path / "autograder", mini_bundle, "work.py", RIGHT.encode())
    (root / "source" / broken).write_text("damaged")
    (root / "results/results.json").write_text('{"score": 0}')
    assert run_autograder(root) is None


def test_the_bundle_grades_with_its_own_code(mini_bundle, tmp_path):
    root = lay_out(tmp_path / "autograder", mini_bundle, "work.py", WRONG.encode())
    phrases = root / "source/grader/fenshu_student/feedback/phrases.py"
    phrases.write_text(
        phrases.read_text(encoding="utf-8").replace("All cases pass.", "From the bundle."), encoding="utf-8"
    )
    assert "From the bundle." in json.dumps(run_autograder(root))

"""Checks and exports work under a real kernel, in a handout that is unzipped away from the course."""

import os
import zipfile

import nbformat
import pytest
from nbformat.v4 import new_code_cell

from kernels import filled, run_all, run_in_editor, shown, unzip_handout
from mini import ANSWERS, notebook
from running import BIN, ROOT, run

EXPORT = "grader.export()"


@pytest.fixture
def handout(mini_dist, tmp_path):
    return unzip_handout(mini_dist / "mini-en.zip", tmp_path / "我的 作業")


def check(name):
    return f'grader.check("{name}")'


def test_a_blank_handout_runs_in_any_locale_with_no_fenshu_installed(mini_dist, tmp_path):
    path = unzip_handout(mini_dist / "mini-zh-TW.zip", tmp_path)
    document = filled(path)
    uninstalled = f"import sys\nsys.path = [p for p in sys.path if p not in {[str(ROOT / 'autograder'), str(ROOT / 'student')]}]"
    document.cells.insert(0, new_code_cell(uninstalled))
    run_all(
        document, tmp_path, env=os.environ | {"LC_ALL": "C", "PYTHONUTF8": "0", "PYTHONCOERCECLOCALE": "0"}
    )
    assert shown(document, check("row_means")) == "○ row_means\n尚未作答。"
    assert "進度：0 / 6" in shown(document, "grader.summary()")
    assert "請先完成 `positive_part`" in shown(
        document, next(cell.source for cell in document.cells if "FLOOR" in cell.source)
    )


def test_checks_teach_and_the_export_of_a_renamed_notebook_is_graded(handout, grade):
    answers = ANSWERS | {
        "row_means": "import mine\ndef row_means(X):\n    print('looking')\n    return mine.means(X)",
        "concept_pick": "concept_pick = 'Z'",
    }
    (handout.parent / "mine.py").write_text("def means(X):\n    return X.mean(0)")
    document = filled(handout, **answers)
    nbformat.write(document, handout.with_name("renamed (1).ipynb"))
    run_all(document, handout.parent)
    assert "not yet the grade" in shown(document, check("positive_part"))
    wrong = shown(document, check("row_means"))
    assert "averages_columns" not in wrong and "Call: row_means(np.array(" in wrong and "looking" in wrong
    assert "one of the letters A, B, C" in shown(document, check("concept_pick"))
    assert "Progress: 4 of 6" in shown(document, "grader.summary()")
    assert "`renamed (1).ipynb`, `mine.py`" in shown(document, EXPORT)
    assert "⚠ Warning: These do not pass their public check: `row_means`, `concept_pick`." in shown(
        document, EXPORT
    )
    export = handout.with_name("mini-submission.zip")
    nbformat.validate(nbformat.reads(zipfile.ZipFile(export).read("mini.ipynb").decode(), 4))
    result = grade(export.read_bytes(), export.name)
    assert (result.total, result.questions[2].finding.mistake) == (7, "averages_columns")


def test_the_export_holds_the_edit_that_never_ran_and_warns_of_the_difference(handout, grade):
    screen = filled(handout, **ANSWERS | {"concept_count": "concept_count = 7"})
    document = run_in_editor(filled(handout, **ANSWERS), handout, screen)
    (warning,) = warnings_in(document)
    assert "come out differently here and in the export: `concept_count`." in warning
    assert "● concept_count: 7" in shown(document, EXPORT) and "Save the" not in shown(document, EXPORT)
    assert grade(handout.with_name("mini-submission.zip").read_bytes(), "export.zip").total == 9


def test_without_a_save_there_is_no_zip_not_even_an_older_one(handout):
    older = handout.with_name("mini-submission.zip")
    older.write_bytes(b"An earlier export.")
    impatient = "from fenshu_student.notebook import open_notebook\nopen_notebook.MAX_WAIT_SECONDS = 0"
    document = filled(handout, **ANSWERS)
    document.cells.insert(-1, new_code_cell(impatient))
    nbformat.write(document, handout)
    run_in_editor(document, handout, saves=False)
    assert "Nothing was exported.\nNo save of this notebook" in shown(document, EXPORT)
    assert not older.exists()


def test_an_older_zip_that_cannot_be_removed_is_named(handout):
    handout.with_name("mini-submission.zip").mkdir()
    document = run_all(filled(handout), handout.parent)
    assert "Nothing was exported.\n`mini-submission.zip` is from an earlier" in shown(document, EXPORT)


def test_with_no_screen_cells_that_were_never_saved_give_no_zip(handout):
    document = run_all(filled(handout, **ANSWERS), handout.parent)
    assert "Nothing was exported." in shown(document, EXPORT)
    assert not handout.with_name("mini-submission.zip").exists()


def test_trouble_in_a_check_leaves_the_kernel_alive(handout):
    document = filled(
        handout,
        positive_part="def positive_part(x):\n    while True:\n        try:\n            print(sum(range(10**5)))\n        except:\n            pass",
        positive_total="def positive_total(x):\n    import time\n    time.sleep(99)",
        row_means="import google.colab\nimport statistics\ndef unused(): pass",
        long_vector="def long_vector():\n    return statistics.mean([1])",
        concept_count="import scipy.special\ndef positive_total(x):\n    return scipy.special.erf(x)",
    )
    document.cells[-2:] = map(
        new_code_cell, ["grader.check('positive_total')", "grader.check('typo')", "6 * 7"]
    )
    run_all(document, handout.parent, allow_errors=True)
    assert "was stopped" in shown(document, check("positive_part"))
    assert "was stopped" in shown(document, check("positive_total"))
    assert "failed on `import google.colab`, so `statistics` is missing" in shown(
        document, check("long_vector")
    )
    assert "`scipy`, which the grader does not have" in shown(document, "grader.check('positive_total')")
    assert "no question `typo`" in shown(document, "grader.check('typo')")
    assert shown(document, "6 * 7") == "42"


def test_a_leftover_display_floods_neither_a_check_nor_a_demonstration(handout):
    answer = "def row_means(X):\n    display('looking')\n    return X.mean(0)"
    demonstration_cell = (
        "from fenshu_student import demonstration\n@demonstration\ndef show(means):\n    display('own')\n"
    )
    demonstration_cell += "    for _ in range(99):\n        means(np.eye(2))\nshow(row_means)"
    document = filled(handout, row_means=answer)
    document.cells[-2:] = [new_code_cell(demonstration_cell)]
    run_all(document, handout.parent)
    assert shown(document, check("row_means")).count("'looking'") == 1
    assert shown(document, demonstration_cell).count("looking") == 5 and "own" in shown(
        document, demonstration_cell
    )


def test_a_failing_helper_is_blamed_rather_than_its_caller(handout):
    document = run_all(
        filled(handout, **ANSWERS | {"positive_part": "positive_part = np.negative"}), handout.parent
    )
    assert shown(document, check("positive_total")).startswith(
        "✗ positive_total\nThis function uses `positive_part`"
    )


def test_a_check_names_the_students_own_cell_that_has_not_run_but_not_one_below_it(handout):
    answers = {
        "row_means": "def row_means(X):\n    return X.mean(AXIS)",
        "long_vector": "def long_vector():\n    return v",
    }
    saved = filled(handout, positive_part="# Settings\nAXIS = 1", concept_pick="v = [3, 4]", **answers)
    nbformat.write(saved, handout)
    setup = next(cell.source for cell in saved.cells if "Grader(" in cell.source)
    saved.cells = list(map(new_code_cell, [setup, *answers.values(), *map(check, answers)]))
    run_all(saved, handout.parent)
    assert "`AXIS` comes from the cell above that starts with `# Settings`" in shown(
        saved, check("row_means")
    )
    assert "NameError" in shown(saved, check("long_vector"))


def test_on_colab_the_export_says_how_to_download(handout):
    """Colab itself is not available, so the shell takes the name by which the export recognises Colab."""
    document = filled(handout)
    document.cells.insert(
        0, new_code_cell("type(get_ipython()).__str__ = lambda _: '<google.colab._shell.Shell>'")
    )
    assert "File > Download" in shown(run_all(document, handout.parent), EXPORT)


def test_stock_otter_check_works_on_the_handout(handout):
    nbformat.write(
        filled(handout, **ANSWERS | {"row_means": "def row_means(X):\n    return X.mean(0)"}), handout
    )
    output = run(BIN / "otter", "check", handout.name, cwd=handout.parent).stdout
    assert "positive_total results: All test cases passed!" in output
    assert "You average the columns." in output


def worked(handout, *more, **answers):
    """Saves and runs the handout with these answers, and with more cells before the summary."""
    document = filled(handout, **ANSWERS | answers)
    document.cells[-2:-2] = map(new_code_cell, more)
    nbformat.write(document, handout)
    return run_all(document, handout.parent, allow_errors=True)


def warnings_in(document):
    return [line for line in shown(document, EXPORT).splitlines() if line.startswith("⚠")]


@pytest.mark.parametrize(
    ("name", "broken", "error"),
    [
        ("row_means", "def row_means(X):\n    return X.mean(1", "SyntaxError"),
        (
            "row_means",
            "import nothing_like_it\ndef row_means(X):\n    return X.max(1)",
            "ModuleNotFoundError",
        ),
        ("concept_count", "concept_count = 3073O", "SyntaxError"),
        ("concept_pick", "concept_pick = B", "NameError"),
    ],
)
def test_a_check_says_that_the_answers_cell_failed(handout, name, broken, error):
    document = worked(handout, broken, f"grader.check('{name}')", ANSWERS[name], f"grader.check('{name}') ")
    told = shown(document, f"grader.check('{name}')")
    assert told.startswith(f"✗ {name}") and "failed when you last ran it" in told and error in told
    assert shown(document, f"grader.check('{name}') ")[0] in "✓●"


def test_the_export_packs_the_students_own_files_and_no_others(handout, grade):
    files = {
        "lib/__init__.py": "",
        "lib/axes.py": "AXIS = int(open('lib/axis.txt').read())",
        "lib/axis.txt": "1",
        "w1.csv": "3,4",
        "diary.txt": "private",
        "old.py": "def row_means(X): return 0",
        "工具.py": "COUNT = 30730",
    }
    (handout.parent / "lib").mkdir()
    for name, text in files.items():
        (handout.parent / name).write_text(text, encoding="utf-8")
    (handout.parent / "helper.ipynb").write_bytes(notebook(ANSWERS["positive_total"]))
    document = worked(
        handout,
        positive_total="%run helper.ipynb",
        row_means="from lib.axes import AXIS\ndef row_means(X):\n    return X.mean(AXIS)",
        long_vector="def long_vector():\n    return np.loadtxt(f'w{1}.csv', delimiter=',')",
        concept_count="from 工具 import COUNT\nconcept_count = COUNT",
    )
    export = handout.with_name("mini-submission.zip")
    assert warnings_in(document) == []
    assert set(zipfile.ZipFile(export).namelist()) == {*files, "helper.ipynb", "mini.ipynb"} - {
        "diary.txt",
        "old.py",
    }
    assert grade(export.read_bytes(), export.name).total == 10


def test_the_export_warns_of_what_only_works_in_this_kernel(handout, tmp_path):
    (tmp_path / "elsewhere.txt").write_text("1")
    document = worked(
        handout,
        "grader.check('row_means')",
        row_means=f"def row_means(X):\n    return X.mean(int(open({str(tmp_path / 'elsewhere.txt')!r}).read()))",
        concept_count="import os\nconcept_count = len(os.listdir('..'))+ os.path.exists('../elsewhere.txt') * 9",
    )
    (warning,) = warnings_in(document)
    assert "come out differently here and in the export: `row_means`, `concept_count`." in warning
    assert "The grader has only the files in your upload" in shown(document, EXPORT)


def test_the_export_keeps_to_the_graders_limits(handout):
    only_there = (
        "import sys, time\nconcept_count = time.sleep(0 if 'ipykernel' in sys.modules else 99) or 30730"
    )
    document = worked(handout, concept_count=only_there)
    assert "`concept_count`" in warnings_in(document)[0] and "A cell may take 2 seconds." in shown(
        document, EXPORT
    )


def test_an_attribute_is_not_taken_for_a_global(handout):
    document = worked(
        handout,
        positive_part="from scipy import linalg\ndef positive_part(x):\n    return x",
        positive_total="def positive_total(x):\n    return np.linalg.norm(np.maximum(x, 0), 1)",
        row_means="class Table:\n    positive_part = 0\ndef row_means(X):\n    return X.mean(0) + Table.positive_part",
    )
    assert shown(document, check("positive_total")).startswith("✓")
    assert "You average the columns." in shown(document, check("row_means"))


def test_scratch_work_that_was_never_saved_spoils_no_export(handout, grade):
    (handout.parent / "mini.py").write_text("def long_vector(): return 3, 4")
    answers = {"concept_count": "n = 3073\nconcept_count = n * 10", "long_vector": "import mini"}
    screen, document = filled(handout, **ANSWERS | answers), filled(handout, **ANSWERS | answers)
    document.cells.insert(-2, new_code_cell("for n in range(3): print(n)"))
    run_in_editor(document, handout, screen)
    assert warnings_in(document) == ["⚠ Warning: It has no answer to `long_vector`."]
    assert grade(handout.with_name("mini-submission.zip").read_bytes(), "export.zip").total == 9

"""The starters `pixels` and `transforms` as released, worked under a real kernel away from the course."""

import ast
import csv
import re
import shutil
import sys

import matplotlib.font_manager  # noqa: F401  Builds the font cache, which a kernel would announce on stderr.
import nbformat
import pytest
from nbconvert import PythonExporter

from fenshu_student.language import pick
from fenshu_student.notebook.handout import Handout
from fenshu_student.notebook.history import History
from fenshu_student.notebook.public import PublicChecks
from kernels import filled, run_all, run_in_editor, shown, unzip_handout
from running import ROOT, fenshu, run

CONTRACT = {
    "pixels": [
        "l1_distance(a, b)",
        "l2_distance(a, b)",
        "knn_vote(distances, labels, k)",
        "knn_predict(train_x, train_y, queries, k)",
        "linear_scores(X, W, b)",
        "bias_trick(X, W, b)",
        "softmax(scores)",
        "cross_entropy(scores, labels)",
        "hinge_loss(scores, labels, margin=1.0)",
        "l2_penalty(W, strength)",
        "relu(x)",
        "mlp_forward(X, layers)",
        "collapse_linear(layers)",
        "xor_network()",
    ],
    "transforms": [
        "phi_circle(X)",
        "phi2(X)",
        "predict_in_z(Z, w)",
        "error_rate(predicted, y)",
        "boundary_kind(w)",
        "circle_weights(center, radius)",
        "tilted_ellipse_weights()",
        "parabola_weights()",
        "lift_line(w)",
        "pla(Z, y)",
        "least_squares(Z, y)",
    ],
}
STARTERS = [*CONTRACT, "training"]
POINTS = {"pixels": 100, "transforms": 50}
NOT_ATTEMPTED = {"en": "Not attempted.", "zh-TW": "尚未作答。"}
SUMMARY, EXPORT = "grader.summary()", "grader.export()"

each_assignment = pytest.mark.parametrize("assignment", CONTRACT)
each_language = pytest.mark.parametrize("language", NOT_ATTEMPTED)


def handout(dist, assignment, language, folder):
    return unzip_handout(dist / assignment / f"{assignment}-{language}.zip", folder / "我的 作業")


def public_checks(dist, assignment):
    return Handout(dist / assignment / "student" / "en" / "tests")


def solution(dist, assignment):
    return nbformat.read(dist / assignment / "solution" / f"{assignment}.ipynb", 4)


def code_of(document):
    return [cell.source for cell in document.cells if cell.cell_type == "code"]


def right_answers(dist, assignment):
    """Each question's cell of the solution notebook: the one above its check."""
    code = code_of(solution(dist, assignment))
    questions = public_checks(dist, assignment).questions
    return {name: code[code.index(f'grader.check("{name}")') - 1] for name in questions}


def run_quietly(document, folder):
    """Runs all. A traceback raises, and a warning, such as of a missing glyph, goes to stderr."""
    run_all(document, folder)
    outputs = [output for cell in document.cells for output in cell.get("outputs", [])]
    assert [output.text for output in outputs if output.get("name") == "stderr"] == []
    # A probe catches its errors, and shows them in its widgets.
    assert "Error: " not in str(outputs) + str(document.metadata.get("widgets"))
    return document


def totals(dist, assignment, folder, *uploads):
    fenshu("grade", dist / assignment / "autograder.zip", *uploads, "--out", folder / "grades", "--jobs", 1)
    with (folder / "grades" / "grades.csv").open(encoding="utf-8-sig") as file:
        return [(row["status"], float(row["total"])) for row in csv.DictReader(file)]


@each_assignment
@each_language
def test_every_function_of_the_contract_is_a_question(dist, assignment, language):
    document = nbformat.read(dist / assignment / "student" / language / f"{assignment}.ipynb", 4)
    skeletons = [ast.parse(code).body[0] for code in code_of(document) if code.startswith("def ")]
    signatures = [f"{skeleton.name}({ast.unparse(skeleton.args)})" for skeleton in skeletons]
    assert sorted(signatures) == sorted(CONTRACT[assignment])
    questions = public_checks(dist, assignment).questions
    short_answers = {name for name in questions if name.startswith("concept_")}
    assert set(questions) - short_answers == {skeleton.name for skeleton in skeletons}
    assert len(short_answers) >= 4


@each_assignment
@each_language
def test_a_blank_handout_runs_and_reads_not_attempted(dist, tmp_path, assignment, language):
    path = handout(dist, assignment, language, tmp_path)
    document = run_quietly(filled(path), path.parent)
    questions = public_checks(dist, assignment).questions
    for name in questions:
        assert shown(document, f'grader.check("{name}")') == f"○ {name}\n{NOT_ATTEMPTED[language]}"
    assert shown(document, SUMMARY).count("○") == len(questions)
    assert all(f"`{name}`" in shown(document, EXPORT) for name in questions)


@each_assignment
def test_the_solution_passes_and_earns_full_marks_as_an_export_and_as_a_script(dist, tmp_path, assignment):
    folder = shutil.copytree(dist / assignment / "solution", tmp_path / "solution")
    document = run_quietly(solution(dist, assignment), folder)
    questions = public_checks(dist, assignment).questions
    assert f"Progress: {len(questions)} of {len(questions)}" in shown(document, SUMMARY)
    assert "⚠" not in shown(document, EXPORT)
    script = tmp_path / "script.py"
    script.write_text(PythonExporter().from_notebook_node(document)[0], encoding="utf-8")
    uploads = folder / f"{assignment}-submission.zip", script
    assert totals(dist, assignment, tmp_path, *uploads) == [("graded", POINTS[assignment])] * 2


@each_assignment
def test_a_finished_chinese_handout_draws_with_no_missing_glyph(dist, tmp_path, assignment):
    path = handout(dist, assignment, "zh-TW", tmp_path)
    nbformat.write(filled(path, **right_answers(dist, assignment)), path)
    document = run_quietly(filled(path), path.parent)
    summary, functions = shown(document, SUMMARY), len(CONTRACT[assignment])
    short_answers = len(public_checks(dist, assignment).questions) - functions
    assert (summary.count("✓"), summary.count("●")) == (functions, short_answers)


def test_a_check_shows_a_little_of_what_the_failing_call_printed(dist):
    def error_rate(predicted, y):
        print(predicted.tolist(), *range(1000), sep="\n")
        return -1

    failing, *_, printed = (
        PublicChecks(public_checks(dist, "transforms"), History(), "en").run("error_rate", locals()).details
    )
    lines = printed.code.splitlines()
    assert failing.code.startswith(f"error_rate(np.array({lines[0]})")
    assert lines[1:] == [*map(str, range(11)), "…"]


def test_an_edited_demonstration_costs_nothing(dist, tmp_path):
    path = handout(dist, "pixels", "en", tmp_path)
    document = filled(path, **right_answers(dist, "pixels"))
    (cell,) = [cell for cell in document.cells if cell.source.startswith("cifar_source = None")]
    cell.source = cell.source.replace("None", repr(str(tmp_path / "only on my laptop.tar.gz")))
    nbformat.write(document, path)
    assert totals(dist, "pixels", tmp_path, path) == [("graded", 100)]


def test_after_a_restart_the_export_packs_the_saved_answers(dist, tmp_path):
    path = handout(dist, "transforms", "en", tmp_path)
    answers = right_answers(dist, "transforms")
    del answers["pla"]
    document = filled(path, **answers)
    nbformat.write(document, path)
    document.cells = [
        cell for cell in document.cells if re.search(r"Grader\(|summary\(|export\(", cell.source)
    ]
    run_in_editor(document, path, screen=filled(path))
    assert "phi2: not run yet" in shown(document, SUMMARY)
    assert "✓ phi2: passes" in shown(document, EXPORT)
    assert re.findall("⚠.*", shown(document, EXPORT)) == ["⚠ Warning: It has no answer to `pla`."]
    assert totals(dist, "transforms", tmp_path, path.with_name("transforms-submission.zip")) == [
        ("graded", 43)
    ]


def test_working_copies_never_overwrite_work(dist, tmp_path):
    command = sys.executable, ROOT / "scripts" / "working_copies.py", dist, tmp_path
    run(*command)
    folders = {f"{assignment}-{language}" for assignment in STARTERS for language in NOT_ATTEMPTED}
    assert {path.name for path in tmp_path.iterdir()} == folders
    copy, released = tmp_path / "pixels-en", dist / "pixels" / "student" / "en"
    work = [copy / name for name in ("pixels.ipynb", "pictures.py", "notes.txt", "tests/test_mine.py")]
    for path in [*work, copy / "tests" / "softmax.py"]:
        path.write_text("changed")
    (copy / "README.txt").unlink()
    run(*command)
    assert [path.read_text() for path in work] == ["changed"] * len(work)
    for name in ("tests/softmax.py", "README.txt"):
        assert (copy / name).read_bytes() == (released / name).read_bytes()


def documented_facts():
    """The items of the page's list of numeric checks: their questions, and what is said of them."""
    page = (ROOT / "docs" / "starter-course.md").read_text(encoding="utf-8")
    items = re.findall(r"^- (`.+?`): (.*(?:\n  .*)*)", page.split("## The lectures' numeric checks")[1], re.M)
    return {name: text for names, text in items for name in re.findall("`(.+?)`", names)}


def numbers_in(text):
    return set(re.findall(r"\d+(?:\.\d+)?", text))


def test_the_page_lists_every_question_that_names_a_fact_with_its_own_figures(dist):
    released = {}
    for assignment in CONTRACT:
        public = public_checks(dist, assignment)
        for name in public.questions:
            if facts := [case.fact for case in public.checks[name].cases if case.fact]:
                assert all(fact.says.keys() == {"en", "zh-TW"} for fact in facts)
                released[name] = " ".join(pick(fact.says, "en") for fact in facts)
    documented = documented_facts()
    assert documented.keys() == released.keys()
    for name, text in documented.items():
        assert numbers_in(text) <= numbers_in(released[name]), name


def test_every_question_that_the_page_cites_is_released(dist):
    page = (ROOT / "docs" / "starter-course.md").read_text(encoding="utf-8")
    code = "\n".join(code for assignment in STARTERS for code in code_of(solution(dist, assignment)))
    cited = re.findall(r"(?m)^- `(\w+)`", page)
    assert cited
    assert [name for name in cited if not re.search(rf"{name}\b", code)] == []

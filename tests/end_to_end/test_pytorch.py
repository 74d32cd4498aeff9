"""The example `tensors`, released once. Torch comes only from the release's own environment."""

import os
import shutil
import sys
import zipfile
from itertools import zip_longest

import pytest

from fenshu.grading.bundle import Bundle
from fenshu.grading.upload import grade_upload
from fenshu.intake.files import File
from fenshu.sandbox.host.sandbox import Sandbox
from gradescope_layout import lay_out, run_autograder
from running import ROOT, fenshu, run
from tensor_answers import IMPORTS, RIGHT, WRONG, source


@pytest.fixture(scope="module")
def released(tmp_path_factory):
    course = tmp_path_factory.mktemp("examples")
    for folder in ("assignments", "solutions"):
        shutil.copytree(ROOT / "examples" / folder / "tensors", course / folder / "tensors")
    fenshu("release", cwd=course, timeout=1200)
    return course / "dist" / "tensors"


@pytest.fixture(scope="module")
def grade(released):
    with (
        Bundle.unpacked(released / "autograder.zip") as bundle,
        Sandbox(bundle.equipment, "landlock") as sandbox,
    ):

        def grade_one(answers, before=""):
            code = IMPORTS + before + "".join(source(*answer) for answer in answers.items())
            result = grade_upload([File("work.py", code.encode())], bundle, sandbox)
            assert result.status == "graded", result.traceback
            return {question.id: question for question in result.questions if question.id in answers}

        grade_one.python = sandbox.python.executable
        yield grade_one


def uploads(table):
    """Each upload holds one answer to every question that has any left."""
    return [{name: row for name, row in zip(table, rows) if row} for rows in zip_longest(*table.values())]


def test_every_style_earns_full_marks(grade):
    for answers in uploads(RIGHT):
        for name, question in grade(answers).items():
            assert question.score == question.points, answers[name]
    assert "torch" not in sys.modules


def test_the_usual_slips_lose_marks_and_are_named_before_the_deadline(grade):
    one_of_each = {
        name: [*{slip: (body, slip) for body, slip in rows}.values()] for name, rows in WRONG.items()
    }
    for answers in uploads(one_of_each):
        for name, question in grade({name: body for name, (body, _) in answers.items()}).items():
            body, slip = answers[name]
            assert question.score < question.points, body
            assert not slip or question.finding.mistake == question.public.mistake == slip, body


def test_a_right_upload_earns_full_marks_on_gradescope(released, tmp_path):
    code = IMPORTS + "".join(source(name, bodies[0]) for name, bodies in RIGHT.items())
    root = lay_out(tmp_path, released / "autograder.zip", "work.py", code.encode())
    results = run_autograder(root, landlock=os.geteuid() != 0)
    assert sum(test.get("score", 0) for test in results["tests"]) == 10


def test_threads_loaders_and_unseeded_draws_are_harmless(grade):
    before = """
is_repeatable = torch.rand(3).equal(torch.rand(3, generator=torch.Generator().manual_seed(0)))
torch.set_num_threads(4)
(torch.ones(500, 500) @ torch.ones(500, 500)).sum()
batches = list(torch.utils.data.DataLoader(range(4), num_workers=2))
"""
    body = (
        "assert is_repeatable and len(batches) == 4 and torch.get_num_threads() == 1; return F.normalize(x)"
    )
    question = grade({"normalise": body}, before)["normalise"]
    assert question.score == question.points, question.finding.text()


def test_cases_run_in_a_fork_though_torch_is_loaded(grade):
    body = "assert os.getpid() != shell; return F.normalize(x)"
    question = grade({"normalise": body}, "import os\nshell = os.getpid()\n")["normalise"]
    assert question.score == question.points, question.finding.text()


def test_a_failing_call_can_be_pasted_and_a_check_leaves_the_draws_alone(grade, released, tmp_path):
    answers = {
        "normalise": "return x / x.norm(dim=1, keepdim=True).detach()",
        "TwoLayer": WRONG["TwoLayer"][0][0],
        "train_step": WRONG["train_step"][0][0],
    }
    zipfile.ZipFile(released / "tensors-en.zip").extractall(tmp_path)
    lines = [IMPORTS, *(source(*answer) for answer in answers.items())]
    lines += ["from fenshu_student import Grader", "from fenshu_student.values.show import value_text"]
    lines += [
        "state = torch.get_rng_state()",
        "Grader('tensors').check('TwoLayer')",
        "assert state.equal(torch.get_rng_state())",
    ]
    shown = []
    for question in grade(answers).values():
        call, _, yours = (detail.code for detail in question.public.details[:3])
        lines += [
            f"import ast; *above, last = ast.parse({call!r}).body",
            "exec(ast.unparse(ast.Module(above, [])))",
        ]
        lines.append("print(value_text(eval(ast.unparse(last))))")
        shown.append(yours)
    (tmp_path / "pasted.py").write_text("\n".join(lines), encoding="utf-8")
    printed = run(grade.python, "pasted.py", cwd=tmp_path, OMP_NUM_THREADS="1").stdout
    assert printed.splitlines()[-3:] == shown


def test_our_weights_are_those_that_released_bundles_expect(grade):
    before = """
from fenshu_student.cases.torch_uses import with_our_weights
layer = with_our_weights(nn.Linear(4, 1))
is_same = np.allclose(layer.weight.tolist(), np.sin([[1, 4, 9, 16]]) / 2) and np.isclose(layer.bias.item(), np.sin(64))
"""
    question = grade({"normalise": "assert is_same; return F.normalize(x)"}, before)["normalise"]
    assert question.score == question.points, question.finding.text()


def test_another_default_dtype_in_the_notebook_costs_nothing(grade):
    answers = {name: bodies[0] for name, bodies in RIGHT.items()}
    marked = grade(answers, before="torch.set_default_dtype(torch.float64)\n")
    assert [name for name, question in marked.items() if question.score < question.points] == []

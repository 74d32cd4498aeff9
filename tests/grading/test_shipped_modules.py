"""A module that ships with the handout is compiled ahead, and the student's own version of it still wins."""

import pytest

from authoring import released
from fenshu.grading.bundle import Bundle
from fenshu.grading.upload import grade_upload
from fenshu.intake.files import File
from fenshu.sandbox.host.sandbox import Sandbox
from mini import notebook

TOOLS = "import statistics\n\nFACTOR = 2\n"
REFERENCE = 'def double(x):\n    """Twice x."""\n    return 2 * x'
CHECKS = """
from fenshu.course import Question

double = Question(points=1, inputs=lambda rng: (rng.uniform(0, 50),))
"""


@pytest.fixture(scope="module")
def total(tmp_path_factory):
    files = {"tools.py": TOOLS, "broken.py": "def ("}
    folder, settings = tmp_path_factory.mktemp("shipped"), f"files = {list(files)}"
    dist = released(folder, REFERENCE, CHECKS, ["import tools"], files, settings)
    with Bundle.unpacked(dist / "autograder.zip") as bundle, Sandbox(bundle.equipment, "landlock") as sandbox:

        def total_with(tools):
            work = File("lab.ipynb", notebook("import tools", "def double(x):\n    return tools.FACTOR * x"))
            return grade_upload([work, File("tools.py", tools.encode())], bundle, sandbox).total

        yield total_with


def test_the_shipped_module_serves_while_it_is_untouched(total):
    assert total(TOOLS) == 1


def test_a_changed_module_is_the_one_that_runs(total):
    assert total(TOOLS.replace("2", "3")) == 0


def test_a_changed_module_with_a_broken_statement_is_repaired_in_the_second_run(total):
    assert total(f"1 / 0\n{TOOLS}") == 1

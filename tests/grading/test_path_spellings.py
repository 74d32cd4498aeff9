"""Synthetic uploads that name their files as Windows and macOS allow."""

import pytest

from authoring import released
from fenshu.grading.bundle import Bundle
from fenshu.grading.upload import grade_upload
from fenshu.intake.files import File
from fenshu.sandbox.host.sandbox import Sandbox
from fenshu_student.notebook.handout import Handout
from fenshu_student.notebook.own_files import own_files
from mini import notebook, zipped

REFERENCE = '''def doubled(x):
    """Twice x."""
    return 2 * x


def scaled(x):
    """doubled(x) times the number in data/scale.txt."""
    return doubled(x) * float(open("data/scale.txt").read())
'''
CHECKS = 'from fenshu.course import *\nX = {"x": Array("N")}\ndoubled = Question(inputs=X)\nscaled = Question(inputs=X)'
OWN_FILES = {
    "Mine/cafe\u0301.txt": "3",
    "reader.py": "from pathlib import Path\ndef read():\n    return float(Path('DATA\\\\Scale.txt').read_text())",
}
PICTURE = (
    "import matplotlib.pyplot as plt\nfrom PIL import Image\nImage.new('L', (3, 3)).save('Data\\\\Dot.png')"
)


@pytest.fixture(scope="module")
def lab(tmp_path_factory):
    folder = tmp_path_factory.mktemp("spellings")
    return released(folder, REFERENCE, CHECKS, files={"data/scale.txt": "3"}, settings='files = ["data"]')


@pytest.fixture(scope="module")
def grade(lab):
    with Bundle.unpacked(lab / "autograder.zip") as bundle, Sandbox(bundle.equipment, "landlock") as sandbox:

        def grade_one(cell, scale, doubled="2 * x"):
            answers = (
                f"def doubled(x):\n    return {doubled}",
                f"def scaled(x):\n    return doubled(x) * {scale}",
            )
            upload = zipped({"lab.ipynb": notebook("import numpy as np", cell, *answers), **OWN_FILES})
            result = grade_upload([File("lab.zip", upload)], bundle, sandbox)
            return [question.score == question.points for question in result.questions]

        yield grade_one


@pytest.mark.parametrize(
    ("cell", "scale"),
    [
        (r"scale = float(open('data\\scale.txt').read())", "scale"),
        ("", "np.loadtxt('Data/Scale.txt')"),
        ("import reader", "reader.read()"),
        ("", r"np.genfromtxt('mine\\cafe\u0301.txt')"),
        (r"np.save('Data\\Three', 3)", "np.load('data/three.npy')"),
        (PICTURE, "len(plt.imread('data/dot.png'))"),
    ],
)
def test_the_file_is_found(grade, cell, scale):
    assert grade(cell, scale) == [True, True]


def test_it_is_found_in_the_second_run(grade):
    assert grade("import reader", "reader.read()", doubled="x") == [False, True]


def test_the_export_packs_a_file_that_a_mac_found_under_another_spelling(lab):
    folder = lab / "student/en"
    for name in ("named.txt", "caf\u00e9.txt", "diary.txt"):
        (folder / name).write_text("3")
    files = own_files(Handout(folder / "tests"), "open('Named.TXT')", [str(folder / "CAFE\u0301.txt")], set())
    assert set(files.packed) == {"named.txt", "caf\u00e9.txt"}

"""Translations of the docstrings of the skeletons."""

import ast

import pytest

from fenshu.course.author_errors import AuthorError
from fenshu.course.folder import Course
from fenshu.course.load import opened
from fenshu.release.package.skeletons import skeleton
from running import copy_of_mini_course


@pytest.fixture
def translated(tmp_path):
    """Gives the Chinese skeletons of two definitions, under a file of translations."""
    root = copy_of_mini_course(tmp_path)
    with (root / "solutions/mini/reference.py").open("a") as file:
        file.write('\n\nclass Model:\n    """A model.\n\n    >>> 1 + 1\n    2\n    """\n\n')
        file.write(
            '    def fit(self):\n        """Fits."""\n\n    def predict(self):\n        """Predicts."""\n'
        )

    def docstrings(toml):
        (root / "assignments/mini/docstrings.zh-TW.toml").write_text(toml, encoding="utf-8")
        with opened(Course(root), "mini") as assignment:
            assert assignment.docstrings["en"] == {}
            reference = assignment.reference
            code = skeleton(reference, reference.definition("Model"), assignment.docstrings["zh-TW"])
        model = ast.parse(code).body[0]
        return [ast.get_docstring(node) for node in (model, *model.body[1:])]

    return docstrings


def test_a_translation_keeps_the_examples_unless_it_has_its_own(translated):
    assert translated("Model = '模型。'\n'Model.fit' = '訓練。'") == [
        "模型。\n\n>>> 1 + 1\n2",
        "訓練。",
        "Predicts.",
    ]
    assert translated("Model = '''\n模型。\n\n>>> 3\n3\n'''")[0] == "模型。\n\n>>> 3\n3"


@pytest.mark.parametrize(
    ("toml", "said"), [("\nModle = 'x'", r"toml:2.*no `Modle`.*`Model`"), ("Model.fit = 'x'", "in quotes")]
)
def test_a_wrong_name_in_a_translation_is_refused(translated, toml, said):
    with pytest.raises(AuthorError, match=said):
        translated(toml)

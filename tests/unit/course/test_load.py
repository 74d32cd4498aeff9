"""Loading an assignment's files."""

import pytest

from authoring import written
from fenshu.course.author_errors import AuthorError
from fenshu.course.folder import Course
from fenshu.course.load import opened

IMPORTS = "from fenshu.course import Array, Number, Question, Value\n"


def test_the_whole_reference_runs_when_a_lesson_only_prints_the_word_answer(tmp_path):
    reference = "# %% count\ncount = 0\nfor n in range(5):\n    count += n\n"
    written(tmp_path, reference, IMPORTS + "count = Number()", lesson=['answer = 3\nprint(f"{answer=}")'])
    with opened(Course(tmp_path), "lab") as assignment:
        assert assignment.reference.module.count == 10


@pytest.mark.parametrize(
    ("docstring", "is_allowed"),
    [
        ("The array may be changed.", True),
        ("You may modify x.", True),
        ("Returns None, and x may be changed.", True),
        ("No copy is needed: x may be modified.", True),
        ("x: no zeros\n    It may be changed.", True),
        ("No argument may be modified.", False),
        ("Doubles it. None of the inputs may be changed.", False),
        ("Doubles it, but neither `x` nor its base may\n    be mutated.", False),
        ("Doubles it\n\n    Nothing may be changed.", False),
        ("x may not be changed.", False),
    ],
)
def test_a_docstring_may_allow_a_change_to_the_arguments(tmp_path, docstring, is_allowed):
    reference = f'def double(x):\n    """{docstring}"""\n    return 2 * x\n'
    written(tmp_path, reference, IMPORTS + 'double = Question(inputs={"x": Array("N")})')
    with opened(Course(tmp_path), "lab") as assignment:
        assert bool(assignment.may_change("double")) == is_allowed


@pytest.mark.parametrize("seconds", ['"5"', "0"])
def test_the_seconds_of_a_value_must_be_a_number_above_zero(tmp_path, seconds):
    written(tmp_path, "size = 3\n", IMPORTS + f"size = Value(seconds={seconds})")
    with (
        pytest.raises(AuthorError, match=r"checks\.py:2: `seconds` must be"),
        opened(Course(tmp_path), "lab"),
    ):
        pass

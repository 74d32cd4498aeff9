"""The solution notebook is cut so that each question's section holds its own code, and no later or secret one."""

from types import SimpleNamespace

from fenshu.grading.solution import LESSON, Solution, sections_of


def cut(support, *cells, secret=()):
    names = dict.fromkeys(owner for owner, _ in cells if owner)
    questions = [
        SimpleNamespace(id=name, has_secret_solution=name in secret, right_value=f"stored {name}")
        for name in names
    ]
    return sections_of(Solution(tuple(support), cells), questions)


def test_a_private_helper_comes_with_the_first_answer_that_needs_it():
    support = [
        "import math",
        "STEP = 2",
        "def _inner():\n    return STEP",
        "def _outer():\n    return _inner()",
        "def _unused(): ...",
    ]
    sections = cut(
        support,
        ("a", "def a():\n    return 1"),
        ("b", "def b():\n    return _outer()"),
        ("c", "c = _inner()"),
    )
    assert sections[LESSON].answer == ("import math",)
    assert sections["a"].answer == ("def a():\n    return 1",)
    assert sections["b"].answer == (*support[1:4], "def b():\n    return _outer()")
    assert sections["c"].answer == ("c = _inner()",)
    assert sections["c"].replaces == ("a", "b", "c")


def test_an_earlier_answer_that_calls_a_later_one_does_not_bring_it_along():
    sections = cut([], ("a", "def a():\n    return b()"), ("b", "def b():\n    return 1"))
    assert sections["a"].answer == ("def a():\n    return b()",)


def test_of_a_secret_answer_only_its_changes_to_the_data_remain():
    sections = cut(
        [],
        (LESSON, "rides = [3, 0, 1]"),
        ("few", "rides = rides[1:]\nrides.sort()\nworking = len(rides)\nfew = working"),
        ("later", "later = rides[0] * few"),
        secret=["few"],
    )
    assert sections["few"].answer == ("rides = rides[1:]", "rides.sort()")
    assert sections["later"].replaces == ("later", "rides")
    assert sections["later"].value == "stored later"


def test_working_is_handed_on_only_if_a_later_cell_uses_it():
    sections = cut([], ("a", "n, rest = 2, 3\na = n"), ("b", "n = 5\nb = n * rest"))
    assert sections["a"].replaces == ("a", "rest") and sections["b"].value is None


def test_the_lessons_data_replaces_the_students_and_its_functions_do_not():
    sections = cut(
        [], (LESSON, "import os\nx = 1\ndef show(): ..."), ("a", "a = x"), (LESSON, "y = a"), ("b", "b = y")
    )
    assert [sections[name].replaces for name in (LESSON, "a", "b")] == [(), ("a", "x"), ("a", "b", "x", "y")]
    assert sections["a"].lesson == ("y = a",)


def test_support_that_the_lesson_overwrites_never_runs_after_it():
    sections = cut(["x = 5"], (LESSON, "x = 7"), ("a", "a = x"))
    assert [section.answer for section in sections.values()] == [(), ("a = x",)]


def test_a_seed_runs_at_the_start_and_a_leftover_print_or_string_never():
    sections = cut(
        ["import random", "random.seed(1)", "print('a is 4')", "'a = 4'"], ("a", "a = random.random()")
    )
    assert sections[LESSON].answer == ("import random", "random.seed(1)")
    assert sections["a"].answer == ("a = random.random()",)

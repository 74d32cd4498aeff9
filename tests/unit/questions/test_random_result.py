"""A random result of the wrong form is told so, and not how it is distributed."""

import pytest

from fenshu_student.cases.case import Case, CaseGroup
from fenshu_student.cases.distribution import SameDistribution, expected_of
from fenshu_student.kernel.draws import sample
from fenshu_student.questions.random_result import RandomChecks
from fenshu_student.values.seeds import Seed
from fenshu_student.values.tolerance import Tolerance

DRAWS, ARGUMENTS = 200, (Seed(1, True),)


@pytest.fixture(scope="module")
def checks():
    right = sample(lambda rng: 1 + rng.permutation(9)[:3], ARGUMENTS, 6 * DRAWS, True)
    return RandomChecks(
        id="f",
        points=1,
        parameters=("rng",),
        cases=(Case(ARGUMENTS, expected_of(right, DRAWS)),),
        groups=(CaseGroup("public", "", 1, 0, 1),),
        matcher=SameDistribution(DRAWS),
        tolerance=Tolerance(),
        seconds=1,
    )


@pytest.mark.parametrize(
    ("answer", "said"),
    [
        (lambda rng: None, "returns nothing"),
        (lambda rng: 1 + rng.permutation(9)[:1], "should be 3, but one of yours has 1"),
        (lambda rng: list({*rng.integers(1, 10, 3)}), "should be 3, but one of yours has"),
        (lambda rng: rng.integers(1, 10), "another shape"),
        (lambda rng: 5 + rng.permutation(9)[:3], "In 200 draws"),
    ],
)
def test_the_form_comes_before_the_distribution(checks, answer, said):
    assert said in checks.objection_text(0, sample(answer, ARGUMENTS, DRAWS, True), "en")

"""What `fenshu verify` leaves unproved about `transforms`: its data, its judges and its partial marks."""

import re
from pathlib import Path

import numpy as np
import pytest
from scipy.optimize import lsq_linear

from attempts import attempt, objection, released_checks
from fenshu.course.folder import Course
from fenshu.course.load import opened
from fenshu.release.cases.function_checks import Built
from fenshu_student.feedback.explain import explain
from fenshu_student.values.walk import laid_out

JUDGED = ["circle_weights", "tilted_ellipse_weights", "parabola_weights", "lift_line", "pla"]


@pytest.fixture(scope="module")
def course(dist):
    with opened(Course(Path(__file__).parents[2]), "transforms") as assignment:
        built = {}
        for name, checks in released_checks(dist, "transforms").items():
            reference = getattr(assignment.reference.module, name)
            built[name] = Built(checks, [reference(*laid_out(case.arguments)) for case in checks.cases])
        return assignment, built


@pytest.fixture
def assignment(course):
    return course[0]


@pytest.fixture
def built(course):
    return course[1]


def share_of_mistake(course, name):
    assignment, built = course
    function = assignment.mistakes.named(name)
    return attempt(built[function.variant.of].checks, function).share


def test_the_points_total_fifty(assignment):
    assert sum(question.points for question in assignment.questions.values()) == 50


def test_every_function_has_alternatives(assignment):
    for name in assignment.functions:
        assert len(assignment.alternatives.of(name)) >= 2, name


@pytest.mark.parametrize(
    "name",
    ["zero_stays_zero", "zero_is_positive", "circle_before_constant"],
)
def test_a_slip_costs_something_and_keeps_half(course, name):
    assert 0.5 <= share_of_mistake(course, name) < 1


@pytest.mark.parametrize("name", ["phi_circle", "predict_in_z", "phi2", "pla", "least_squares"])
def test_a_squeezed_result_keeps_half(assignment, built, name):
    right = getattr(assignment.reference.module, name)
    assert 0.5 <= attempt(built[name].checks, lambda *arguments: right(*arguments).squeeze()).share < 1


@pytest.mark.parametrize("name", ["cross_term_last", "returns_accuracy", "never_leaves_zero", "one_pass"])
def test_an_answer_that_is_wrong_in_the_main_gets_a_fifth_at_most(course, name):
    assert share_of_mistake(course, name) <= 0.2


def test_the_data_for_pla_have_the_stated_margin(built):
    for case in built["pla"].checks.cases:
        Z, y = case.arguments
        rows = y[:, None] * Z / np.linalg.norm(Z, axis=1).max()
        # The widest separator points at the nearest point of the rows' convex hull.
        system = np.vstack([rows.T, np.ones(len(rows))]), np.append(np.zeros(Z.shape[1]), 1)
        mixture = lsq_linear(*system, bounds=(0, np.inf), method="bvls").x
        separator = mixture @ rows
        assert (rows @ separator).min() / np.linalg.norm(separator) >= 0.1


@pytest.mark.parametrize("seed", range(5))
def test_pla_passes_in_any_order_within_a_hundred_updates(built, seed):
    rng = np.random.default_rng(seed)

    def pla(Z, y):
        w = np.zeros(Z.shape[1])
        for _ in range(100):
            wrong = np.flatnonzero(y * (Z @ w) <= 0)
            if not wrong.size:
                break
            row = rng.choice(wrong)
            w += y[row] * Z[row]
        return w

    assert attempt(built["pla"].checks, pla).is_right


def test_pla_must_look_at_every_row(assignment, built):
    pla = assignment.reference.module.pla
    assert not attempt(built["pla"].checks, lambda Z, y: pla(Z[:100], y[:100])).is_right


@pytest.mark.parametrize("name", ["predict_in_z", "error_rate", "pla", "least_squares"])
def test_cases_reach_the_stated_sizes_and_stay_in_range(built, name):
    arrays = [case.arguments for case in built[name].checks.cases]
    shapes = np.array([first.shape for first, _ in arrays])
    assert shapes.min(axis=0).tolist() == [1, 1][: shapes.shape[1]]
    assert shapes.max(axis=0).tolist() == [500, 50][: shapes.shape[1]]
    assert max(np.abs(array).max() for pair in arrays for array in pair) <= 1e3


def test_boundary_kind_meets_every_pattern_of_signs_within_its_range(built):
    weights = np.array([case.arguments[0] for case in built["boundary_kind"].checks.cases])
    assert (np.abs(weights).min(), np.abs(weights).max()) == (0.1, 100)
    assert len({(*np.sign(w), abs(w[1]) == abs(w[2])) for w in weights}) == 16


@pytest.mark.parametrize("name", JUDGED)
def test_a_judge_accepts_positive_multiples_only(built, name):
    checks, answers = built[name]
    for case, answer in enumerate(answers):
        for factor in (1e-250, 1e-12, 1 / 3, 1e12, 1e250):
            assert objection(checks, case, factor * answer) is None
            assert objection(checks, case, -factor * answer).keys() == {"en", "zh-TW"}
        assert objection(checks, case, 0 * answer)


@pytest.mark.parametrize("name", JUDGED[:-1])
@pytest.mark.parametrize("position", range(6))
def test_a_judge_names_a_point_when_one_weight_is_slightly_off(built, name, position):
    checks, answers = built[name]
    nudged = answers[0] + 1e-3 * np.eye(6)[position]
    assert re.match(
        r"Your weights give the score -?\d.* x2.*\. The point \(", objection(checks, 0, nudged)["en"]
    )


def test_the_tilted_ellipse_has_the_lectures_weights(built):
    assert objection(built["tilted_ellipse_weights"].checks, 0, [33, -20, -4, 3, 2, 3]) is None


@pytest.mark.parametrize("language", ["en", "zh-TW"])
@pytest.mark.parametrize(
    ("name", "count"),
    [("phi_circle", 1), ("predict_in_z", 6), ("boundary_kind", 5), ("phi2", 1), ("lift_line", 1)],
)
def test_each_fact_is_named_when_it_fails(assignment, built, name, count, language):
    checks, right = built[name].checks.public_part(), getattr(assignment.reference.module, name)
    facts = [case for case in checks.cases if case.fact]
    assert len(facts) == count
    for case in facts:

        def wrong_here(*arguments, case=case):
            answer = right(*arguments)
            if not all(map(np.array_equal, arguments, case.arguments)):
                return answer
            return "line" if isinstance(answer, str) else -answer

        tried = attempt(checks, wrong_here)
        finding = explain(checks, tried, language, {})
        opening = case.fact.says[language].split("{got}")[0]
        assert any(note.startswith(opening) and "{got}" not in note for note in finding.notes)

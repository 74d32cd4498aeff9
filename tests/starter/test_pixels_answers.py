"""What `fenshu verify` leaves unproved about `pixels`: its ranges, its partial marks and its facts."""

import zlib
from pathlib import Path

import numpy as np
import pytest

from attempts import attempt, objection, released_checks
from fenshu.course.folder import Course
from fenshu.course.load import opened
from fenshu_student.cases.checks import Attempt
from fenshu_student.cases.observation import Returned
from fenshu_student.feedback.explain import explain
from fenshu_student.questions.storage import dump_checks
from fenshu_student.values import codec
from fenshu_student.values.walk import count_numbers

SLIPS = """
    l1_wraps_in_uint8 l1_drops_fractions l2_all_in_uint8 vote_unstable_sort vote_tie_to_nearest
    vote_tie_to_largest vote_partition_at_k predict_wraps_in_uint8 softmax_no_shift softmax_one_shift
    softmax_integer_buffer softmax_shifts_in_place entropy_log_of_softmax entropy_no_shift
    entropy_log_of_unshifted_softmax entropy_floor_1e_12 hinge_ignores_margin hinge_subtracts_one
    hinge_integer_buffer relu_in_place mlp_guesses_layout
"""

WRONG_IN_THE_MAIN = """
    l1_signed l1_is_euclidean l2_no_root vote_nearest_only predict_by_l2 scores_without_bias
    softmax_whole_matrix softmax_columns entropy_sums_rows hinge_counts_right_class hinge_sums_rows
    penalty_halved mlp_relu_after_last mlp_no_relu
"""


@pytest.fixture(scope="module")
def assignment():
    with opened(Course(Path(__file__).parents[2]), "pixels") as assignment:
        return assignment


@pytest.fixture(scope="module")
def checks(dist):
    return released_checks(dist, "pixels")


def share(checks, function):
    return attempt(checks, function).share


def shares_of_mistakes(assignment, checks, names):
    functions = {name: assignment.mistakes.named(name) for name in names.split()}
    return {name: share(checks[function.variant.of], function) for name, function in functions.items()}


def columns(checks):
    """Each argument's values over all the cases."""
    return zip(*(case.arguments for case in checks.cases))


def extent(values):
    values = list(values)
    return min(map(np.min, values)), max(map(np.max, values))


def test_the_points_total_a_hundred(assignment):
    assert sum(question.points for question in assignment.questions.values()) == 100


def test_every_function_has_alternatives(assignment):
    for name in assignment.functions:
        assert len(assignment.alternatives.of(name)) >= 2, name


def test_a_slip_in_one_corner_keeps_most(assignment, checks):
    shares = shares_of_mistakes(assignment, checks, SLIPS)
    assert {name: kept for name, kept in shares.items() if not 0.6 <= kept < 0.99} == {}


@pytest.mark.parametrize("name", ["knn_predict", "linear_scores", "softmax", "relu", "mlp_forward"])
def test_a_squeezed_answer_keeps_half(assignment, checks, name):
    right = getattr(assignment.reference.module, name)
    assert 0.5 <= share(checks[name], lambda *arguments: right(*arguments).squeeze()) < 0.99


def test_an_answer_that_is_wrong_in_the_main_loses_nearly_everything(assignment, checks):
    shares = shares_of_mistakes(assignment, checks, WRONG_IN_THE_MAIN)
    assert {name: kept for name, kept in shares.items() if kept > 0.25} == {}


def test_no_constant_passes_a_group(checks):
    for question in checks.values():
        for group in question.groups[1:]:
            constant = Returned(question.cases[group.start].expected)
            assert not all(question.is_right(case, constant) for case in group.cases), (question.id, group.id)


@pytest.mark.parametrize(
    "order",
    [
        lambda distances, k: np.argsort(distances, kind="quicksort"),
        lambda distances, k: np.argsort(distances, kind="heapsort"),
        lambda distances, k: np.argpartition(distances, k - 1),
    ],
)
def test_an_unstable_order_loses_points(checks, order):
    def vote(distances, labels, k):
        return np.bincount(labels[order(distances, k)[:k]]).argmax()

    assert 0.5 <= share(checks["knn_vote"], vote) < 0.99


@pytest.mark.parametrize("name", ["l1_distance", "l2_distance"])
def test_the_images_span_their_stated_range(checks, name):
    a, b = columns(checks[name])
    assert all(one.shape == other.shape and one.dtype == other.dtype for one, other in zip(a, b))
    assert {image.dtype.name for image in a} == {"uint8", "int64", "float64"}
    assert {image.ndim for image in a} == {1, 2, 3, 4}
    assert extent(image.size for image in a) == (1, 3072)
    assert extent(a + b) == (-1e6, 1e6)


def test_the_neighbours_span_their_stated_range(checks):
    distances, labels, _ = columns(checks["knn_vote"])
    assert {array.dtype.name for array in distances} == {"float64"}
    assert (extent(distances), extent(labels), extent(map(len, labels))) == ((0, 1e6), (0, 999), (1, 2000))
    train, labels, queries, _ = columns(checks["knn_predict"])
    assert (extent(train + queries), extent(labels)) == ((0, 255), (0, 999))
    assert (extent(map(len, train)), extent(map(len, queries))) == ((1, 50), (1, 10))
    assert extent(images[0].size for images in train) == (1, 64)
    for case in checks["knn_vote"].cases + checks["knn_predict"].cases:
        assert type(case.arguments[-1]) is int and 1 <= case.arguments[-1] <= len(case.arguments[1])


@pytest.mark.parametrize("name", ["softmax", "cross_entropy", "hinge_loss"])
def test_the_scores_span_their_stated_range(checks, name):
    scores = [np.atleast_2d(case.arguments[0]) for case in checks[name].cases]
    assert {array.dtype.name for array in scores} == {"int64", "float64"}
    assert extent(scores) == (-1e4, 1e4)
    assert (extent(map(len, scores)), extent(array.shape[1] for array in scores)) == ((1, 500), (1, 100))


@pytest.mark.parametrize("name", ["mlp_forward", "collapse_linear"])
def test_the_networks_span_their_stated_range(checks, name):
    networks = [case.arguments[-1] for case in checks[name].cases]
    parts = [part for layers in networks for layer in layers for part in layer]
    assert {part.dtype.name for part in parts} == {"float64"}
    assert (extent(map(len, networks)), extent(part.shape for part in parts)) == ((1, 6), (1, 50))
    assert extent(parts) == (-1e3, 1e3)


def test_each_fact_is_named_when_it_fails(checks):
    named = 0
    for question in checks.values():
        right = {index: Returned(question.cases[index].expected) for index in question.groups[0].cases}
        for index in right:
            if fact := question.cases[index].fact:
                for language, says in fact.says.items():
                    finding = explain(
                        question, Attempt(question).extended(right | {index: Returned(-7.0)}), language, {}
                    )
                    assert says.replace("{got}", "-7") in finding.notes
                named += 1
    assert named == 23


def test_the_public_checks_never_state_the_number_of_weights(checks):
    for name in ("linear_scores", "bias_trick"):
        public = checks[name].public_part()
        stored = zlib.decompress(dump_checks(public)) + codec.dumps(public.mistakes)
        assert b"3072" in stored and b"30730" not in stored and b"30,730" not in stored


def network(hidden_weights, hidden_biases, weights, bias):
    return [(np.array(hidden_weights), np.array(hidden_biases)), (np.array([weights]), np.array([bias]))]


def test_the_xor_judge_agrees_with_a_forward_pass(assignment, checks):
    rng = np.random.default_rng(0)
    corners = np.array([[0, 0], [0, 1], [1, 0], [1, 1]])
    verdicts = set()
    for _ in range(500):
        layers = [
            (W + rng.integers(-1, 2, W.shape) / 8, b + rng.integers(-1, 2, b.shape) / 4)
            for W, b in assignment.reference.module.xor_network()
        ]
        signs = np.sign(assignment.reference.module.mlp_forward(corners, layers)).ravel().tolist()
        accepted = objection(checks["xor_network"], 0, layers) is None
        assert accepted == (signs == [-1, 1, 1, -1])
        verdicts.add(accepted)
    assert verdicts == {True, False}


@pytest.mark.parametrize("scale", [1e-300, 1e-12, 1e12, 1e300])
def test_the_xor_judge_takes_any_scale(checks, scale):
    layers = network([[scale, -scale], [-scale, scale]], [0, 0], [2, 2], -scale)
    assert objection(checks["xor_network"], 0, layers) is None


def test_the_xor_judge_names_the_point_that_fails(checks):
    complaint = objection(checks["xor_network"], 0, network([[1, 1], [1, 1]], [0, -1], [1, -2], 0))
    assert complaint["en"] == "On (0, 0) your network's output is exactly 0, but it must be negative."


def test_each_mistake_shows_on_a_dozen_numbers(checks):
    def fewest_numbers(question, mistake):
        return min(count_numbers(question.cases[case].arguments) for case in mistake.wrong)

    larger = {
        m.id
        for question in checks.values()
        for m in question.mistakes
        if m.wrong and fewest_numbers(question, m) > 12
    }
    assert larger <= {"predict_unstable_sort", "predict_unstable_and_tie_to_nearest", "vote_unstable_sort"}

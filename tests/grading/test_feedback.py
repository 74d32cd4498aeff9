"""Findings name the mistake and show a small failing input; one bug costs once."""

import numpy as np
import pytest

from fenshu_student.feedback import general_diagnoses
from mini import cells, notebook, script


def marked(grade, question, body, language="en", **others):
    parameter = "X" if question == "row_means" else "x"
    answer = f"def {question}({parameter}):\n    {body}\n"
    upload = notebook(*cells(**{question: answer}, **others), fenshu={"language": language})
    return next(result for result in grade(upload, "work.ipynb").questions if result.id == question)


@pytest.mark.parametrize(
    ("question", "body", "mistake"),
    [
        ("row_means", "return [sum(column) / len(column) for column in zip(*X)]", "averages_columns"),
        ("row_means", "X.mean(1)", "no_return"),
        ("row_means", "return X.mean(1, keepdims=True)", "extra_axis"),
        ("row_means", "return X.mean(1).squeeze()", "squeezed"),
        ("row_means", "return -X.mean(1)", "wrong_sign"),
        ("row_means", "return X.sum(1)", "off_by_factor"),
        ("row_means", "return X.mean(1) / 2", "off_by_factor"),
        ("row_means", "return X.mean(1) + 1", "off_by_constant"),
        ("row_means", "return np.log(np.exp(X.mean(1) * 9)) / 9", "not_finite"),
        ("row_means", "return X.mean(1).astype(int)", "truncated"),
        ("row_means", "return X.mean(1).round(3)", "lost_precision"),
        ("row_means", "return X.astype(np.float16).mean(1, dtype=float)", "lost_precision"),
        ("row_means", "X /= X.shape[1]; return X.sum(1)", "changed_argument"),
        ("positive_total", "return positive_part(x)", "not_reduced"),
        ("row_means", "return np.median(X, axis=1)", ""),
        ("row_means", "return X.max(0)", ""),
        ("row_means", "return X.nothing", ""),
        ("positive_total", "return 0 * x.size", ""),
    ],
)
def test_names_a_mistake_only_when_it_fits(grade, question, body, mistake):
    result = marked(grade, question, body)
    assert result.score < result.points
    assert result.finding.mistake == mistake
    assert mistake in (*general_diagnoses.IDS, "averages_columns", "")


def test_the_failing_call_is_small_and_can_be_pasted(grade):
    details = {
        detail.label: detail.code for detail in marked(grade, "row_means", "return X.max(1)").finding.details
    }
    (X,) = eval(details["Call:"], {"np": np, "row_means": lambda *arguments: arguments})
    assert X.size <= 12
    assert eval(details["Expected:"]) == pytest.approx(X.mean(1))
    assert eval(details["Yours:"]) == pytest.approx(X.max(1))


def test_a_fault_of_layout_is_shown_with_that_layout(grade):
    result = marked(grade, "row_means", "return X.mean(1) + (not X.flags.c_contiguous)")
    (X,) = eval(result.finding.details[0].code, {"np": np, "row_means": lambda *arguments: arguments})
    assert not X.flags.c_contiguous
    assert result.score >= result.points / 2


def test_a_failed_fact_is_named(grade):
    assert (
        "1 and 4 should make 5; yours is 3." in marked(grade, "positive_total", "return x.sum()").public.notes
    )


def test_feedback_comes_in_the_handouts_language(grade):
    assert marked(grade, "row_means", "return X.mean(0)", "zh-TW").finding.headline == "你對每一行取了平均。"


def test_an_exception_shows_only_the_students_frames(grade):
    finding = marked(grade, "row_means", "return np.mean(X, axis=5)").finding
    assert finding.details[1].code.split("\n") == [
        "cell 4, line 2: return np.mean(X, axis=5)",
        "AxisError: axis 5 is out of bounds for array of dimension 2",
    ]


def test_a_missing_name_is_traced_to_its_cause(grade):
    finding = marked(
        grade, "row_means", "return drive.mean(X)", concept_pick="from google.colab import drive"
    ).finding
    assert finding.headline == "Cell 7 failed on `from google.colab import drive`, so `drive` is missing."
    assert finding.mistake == "missing_package" and "may import only" in finding.text()


def test_a_changed_argument_keeps_over_half(grade):
    result = marked(grade, "positive_part", "x[x < 0] = 0; return x")
    assert 1 <= result.score < 2


def test_knowing_the_public_cases_earns_a_tenth(grade):
    checks = grade.bundle.checks[1]
    table = {case.arguments[0].tobytes(): case.expected for case in checks.cases[: checks.groups[0].stop]}
    result = marked(grade, "positive_total", f"return {table!r}.get(x.tobytes(), 0)")
    assert (result.public.outcome, result.score) == ("passed", 0.3)


@pytest.mark.parametrize(
    "helper",
    [
        "def positive_part(x):\n    return np.abs(x)",
        "def positive_part(x):\n    raise NotImplementedError",
        "def positive_part(x):\n    return x +",
        "def positive_part(x):\n    return np.clip(x, 0, 100)",
        "def positive_part(x):\n    x[x < 0] = 0\n    return x",
        "def positive_part(x):\n    while True: pass",
    ],
)
def test_one_bug_costs_once(grade, helper):
    first, second = grade(script(positive_part=helper)).questions[:2]
    assert first.score < first.points
    assert second.score == second.points
    assert "on the second run" in second.finding.text()


@pytest.mark.parametrize(
    "caller",
    [
        "clip = positive_part\ndef positive_total(x):\n    return clip(x).sum()",
        "def positive_total(x, clip=positive_part):\n    return clip(x).sum()",
        "def positive_total(x):\n    return sum(positive_part(float(each)) for each in x)",
    ],
)
def test_a_helper_is_replaced_however_it_is_called(grade, caller):
    helper = "def positive_part(values):\n    return abs(values)"
    assert grade(script(positive_part=helper, positive_total=caller)).questions[1].score == 3


@pytest.mark.parametrize(
    "helper",
    [
        "positive_part = np.vectorize(abs)",
        "def logged(f):\n    return lambda *a, **k: f(*a, **k)\n@logged\ndef positive_part(x):\n    return x",
    ],
)
def test_a_helper_is_replaced_whatever_it_is(grade, helper):
    caller = "def positive_total(x, clip=positive_part):\n    return clip(x=x).sum()"
    assert grade(script(positive_part=helper, positive_total=caller)).questions[1].score == 3


def test_two_answers_cannot_earn_marks_by_calling_each_other(grade):
    circular = "def positive_part(x):\n    return [positive_total(np.array([each])) for each in x]"
    assert grade(script(positive_part=circular)).questions[0].score == 0


def test_the_references_error_is_the_callers_and_shows_none_of_it(grade):
    helper = "def positive_part(x):\n    return abs(x)"
    finding = marked(grade, "positive_total", "return positive_part({})", positive_part=helper).finding
    assert finding.outcome == "error"
    assert "maximum" not in finding.text() and "reference" not in finding.text()


def test_a_function_without_arguments_never_shows_a_right_answer(grade):
    finding = grade(script(long_vector="def long_vector():\n    return 1, 1")).questions[3].finding
    assert [detail.label for detail in finding.details] == ["Call:", "Yours:"]
    assert finding.notes == ("Its length is not 5.",)


@pytest.mark.parametrize(
    "answer",
    [
        "def row_means(X):\n    return np.average(X, 1)",
        "from numpy import average as a\nrow_means = lambda X: a(X, 1)",
    ],
)
def test_a_forbidden_shortcut_earns_nothing(grade, answer):
    result = grade(
        script(
            row_means=answer,
            positive_total="positive_total = lambda x: np.average(positive_part(x)) * len(x)",
        )
    )
    assert (result.total, result.questions[2].finding.mistake) == (7.5, "forbidden")
    assert result.questions[2].finding.headline == "This question does not allow `numpy.average`."


def test_a_short_answer_is_judged_only_after_publication(grade):
    right, wrong = (grade(script(concept_pick=f"concept_pick = '{letter}'")).questions[-1] for letter in "BC")
    assert (right.score, wrong.score) == (0.5, 0)
    assert wrong.public.outcome == "passed"
    assert wrong.public.text() == right.public.text().replace("'B'", "'C'")

"""The rule for marks, on uploads composed of right, odd, wrong and blank answers of every kind. All are synthetic."""

import random
from functools import cache

import pytest

from authoring import grading, released

LESSON = [
    "import matplotlib.pyplot as plt\nwaits = np.array([9.0, 4.0, 7.0, 1.0, 12.0, 3.0])\nrng = np.random.default_rng(0)",
    "?centre",
    "?spread",
    "?Scaler",
    "?jitter",
    "?trace",
    "?long_waits",
    "?count",
    "hours = long_waits / 60",
]
REFERENCE = {
    "centre": 'def _mean(x):\n    return x.sum() / len(x)\n\n\ndef centre(x):\n    """x less its mean."""\n    return x - _mean(x)',
    "spread": 'def spread(x):\n    """The root mean square of centre(x)."""\n    return np.sqrt(np.mean(centre(x) ** 2))',
    "Scaler": 'class Scaler:\n    """Divides by 1 + the spread of what it was fitted to."""\n\n    def fit(self, x):\n'
    '        """Gives the scaler."""\n        self.by = 1 + spread(x)\n        return self\n\n'
    '    def apply(self, x):\n        """Scales x."""\n        return x / self.by',
    "jitter": 'def jitter(x, rng):\n    """One entry of centre(x), each as likely."""\n    return rng.choice(centre(x))',
    "trace": 'def trace(x):\n    """Draws centre(x) as a line."""\n    plt.plot(centre(x))',
    "long_waits": "long_waits = waits[centre(waits) > 0]",
    "count": "count = len(long_waits)",
    "mean_hours": "mean_hours = hours.sum() / count",
    "drawn": "drawn = rng.permutation(long_waits)[:2] * count",
    "scaler": "scaler = Scaler().fit(long_waits)",
    "chart": "chart = plt.figure()\nplt.plot(scaler.apply(long_waits))",
    "is_slow": "is_slow = bool(waits.max() > 10)",
    "concept_size": "concept_size = 6",
    "concept_pick": "concept_pick = 'B'",
}
CHECKS = """from fenshu.course import *
X = {"x": Array("N")}
centre = Question(inputs=X)
spread = Question(inputs=X)
Scaler = Question(inputs=X, use=lambda Scaler, x: Scaler().fit(x).apply(x))
jitter = Question(inputs={"x": Array("N"), "rng": Rng()}, sizes={"N": (2, 4)}, draws=300)
trace = Question(inputs=X, sizes={"N": (2, 5)}, figure=True)
long_waits = Value()
count = Value()
mean_hours = Value()
drawn = Value()
scaler = Value(use=lambda scaler: scaler.apply(10.0))
chart = Value()
is_slow = Value()
concept_size = Number()
concept_pick = Choice("ABC")
"""
ODD = {
    "centre": [
        "def centre(values):\n    return [v - values.mean() for v in values]",
        "centre = lambda x: x - x.mean()\n1 / 0",
    ],
    "spread": [
        "def spread(x):\n    return (sum(v * v for v in centre(x)) / len(x)) ** 0.5\nprint(spread(None))"
    ],
    "Scaler": [REFERENCE["Scaler"].replace("self.by", "self._divisor")],
    "jitter": ["def jitter(x, rng):\n    return centre(x)[rng.integers(len(x))]"],
    "trace": [
        "def trace(x):\n    _, axes = plt.subplots()\n    axes.plot(range(len(x)), centre(x))\n    plt.show()"
    ],
    "long_waits": [
        "long_waits = [w for w, c in zip(waits, centre(waits)) if c > 0]\nwaits = None\nwaits = np.array([11.0])"
    ],
    "count": ["count = 0\nfor _ in long_waits:\n    count += 1", "print(undefined)\ncount = len(long_waits)"],
    "mean_hours": ["mean_hours = hours.sum() / count\nlong_waits = hours\nrng.random()"],
    "drawn": ["order = rng.permutation(long_waits)\ndrawn = [count * order[0], count * order[1]]"],
    "scaler": ["scaler = Scaler()\nscaler.fit(np.array(long_waits))"],
    "chart": ["chart, axes = plt.subplots()\naxes.plot(scaler.apply(long_waits), color='red')"],
    "is_slow": ["is_slow = np.True_"],
    "concept_size": ["concept_size = '6'"],
    "concept_pick": ["concept_pick = '(b)'"],
}
WRONG = {
    "centre": [
        "def centre(x):\n    return x - x.min() + 1",
        "def centre(x)\n    return x",
        "def centre(x):\n    x *= 0\n    return x + 5",
    ],
    "spread": [
        "def spread(x):\n    return np.mean(np.square(centre(x))) + 2",
        "def spread(x):\n    raise SystemExit",
    ],
    "Scaler": [REFERENCE["Scaler"].replace("x / self.by", "x * self.by + 3")],
    "jitter": ["def jitter(x, rng):\n    return rng.choice(centre(x)) + 5000"],
    "trace": ["def trace(x):\n    plt.plot(np.array(centre(x)) + 7)"],
    "long_waits": ["long_waits = waits[:1]", "long_waits = waits[:0]", "long_waits = waits.missing"],
    "count": ["count = len(long_waits) + 10", "count = 0"],
    "mean_hours": ["mean_hours = hours.sum() / count + 100"],
    "drawn": ["drawn = -rng.permutation(long_waits)[:2] - 1"],
    "scaler": ["scaler = Scaler().fit(long_waits * 1000)", "scaler = Scaler()"],
    "chart": ["chart = plt.figure()\nplt.plot(scaler.apply(long_waits) - 50)"],
    "is_slow": ["is_slow = False"],
    "concept_size": ["concept_size = 5"],
    "concept_pick": ["concept_pick = 'A'"],
}


@pytest.fixture(scope="module")
def grade(tmp_path_factory):
    reference = "\n\n\n".join(["import matplotlib.pyplot as plt\nimport numpy as np", *REFERENCE.values()])
    with grading(released(tmp_path_factory.mktemp("lab"), reference, CHECKS, LESSON)) as grade_answers:
        yield grade_answers


@pytest.fixture(scope="module")
def score_alone(grade):
    """Gives what an answer earns when all the others are right."""
    return cache(lambda name, source: grade(**REFERENCE | {name: source})[name].score)


def lost(results):
    return {name for name, result in results.items() if result.score != result.points}


@pytest.mark.parametrize("seed", range(24))
def test_each_mark_rests_on_its_own_answer(grade, score_alone, seed):
    rng = random.Random(seed)
    states = {name: rng.choices(["right", "odd", "wrong", "blank"], [4, 3, 2, 1])[0] for name in REFERENCE}
    # A boolean gets no second run, so it must not read data that another answer spoils.
    sources = {"right": {name: [source] for name, source in REFERENCE.items()}, "odd": ODD, "wrong": WRONG}
    answers = {name: rng.choice(sources[state][name]) for name, state in states.items() if state != "blank"}
    if states["is_slow"] == "right":
        answers["is_slow"] = "is_slow = 12 > 10"
    results = grade(**answers)
    assert lost(results) == {name for name, state in states.items() if state in ("wrong", "blank")}, answers
    for name, state in states.items():
        if state in ("wrong", "blank"):
            assert results[name].score == (score_alone(name, answers[name]) if state == "wrong" else 0), name


@pytest.mark.parametrize(
    "condition", ["len(x) > 2", "len(x) == 1", "x[0] > 0", "abs(x).max() > 900", "len(x) % 7 == 5"]
)
def test_a_crash_earns_what_an_exception_does(score_alone, condition):
    answer = f"import os\ndef centre(x):\n    if {condition}:\n        {{}}\n    return x - x.mean()"
    raising, crashing = (
        score_alone("centre", answer.format(end)) for end in ("raise ValueError", "os._exit(1)")
    )
    assert crashing == raising < score_alone("centre", REFERENCE["centre"])


def test_running_out_of_memory_ends_a_group_and_earns_no_more_than_an_exception(score_alone):
    answer = "def centre(x):\n    if len(x) > 2:\n        {}\n    return x - x.mean()"
    assert score_alone("centre", answer.format("np.ones(10**11)")) <= score_alone(
        "centre", answer.format("1 / 0")
    )


def test_a_variable_may_be_corrected_below_its_check_but_a_few_valued_answer_gets_one_value(grade):
    def below_the_check(name, first, second):
        return lost(
            grade(**REFERENCE | {name: f"{name} = {first}", "concept_pick": f"{name} = {second}"})
        ) - {"concept_pick"}

    assert below_the_check("count", 1, 3) == below_the_check("count", 3, 1) == set()
    assert below_the_check("concept_size", 5, 6) == below_the_check("concept_size", 6, 5) == set()
    assert below_the_check("is_slow", False, True) == set()
    assert below_the_check("is_slow", True, False) == {"is_slow"}


def test_a_typed_number_and_a_boolean_get_no_second_run(grade):
    computed = {"concept_size": "concept_size = 2 * count", "is_slow": "is_slow = count == 3"}
    assert lost(grade(**REFERENCE | computed)) == set()
    assert lost(grade(**REFERENCE | computed | {"count": "count = 1"})) == {
        "count",
        "concept_size",
        "is_slow",
    }


def test_the_visible_result_gets_no_help_and_names_the_helper(grade):
    spread = grade(**REFERENCE | {"centre": WRONG["centre"][0]})["spread"]
    assert (spread.score, spread.public.outcome) == (spread.points, "wrong")
    assert (
        spread.public.headline == "This function uses `centre`, which fails its own check. Mend that first."
    )


def test_a_bug_in_a_private_helper_costs_each_caller_and_is_told_once(grade):
    results = grade(
        **REFERENCE
        | {
            "centre": "def less_mean(x):\n    return x + x.mean()\n\ndef centre(x):\n    return less_mean(x)",
            "spread": "def spread(x):\n    return np.sqrt(np.mean(less_mean(x) ** 2))",
        }
    )
    assert lost(results) == {"centre", "spread"}
    told = [
        name for name, result in results.items() if "also costs marks in `spread`" in result.finding.text()
    ]
    assert told == ["centre"] and results["centre"].finding.line == "return x + x.mean()"

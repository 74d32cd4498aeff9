"""Functions and classes of every kind, in a lab that is not the starter's. The answers are synthetic."""

import numpy as np
import pytest

from authoring import grading, refusal, released
from fenshu.course import Array, Inputs, Scalar

REFERENCE = '''
import matplotlib.pyplot as plt
import numpy as np

def newton(f, slope, x):
    """Three steps of Newton's method from x."""
    for _ in range(3):
        x = x - f(x) / slope(x)
    return x

def loss(w, x):
    """The pair of |w - x|^2 and its gradient in w."""
    return np.sum((w - x) ** 2), 2 * (w - x)

def root(x):
    """The square root. Raises ValueError below zero."""
    if x < 0:
        raise ValueError(x)
    return x ** 0.5

def next_light(colour):
    """What follows at a traffic light."""
    return {"red": "green", "green": "amber", "amber": "red"}[colour]

def blocks(X, A):
    """The sum of each of the A blocks of rows."""
    return X.reshape(A, X.size // A).sum(axis=1)

def initials(words):
    """The first letter of each word that has one."""
    return "".join(word[:1] for word in words)

def in_order(items):
    """The items from least to greatest."""
    rest, done = list(items), []
    while rest:
        done.append(rest.pop(rest.index(min(rest))))
    return done

def negate(x):
    """Negates x in place."""
    x[:] = -x

def turned(z):
    """Each number times i."""
    return z * 1j

def square(x):
    """Each entry squared."""
    return x * x

def energy(x):
    """The sum of squares."""
    return square(x).sum()

def dice(n, seed):
    """The sum of n dice."""
    return np.random.default_rng(seed).integers(1, 7, n).sum()

def split(x, y, seed):
    """Shuffles the pairs, and gives the first two of x, the rest, and the same parts of y."""
    order = np.random.default_rng(seed).permutation(len(x))
    return x[order[:2]], x[order[2:]], y[order[:2]], y[order[2:]]

def draw(y):
    """A line through y against 0, 1, ..., with both axes labelled."""
    plt.plot(y)
    plt.xlabel("step")
    plt.ylabel("height")

class Tally:
    """Keeps a running total."""

    def __init__(self):
        self._total = 0

    def add(self, x):
        """Adds x, and returns the total."""
        self._total += x
        return self._total
'''
CHECKS = """
import numpy as np
from fenshu.course import *

def cubic(rng):
    a = round(rng.uniform(1, 30), 2)
    return (lambda x: x**3 - a), (lambda x: 3 * x**2), round(rng.uniform(4, 9), 1)

def run(Tally, numbers):
    tally = Tally()
    return [tally.add(x) for x in numbers]

def two_apart(Tally, numbers):
    Tally().add(1)
    return run(Tally, numbers)

newton = Question(points=10, inputs=cubic)
loss = Question(points=6, inputs={"w": Array("N"), "x": Array("N")}, parts={"loss": 1, "gradient": 2})
root = Question(
    points=10,
    inputs={"x": Scalar(0, 100)},
    raises=ValueError,
    groups={"negative": Group(Inputs({"x": Scalar(-9, -0.1)}), weight=0.5)},
)
next_light = Question(points=10, inputs={"colour": OneOf("red", "amber", "green")})
blocks = Question(points=10, inputs={"X": Array("A*B M"), "A": Scalar("A", "A", int)}, sizes={"M": (1, 4)})
initials = Question(points=10, inputs={"words": List(String())})
in_order = Question(
    points=10, inputs={"items": List(Scalar(-99, 99, int))}, forbid=["sorted", "list.sort"], may_change=["items"]
)
negate = Question(points=10, inputs={"x": Array("N")}, in_place=["x"])
turned = Question(points=10, inputs={"z": Array("N", dtype=complex)}, tolerance=Tolerance(1e-4, 0))
square = Question(points=10, inputs={"x": Array("N")}, no_loops=True)
energy = Question(points=10, inputs={"x": Array("N")}, must_call=["square"])
dice = Question(points=10, inputs={"n": Scalar(1, 4, int), "seed": Scalar(0, 999, int)}, draws=1000)
split = Question(points=10, inputs={"x": Array("5"), "y": Array("5"), "seed": Scalar(0, 999, int)}, draws=300)
draw = Question(points=10, inputs={"y": Array("N")}, figure=True)
Tally = Question(
    points=10, inputs={"numbers": List(Scalar(-9, 9, int))}, use=run, groups={"apart": Group(use=two_apart, weight=0.5)}
)
"""
MISTAKES = """
from fenshu.course import mistake

@mistake(of="Tally", hint="All tallies share one list.")
class Shared:
    seen = []

    def add(self, x):
        self.seen.append(x)
        return sum(self.seen)
"""
SHARED = "class Tally:\n    seen = []\n    def add(self, x):\n        self.seen.append(x)\n        return sum(self.seen)"
SQUARE = "def square(x):\n    return x ** 2"


@pytest.fixture(scope="module")
def lab(tmp_path_factory):
    return released(tmp_path_factory.mktemp("lab"), REFERENCE, CHECKS, mistakes=MISTAKES)


@pytest.fixture(scope="module")
def mark(lab):
    with grading(lab) as grade:
        yield lambda name, source, **others: grade(**{name: source}, **others)[name]


@pytest.mark.parametrize(
    ("name", "source"),
    [
        ("newton", "def newton(f, d, x, n=3):\n    return newton(f, d, x - f(x) / d(x), n - 1) if n else x"),
        ("loss", "def loss(w, x):\n    return [(w - x) @ (w - x), list(2 * w - 2 * x)]"),
        ("root", "import math\ndef root(x):\n    return math.sqrt(x)"),
        ("next_light", "def next_light(c):\n    o = ['red', 'green', 'amber']\n    return o[o.index(c) - 2]"),
        ("blocks", "def blocks(X, A):\n    return [part.sum() for part in np.split(X, A)]"),
        ("initials", "def initials(words):\n    return ''.join(w[0] for w in words if w)"),
        (
            "in_order",
            "import heapq\ndef in_order(a):\n    heapq.heapify(a)\n    return [heapq.heappop(a) for _ in a[:]]",
        ),
        ("negate", "def negate(x):\n    return np.negative(x, out=x)"),
        ("turned", "def turned(z):\n    return [complex(-each.imag, each.real) for each in z]"),
        ("square", SQUARE),
        (
            "dice",
            "import random\ndef dice(n, seed):\n    return sum(random.Random(seed).choices([6, 5, 4, 3, 2, 1], k=n))",
        ),
        (
            "draw",
            "import matplotlib.pyplot as plt\ndef draw(y):\n    _, ax = plt.subplots()\n"
            "    ax.plot(range(len(y)), y, 'ro--')\n    ax.set(xlabel='t', ylabel='高度')\n    plt.show()",
        ),
        (
            "Tally",
            "class Tally(list):\n    def add(self, x):\n        self.append(x)\n        return sum(self)",
        ),
    ],
)
def test_a_right_answer_in_another_style_gets_full_marks(mark, name, source):
    marked = mark(name, source)
    assert marked.score == marked.points, marked.finding.text()


@pytest.mark.parametrize(
    ("name", "source", "least", "most", "said"),
    [
        ("newton", "def newton(f, d, x):\n    return x - f(x) / d(x)", 0, 0, "newton(lambda x: x ** 3 - "),
        ("loss", "def loss(w, x):\n    return ((w - x) ** 2).sum(), w - x", 2, 2, "`loss`"),
        ("root", "def root(x):\n    return abs(x) ** 0.5", 7, 9.5, "ValueError"),
        ("next_light", "def next_light(colour):\n    return 'red'", 0, 5, "next_light("),
        (
            "initials",
            "def initials(w):\n    return w[0][:1] + ''.join(x[:1] for x in w[1:])",
            8,
            9.9,
            "initials([])",
        ),
        ("in_order", "def in_order(a):\n    return sorted(a)", 0, 0, "sorted"),
        ("in_order", "def in_order(a):\n    getattr(a, 'so' + 'rt')()\n    return a", 0, 0, "list.sort"),
        ("negate", "def negate(x):\n    return -x", 0, 1, "negate("),
        ("turned", "def turned(z):\n    return z * -1j", 0, 0, "j"),
        ("square", "def square(x):\n    return [v * v for v in x]", 5, 5, "loop"),
        ("square", "def square(x):\n    return np.vectorize(lambda v: v * v)(x)", 5, 5, "loop"),
        ("energy", "def energy(x):\n    return x @ x", 5, 5, "`square`"),
        (
            "dice",
            "def dice(n, seed):\n    return np.random.default_rng(seed).integers(1, 6, n).sum()",
            0,
            0,
            "%",
        ),
        ("dice", "def dice(n, seed):\n    return np.random.randint(1, 7, n).sum()", 0, 0, "seed"),
        ("draw", "import matplotlib.pyplot as plt\ndef draw(y):\n    plt.plot(y)", 0, 0, "label"),
        ("Tally", SHARED, 7, 9.5, "share one list"),
        (
            "Tally",
            SHARED.replace("seen = []", "def __init__(self, seen=[]):\n        self.seen = seen"),
            7,
            9.5,
            "two_apart",
        ),
        (
            "Tally",
            "class Tally:\n    def add(self, x):\n        Tally.total = getattr(Tally, 'total', 0) + x\n        return Tally.total",
            7,
            9.5,
            "two_apart",
        ),
    ],
)
def test_a_wrong_answer_loses_its_share_and_is_told_why(mark, name, source, least, most, said):
    marked = mark(name, source)
    assert least <= marked.score <= most and said in marked.finding.text(), marked.finding.text()


@pytest.mark.parametrize(
    ("result", "is_right"),
    [
        ("x[a[3:]], x[a[:3]], list(y[a[3:]]), list(y[a[:3]])", True),
        ("x[a[:3]], x[a[3:]], y[a[:3]], y[a[3:]]", False),
        ("x[a[:2]], x[a[2:]], y[b[:2]], y[b[2:]]", False),
    ],
)
def test_a_random_split_is_judged_by_the_sizes_of_its_parts_and_the_pairing_of_their_rows(
    mark, result, is_right
):
    source = "def split(x, y, seed):\n    rng = np.random.RandomState(seed)\n"
    marked = mark("split", f"{source}    a, b = rng.permutation(5), rng.permutation(5)\n    return {result}")
    assert (marked.score == 10) is is_right, marked.finding.text()


def test_a_seed_is_not_silently_held_to_the_references_draws(tmp_path):
    reference = 'def f(rng):\n    """Two draws."""\n    return rng.random(), rng.random()'
    checks = "from fenshu.course import *\nf = Question(inputs={'rng': Rng()}, parts={'a': 1, 'b': 1})"
    assert "random=False" in refusal(tmp_path, reference, checks)


def test_a_mark_by_parts_is_explained_where_the_groups_do_not_add_up_to_it(mark):
    half_right = mark("loss", "def loss(w, x):\n    return ((w - x) ** 2).sum(), w - x")
    assert "Each part is marked alone, so it earns 33%." in half_right.finding.text()
    assert "marked alone" not in half_right.public.text()
    assert "marked alone" not in mark("loss", "def loss(w, x):\n    return -1, w + 0.123").finding.text()


def test_a_required_helper_that_is_wrong_costs_once(mark):
    energy = "def energy(x):\n    return sum(square(x))"
    assert mark("energy", energy, square="def square(x):\n    return 2 * x").score == 10


def test_feedback_on_a_figure_shows_the_students_picture(mark):
    marked = mark("draw", "import matplotlib.pyplot as plt\ndef draw(y):\n    plt.plot(-y)")
    assert marked.public.picture.startswith("data:image/png;base64,")


def test_the_failing_call_with_a_function_in_it_can_be_pasted(mark):
    source = "def newton(f, d, x):\n    return x - f(x) / d(x)"
    call, _, yours = (detail.code for detail in mark("newton", source).finding.details[:3])
    namespace = {}
    exec(source, namespace)
    assert eval(call, namespace) == pytest.approx(float(yours), rel=1e-4)


def test_the_handout_states_each_rule_and_holds_the_skeleton_of_a_class(lab):
    handout = (lab / "student/en/lab.ipynb").read_text(encoding="utf-8")
    for rule in (
        "Changing `w`, `x` costs 20%",
        "`gradient` 67%",
        "must raise `ValueError`",
        "may not use `sorted`, `list.sort`",
        "must change `x` itself",
        "loop over the data costs 50%",
        "must call `square`",
        "same seed must give",
        "may be off by 0.0001.",
        "an x label, a y label",
        "def add(self, x):",
    ):
        assert rule in handout
    assert "Changing `items`" not in handout and "_total" not in handout


@pytest.mark.parametrize(
    ("body", "keywords", "said"),
    [
        ("return np.poly1d(x)", "", "cannot be compared faithfully"),
        ("return np.ma.masked_less(x, 0)", "", "cannot be compared faithfully"),
        ("return int(np.argmax(x))", "", "breaks ties, which the docstring leaves open"),
        ("return sorted(x, key=abs)", "", "breaks ties, which the docstring leaves open"),
        ("return np.random.default_rng().random() + x", "", "random=True"),
        ("x += 1\n    return x", "", "`may_change` or `in_place`"),
        ("return 2 * x", "raises=ValueError", "raises on no case"),
        ("return 2 * x", "parts={'a': 1, 'b': 1}", "no tuple or dict of (a, b)"),
        ("return 2 * x", "use=lambda f, x: f(x) + twice(x)", "reference.py, which students would see"),
    ],
)
def test_verify_refuses_what_could_not_be_graded_fairly(tmp_path, body, keywords, said):
    reference = (
        f'import numpy as np\ndef twice(x):\n    return 2 * x\ndef f(x):\n    """Does it."""\n    {body}\n'
    )
    checks = f"from fenshu.course import *\nfrom reference import twice\nf = Question(inputs={{'x': Array('N')}}, {keywords})"
    assert said in refusal(tmp_path, reference, checks)


def test_a_length_that_is_only_passed_as_a_number_is_a_dimension():
    inputs = Inputs({"labels": Array("N", 0, "C-1", int), "classes": Scalar("C", "C", int)})
    cases = [inputs(np.random.default_rng(seed), 12) for seed in range(30)]
    assert all(labels.max() < classes for labels, classes in cases)
    assert len({classes for _, classes in cases}) > 5

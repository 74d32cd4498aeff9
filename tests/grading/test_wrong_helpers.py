"""One bug costs once, also in a class, or in a helper that takes or gives more than data. The answers are synthetic."""

import pytest

from authoring import grading, released

ANSWERS = {
    "Queue": '''
from collections import deque

class Queue:
    """First in, first out."""

    def __init__(self):
        self._items = deque()

    def put(self, item):
        """Adds the item."""
        self._items.append(item)

    def take(self):
        """Removes and returns the oldest item. Raises IndexError if there is none."""
        return self._items.popleft()

    def __len__(self):
        return len(self._items)

    def __iter__(self):
        yield from self._items
''',
    "rotated": '''
def rotated(numbers):
    """The list with its first item moved to the end."""
    queue = Queue()
    for each in numbers:
        queue.put(each)
    try:
        queue.put(queue.take())
    except IndexError:
        return []
    return [each for each in queue]
''',
    "Line": '''
class Line:
    """The function link(slope * x), where `slope` is an attribute."""

    def __init__(self, slope, link=None):
        self.slope, self.link = slope, link or float

    def __call__(self, x):
        return self.link(self.slope * x)

    def __add__(self, other):
        return Line(self.slope + other.slope, self.link)

    @property
    def at_ten(self):
        """Its value at 10."""
        return self(10)

    @classmethod
    def through(cls, x, y):
        """The line through the point."""
        return cls(y / x)
''',
    "Logged": '''
class Logged(Line):
    """A Line that keeps the values it has given in the list `seen`."""

    def __init__(self, slope):
        super().__init__(slope)
        self.seen = []

    def __call__(self, x):
        self.seen.append(super().__call__(x))
        return self.seen[-1]
''',
    "summed": '''
def summed(a, b):
    """The value at 10 of |(a + 1) x + b x / 2|."""
    line = Line(a, link=abs)
    line.slope += 1
    return (line + Line.through(2, b)).at_ten
''',
    "height": "height = Line(3)(5)",
    "rise": 'def rise(f):\n    """The function x -> f(x + 1) - f(x)."""\n    return lambda x: f(x + 1) - f(x)',
    "gap": 'def gap(f, x):\n    """f(x + 1) - f(x)."""\n    return f(x + 1) - f(x)',
    "noise": 'def noise(source, a):\n    """Yields a times the next of source.random(), without end."""\n    while True:\n        yield a * source.random()',
    "step": 'def step(source, a):\n    """a times the next of source.random()."""\n    return a * source.random()',
    "advance": 'def advance(f, y):\n    """y + f(y) / 2, and its sum."""\n    z = y + f(y) / 2\n    return z, z.sum()',
    "twice": 'def twice(y):\n    """Two steps of `advance` under negation."""\n    return advance(np.negative, advance(np.negative, y)[0])[0]',
    "mass": "mass = advance(np.negative, np.array([2.0, 4.0]))[1]",
    "pick": "pick = 'B'",
    "mixed": '''
def mixed(a, b):
    """Something of each helper."""
    import numpy as np

    source = np.random.default_rng(0)
    cubic = lambda x: a * x**3
    drawn = step(source, a), source.random(), next(noise(source, b))
    return rise(cubic)(b), gap(lambda x: gap(cubic, x), b), drawn
''',
}
CHECKS = """
import numpy as np
from fenshu.course import Array, Choice, List, Question, Scalar, Value

def drained(Queue, numbers):
    queue = Queue()
    for each in numbers:
        queue.put(each)
    return len(queue), list(queue), [queue.take() for _ in numbers]

def lines(Line, a, b):
    return Line(a)(b), (Line(a, abs) + Line.through(4, b)).at_ten

def logged(Logged, a, b):
    line = Logged(a)
    return line(b), line(1), line.seen

NUMBERS, PAIR = {"numbers": List(Scalar(-99, 99, int))}, {"a": Scalar(-9, 9), "b": Scalar(-9, 9)}
Queue = Question(inputs=NUMBERS, use=drained)
rotated = Question(inputs=NUMBERS)
Line = Question(inputs=PAIR, use=lines)
Logged = Question(inputs=PAIR, use=logged)
summed = Question(inputs=PAIR)
height = Value()
ONE = {"a": Scalar(-9, 9)}
rise = Question(inputs=ONE, use=lambda rise, a: rise(lambda x: np.sin(x))(a))
gap = Question(inputs=ONE, use=lambda gap, a: gap(np.sin, a))
noise = Question(inputs=ONE, use=lambda noise, a: next(noise(np.random.default_rng(1), a)))
step = Question(inputs=ONE, use=lambda step, a: step(np.random.default_rng(1), a))
advance = Question(inputs=lambda rng, size: (np.sin, rng.normal(size=size)))
twice = Question(inputs={"y": Array("N")})
mass = Value()
pick = Choice("ABC")
mixed = Question(inputs=PAIR)
"""
WRONG_QUEUE = ANSWERS["Queue"].replace("popleft", "pop")
WRONG_LINE = ANSWERS["Line"].replace("self.slope * x", "self.slope + x")


@pytest.fixture(scope="module")
def mark(tmp_path_factory):
    with grading(
        released(tmp_path_factory.mktemp("lab"), "\n".join(["import numpy as np", *ANSWERS.values()]), CHECKS)
    ) as grade:
        yield lambda **replaced: grade(**ANSWERS | replaced)


def lost(results):
    return {name for name, question in results.items() if question.score != question.points}


@pytest.mark.parametrize(
    ("name", "source"),
    [
        ("Queue", WRONG_QUEUE),
        ("Queue", "class Queue:\n    def put(self, item)\n        pass"),
        ("Queue", "from collections import deque as Queue"),
        (
            "Queue",
            "class Queue:\n    __slots__ = ('items',)\n    def put(self, item):\n        self.items = item",
        ),
        ("Line", WRONG_LINE),
        ("Line", "class Line:\n    def __init__(self, slope)\n        pass"),
        (
            "Line",
            "class Line:\n    def __init__(self, slope, link=None):\n        raise NotImplementedError",
        ),
    ],
)
def test_a_wrong_class_costs_only_its_own_question(mark, name, source):
    results = mark(**{name: source})
    assert lost(results) == {name}
    assert "on the second run" in results["rotated" if name == "Queue" else "summed"].finding.text()


@pytest.mark.parametrize("name", ["rise", "gap", "noise", "step"])
def test_so_does_a_helper_that_deals_in_functions_iterators_or_generators(mark, name):
    assert lost(
        mark(**{name: ANSWERS[name].replace("+ 1) - f(x)", "+ 1)").replace("a * source", "source")})
    ) == {name}


IN_LISTS = """
from collections import namedtuple
Step = namedtuple("Step", "state total")
def advance(f, y):
    z = [a + b / 3 for a, b in zip(y, f(y))]
    return Step(z, sum(z))
"""
TWICE_IN_LISTS = """
def twice(y):
    negated = lambda y: [-each for each in y]
    return (advance(negated, advance(negated, list(y)).state).state + [0])[:-1]
"""


def test_a_later_answer_may_rely_on_the_containers_that_the_reference_gives(mark):
    assert lost(mark(advance=IN_LISTS, twice=ANSWERS["twice"] + ".copy() * 2 / 2")) == {"advance"}


def test_an_answer_that_relies_on_the_quirks_of_its_own_wrong_helper_loses_too(mark):
    results = mark(advance=IN_LISTS, twice=TWICE_IN_LISTS)
    assert lost(results) == {"advance", "twice"}
    assert "Error" not in results["twice"].finding.text()


def test_a_decorated_helper_and_a_class_with_slots_are_replaced_wherever_they_are_held(mark):
    results = mark(
        advance="from functools import wraps\ndef passing(f):\n    return wraps(f)(lambda *a: f(*a))\n@passing\n"
        + ANSWERS["advance"].replace("/ 2\n", "/ 3\n"),
        twice="STEPS = {'usual': advance}\n" + ANSWERS["twice"].replace("advance(", "STEPS['usual']("),
        Queue=WRONG_QUEUE.replace("    def __init__", "    __slots__ = ('_items',)\n    def __init__"),
        rotated=ANSWERS["rotated"].replace("numbers):", "numbers, kind=Queue):").replace("Queue()", "kind()"),
    )
    assert lost(results) == {"advance", "Queue"}


def test_a_list_that_all_objects_share_costs_the_class_though_its_author_makes_only_one(mark):
    shared = ANSWERS["Logged"].replace("        self.seen = []", "    seen = []")
    results = mark(Logged=shared)
    assert lost(results) == {"Logged"} and results["Logged"].score >= 0.6
    assert "after_another(Logged, " in results["Logged"].public.text()


def test_a_choice_gets_no_second_guess_from_a_right_helper(mark):
    guessing = "pick = 'B' if advance(np.negative, np.ones(1))[1] == 0.5 else 'A'"
    assert lost(mark(advance=IN_LISTS, pick=guessing)) == {"advance", "pick"}


def test_an_answer_with_a_bug_of_its_own_still_loses(mark):
    results = mark(Line=WRONG_LINE, summed=ANSWERS["summed"].replace("+= 1", "-= 1"))
    assert lost(results) == {"Line", "summed"}

"""One bug costs once, also where it is in a class that later answers use. The answers are synthetic."""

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
}
CHECKS = """
from fenshu.course import List, Question, Scalar, Value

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
"""
WRONG_QUEUE = ANSWERS["Queue"].replace("popleft", "pop")
WRONG_LINE = ANSWERS["Line"].replace("self.slope * x", "self.slope + x")


@pytest.fixture(scope="module")
def mark(tmp_path_factory):
    with grading(released(tmp_path_factory.mktemp("lab"), "\n".join(ANSWERS.values()), CHECKS)) as grade:
        yield lambda **replaced: grade(**ANSWERS | replaced)


def lost(results):
    return {name for name, each in results.items() if each.score != each.points}


@pytest.mark.parametrize(
    ("name", "source"),
    [
        ("Queue", WRONG_QUEUE),
        ("Queue", "class Queue:\n    def put(self, item)\n        pass"),
        ("Queue", "from collections import deque as Queue"),
        ("Line", WRONG_LINE),
        (
            "Line",
            "class Line:\n    def __init__(self, slope, link=None):\n        raise NotImplementedError",
        ),
    ],
)
def test_a_wrong_class_costs_only_its_own_question(mark, name, source):
    results = mark(**{name: source})
    assert lost(results) == {name}
    assert f"a right `{name}`" in results["rotated" if name == "Queue" else "summed"].finding.text()


def test_an_answer_with_a_bug_of_its_own_still_loses(mark):
    results = mark(Line=WRONG_LINE, summed=ANSWERS["summed"].replace("+= 1", "-= 1"))
    assert lost(results) == {"Line", "summed"}


@pytest.mark.parametrize(
    "reach",
    [
        "helpers._call('Logged.__call__', (Line(1), 1), {})",
        "helpers._call('Line.__getattribute__', (Line(1), '__doc__'), {})",
        "helpers._call('Line', (1,), {})",
        # The reference's `__add__` would be handed an object of its own later class.
        "helpers._classes[Mine] = 'Logged'; other = Mine(); other.slope = 1; Line(1) + other",
    ],
)
def test_the_reference_answers_only_for_the_public_methods_of_the_earlier_class(mark, reach):
    source = f"""
class Mine: pass
def summed(a, b):
    Line(1)
    helpers = next(each.cell_contents for each in Line.__init__.__closure__ if hasattr(each.cell_contents, "_call"))
    try:
        {reach}
    except (TypeError, ValueError) as error:
        return abs(a + 1 + b / 2) * 10 * ("the grader cannot" in str(error))
"""
    assert lost(mark(Line=WRONG_LINE, summed=source)) == {"Line"}

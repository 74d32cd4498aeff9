"""A small NumPy assignment with a module, data files and two languages, and synthetic answers to it."""

import io
from pathlib import Path

import numpy as np

ID = "counts"
_CHECKS = """\
import numpy as np

from fenshu.course import Array, Example, Module, Number, Question, Scalar, Value, Written

tools = Module("kit/tools.py")

histogram = Question(points=2, inputs={"labels": Array("N", 0, 6, int)}, exact_dtype=True)
arrangements = Question(points=2, inputs={"n": Scalar(3, 19, int)}, examples=[Example(18)])
squared_length = Question(
    points=2, inputs={"x": Array("N", 0, 60000, int)}, examples=[Example(np.array([60000, 50000]))]
)
rolls = Question(points=1, inputs={"seed": Scalar(0, 99, int), "n": Scalar(2, 9, int)})
centred = Question(points=1, inputs={"X": Array("N D")})
weighted = Value(points=1)
faces = Number(points=1)
why = Written(points=1)
"""
_REFERENCE = '''\
import math

import numpy as np


def histogram(labels):
    """How often each of 0 to 6 occurs in labels (N,)."""
    return np.bincount(labels, minlength=7)


def arrangements(n):
    """The number of ways to choose 3 of n things."""
    return math.comb(n, 3)


def squared_length(x):
    """The sum of the squares of the integers x (N,)."""
    return np.einsum("i,i->", x, x)


def rolls(seed, n):
    """The first n rolls of a die that `integers` gives, on NumPy's default generator with this seed."""
    return np.random.default_rng(seed).integers(1, 7, size=n)


weighted = (weights * table).sum() * scale
faces = 6
'''
_MODULE = '''\
import numpy as np


def centred(X):
    """X (N, D), with the mean of each column taken away."""
    return X - np.mean(X, axis=0)
'''
_LESSON = """\
# TITLE

```python
import json

from reading import read_weights

weights, table = read_weights(), np.load("data/table.npy")
scale = json.load(open("data/settings.json"))["scale"]
print(repr(scale), table.shape, open("data/名字.txt", encoding="big5").read())
```
""" + "".join(
    f'\n```python question="{name}"\n```\n'
    for name in (
        "histogram",
        "arrangements",
        "squared_length",
        "rolls",
        "centred",
        "weighted",
        "faces",
        "why",
    )
)
_READING = """\
from pathlib import Path

import numpy as np


def read_weights():
    return np.loadtxt(Path(__file__).parent / "data" / "weights.csv", delimiter=",")
"""

# Those for `histogram`, `arrangements` and `squared_length` are right only with integers of 64 bits.
ANSWERS = {
    "def histogram": "def histogram(labels): return (labels[:, None] == np.arange(7)).sum(axis=0)",
    "def arrangements": "def arrangements(n): return np.prod(np.arange(1, n + 1)) // np.prod(np.arange(1, n - 2)) // 6",
    "def squared_length": "def squared_length(x): return (x.astype(int) ** 2).sum()",
    "def rolls": "def rolls(seed, n): return np.random.default_rng(seed).integers(6, size=n) + 1",
    "weighted =": "weighted = scale * np.sum(table * weights)",
    "faces =": "faces = 6",
}
MODULE_ANSWER = "def centred(X): return -(X.mean(0) - X)"
AUTOMATIC_POINTS = 10


def write(course: Path, weights: str = "1,2,3") -> None:
    table = io.BytesIO()
    np.save(table, np.arange(6).reshape(2, 3))
    asked = {
        "assignment.toml": (
            'title = { en = "Counting", zh-TW = "計數" }\nlanguages = ["en", "zh-TW"]\n'
            'files = ["reading.py", "data"]\nnotebook_packages = ["ipywidgets"]\n[limits]\nseconds = 2\n'
        ),
        "checks.py": _CHECKS,
        "lesson.en.md": _LESSON.replace("TITLE", "Counting"),
        "lesson.zh-TW.md": _LESSON.replace("TITLE", "計數"),
        "reading.py": _READING,
        "data/weights.csv": weights,
        "data/settings.json": '{"scale": 2.0}',
        "data/名字.txt": "分數".encode("big5"),
        "data/table.npy": table.getvalue(),
    }
    secret = {"reference.py": _REFERENCE, "kit/tools.py": _MODULE}
    for folder, files in (("assignments", asked), ("solutions", secret)):
        for name, content in files.items():
            path = course / folder / ID / name
            path.parent.mkdir(parents=True, exist_ok=True)
            path.write_bytes(content.encode() if isinstance(content, str) else content)

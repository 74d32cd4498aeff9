"""Each row of `training`, through the real grader. The answers are synthetic."""

import json
import zipfile

import numpy as np
import pytest
from sklearn.datasets import load_digits

from authoring import filled_in
from fenshu.grading.bundle import Bundle
from fenshu.grading.upload import grade_upload
from fenshu.intake.files import File
from fenshu.sandbox.host.sandbox import Sandbox
from fenshu_student.cases.packing import pack_cases
from fenshu_student.values import codec
from running import ROOT

NEIGHBOURS = """
class NearestNeighbour:
    def __init__(self, count):
        self.count, self.memory = count, {}
    def fit(self, X, y):
        self.memory.update(X=X.copy(), y=list(y))
        return "done"
    def predict(self, queries):
        if not self.memory:
            raise RuntimeError("fit first")
        X, y = self.memory["X"], self.memory["y"]
        ranks = (sorted(range(len(y)), key=lambda i: np.linalg.norm(X[i] - query)) for query in queries)
        votes = [[y[i] for i in rank[:self.count]] for rank in ranks]
        return [max(sorted(each), key=each.count) for each in votes]
"""
SHARED = NEIGHBOURS.replace("    def __init__", "    memory = {}\n    def __init__").replace(
    ", self.memory = count, {}", " = count"
)
APPENDS = NEIGHBOURS.replace(
    "X=X.copy(), y=list(y)", "X=[*self.memory.get('X', []), *X], y=[*self.memory.get('y', []), *y]"
)
GRADIENT = """
def numerical_gradient(f, x):
    slopes, places = np.empty_like(x), np.nditer(x, flags=["multi_index"])
    for _ in places:
        at = places.multi_index
        old = x[at]
        x[at] = old + 1e-5
        up = f(x)
        x[at] = old - 1e-5
        slopes[at] = (up - f(x)) / 2e-5
        x[at] = old
    x[...] = 0
    return slopes
"""
LOSS = """
def softmax_loss(W, X, y, reg):
    s = np.einsum("nd,cd->nc", X, W)
    s = s - s.max(1)[:, None]
    p = np.exp(s) / np.exp(s).sum(1)[:, None]
    loss = np.mean(np.log(np.exp(s).sum(1)) - s[range(len(y)), y]) + reg * np.linalg.norm(W) ** 2
    p[range(len(y)), y] -= 1
    dW = sum(np.outer(a, b) for a, b in zip(p, X)) / len(y) + 2 * reg * W
    return [float(loss), dW]
"""
PLOT = """
import matplotlib.pyplot as plt
def plot_losses(a, b):
    figure, axes = plt.subplots(figsize=(4, 2))
    epochs = range(1, len(a) + 1)
    axes.plot(epochs, list(b), "r:", label="驗證")
    axes.plot(epochs, a, marker="o", label="訓練")
    axes.set(xlabel="t", ylabel="L")
    axes.grid()
    figure.legend()
    plt.show()
"""
HOT = "def one_hot(y, C):\n    if not set(y) <= set(range(C)):\n        raise ValueError\n    return y[:, None] == np.arange(C)"
TABLE = """
def class_accuracy(df):
    hits = df.assign(hit=df.label.eq(df.predicted)).groupby("label", sort=False).hit
    return pd.DataFrame({"accuracy": hits.mean(), "count": hits.size().astype(float)}).rename_axis(None)
"""
WAVES = """
def spectrum(x):
    turns = [2 * np.pi * k * np.arange(len(x)) / len(x) for k in range(len(x))]
    return [complex(x @ np.cos(t), -x @ np.sin(t)) for t in turns]
"""
MODEL = """
from types import SimpleNamespace
digits_model = SimpleNamespace(predict=lambda X: [train_y[np.abs(train_x - x).sum(1).argmin()] for x in X])
"""
RIGHT = {
    "squared_distances": "def squared_distances(P, Q):\n    d = P[:, None] - Q\n    return np.einsum('nmd,nmd->nm', d, d).astype(int)",
    "NearestNeighbour": NEIGHBOURS,
    "mean_images": "mean_images = [list(sum(train_x[train_y == c]) / sum(train_y == c)) for c in range(10)]",
    "numerical_gradient": GRADIENT,
    "one_hot": HOT,
    "softmax_loss": LOSS,
    "sgd_step": "def sgd_step(W, g, lr):\n    np.subtract(W, lr * g, out=W)\n    return 'moved'",
    "sample_batch": "def sample_batch(n, size, rng):\n    return np.argsort(rng.random(n))[::-1][:size].tolist()",
    "plot_losses": PLOT,
    "digits_model": MODEL,
    "class_accuracy": TABLE,
    "spectrum": WAVES,
}
ALSO_RIGHT = {
    "squared_distances": "def squared_distances(A, B):\n    a, b = (np.square(each).sum(1) for each in (A, B))\n    return np.add.outer(a, b) - 2 * np.inner(A, B)",
    "NearestNeighbour": NEIGHBOURS.replace(
        "raise RuntimeError", "raise type('NotFitted', (RuntimeError,), {})"
    ),
    "mean_images": "import pandas as pd\nmean_images = pd.DataFrame(train_x).groupby(train_y).mean()",
    "numerical_gradient": GRADIENT.replace("    x[...] = 0\n", ""),
    "sgd_step": "def sgd_step(W, dW, rate):\n    W[:] = W - dW * rate",
    "sample_batch": "def sample_batch(n, size, rng):\n    seen = set()\n    while len(seen) < size:\n        seen.add(rng.integers(n))\n    return seen",
    "plot_losses": "import matplotlib.pyplot as plt\ndef plot_losses(a, b):\n    pd.DataFrame({'a': a, 'b': b}, index=range(1, len(a) + 1)).plot(xlabel='x', ylabel='y')",
    "digits_model": "digits_model = NearestNeighbour(3)\ndigits_model.fit(train_x, train_y)",
    "class_accuracy": "def class_accuracy(r):\n    t = pd.crosstab(r.label, r.predicted == r.label)\n    n = t.sum(axis=1)\n    return pd.DataFrame({'count': n, 'accuracy': t.get(True, 0) / n})",
}
SMALL_SHARE, A_CORNER, MOST, NOTHING = (0.75, 0.95), (0.5, 0.95), (0, 0.5), (0, 0)
HALF, THIRD = (0.5, 0.5), (1 / 3, 1 / 3)
WRONG = {
    "squared_distances": [
        ("def squared_distances(A, B):\n    return [((a - B) ** 2).sum(1) for a in A]", HALF, "loop"),
        (
            "def squared_distances(A, B):\n    return sum((A[:, [d]] - B[:, d]) ** 2 for d in range(A.shape[1]))",
            HALF,
            "loop",
        ),
        (
            "def squared_distances(A, B):\n    return np.apply_along_axis(lambda b: ((A - b) ** 2).sum(1), 1, B).T",
            HALF,
            "loop",
        ),
        (
            "def squared_distances(A, B):\n    return np.linalg.norm(A[:, None] - B, axis=2)",
            NOTHING,
            "squared_distances(",
        ),
    ],
    "NearestNeighbour": [
        (SHARED, SMALL_SHARE, "on the class"),
        (APPENDS, SMALL_SHARE, "second `fit`"),
        (NEIGHBOURS.replace("RuntimeError", "ValueError"), SMALL_SHARE, "RuntimeError"),
        (NEIGHBOURS.replace("sorted(each)", "each"), (0, 0.6), "predict"),
    ],
    "mean_images": [
        ("mean_images = np.array([np.median(train_x[train_y == c], 0) for c in range(10)])", NOTHING, "")
    ],
    "numerical_gradient": [
        (GRADIENT.replace("        x[at] = old\n", ""), MOST, "put back"),
        (GRADIENT.replace("old - 1e-5", "old").replace("2e-5", "1e-5"), MOST, "one side"),
    ],
    "one_hot": [
        (HOT.replace("not set(y) <= set(range(C))", "y.max() >= C"), SMALL_SHARE, "negative"),
        ("def one_hot(y, C):\n    return np.eye(C)[y]", A_CORNER, "ValueError"),
    ],
    "softmax_loss": [
        (LOSS.replace("dW]", "np.zeros_like(W)]"), THIRD, "`loss`"),
        (LOSS.replace("dW]", "None]"), THIRD, "`loss`"),
        (LOSS.replace("float(loss)", "loss + 1"), (2 / 3, 0.75), "`dW`"),
        (LOSS.replace("2 * reg", "reg"), THIRD, "derivative of w²"),
        (LOSS.replace("    s = s - s.max(1)[:, None]\n", ""), A_CORNER, "softmax_loss("),
    ],
    "sgd_step": [
        ("def sgd_step(W, dW, rate):\n    W = W - rate * dW\n    return W", NOTHING, "did not change"),
        ("def sgd_step(W, dW, rate):\n    dW *= rate\n    W -= dW", (0.8, 0.8), "dW"),
    ],
    "sample_batch": [
        ("def sample_batch(n, size, rng):\n    return rng.choice(n, size)", MOST, "twice"),
        ("def sample_batch(n, size, rng):\n    return (rng.integers(n) + np.arange(size)) % n", MOST, ""),
        ("def sample_batch(n, size, rng):\n    return np.random.permutation(n)[:size]", MOST, "seed"),
        ("def sample_batch(n, size, rng):\n    return rng.permutation(max(size, n - 1))[:size]", MOST, ""),
    ],
    "plot_losses": [
        (PLOT.replace("range(1, len(a) + 1)", "range(len(a))"), NOTHING, ""),
        (PLOT.replace("figure.legend()", ""), NOTHING, "legend"),
        (PLOT.replace(', ylabel="L"', ""), NOTHING, "label"),
    ],
    "digits_model": [
        (MODEL.replace("train_x - x", "train_x[:30] - x"), NOTHING, "needs 450"),
        (MODEL.replace("for x in X", "for x in X[:3]"), NOTHING, ""),
    ],
    "class_accuracy": [
        (TABLE.replace('groupby("label"', 'groupby("predicted"'), MOST, "true label"),
        (TABLE.replace("rename_axis(None)", "reset_index()"), NOTHING, "columns"),
    ],
    "spectrum": [
        ("from numpy.fft import fft as quick\ndef spectrum(x):\n    return quick(x)", NOTHING, "numpy.fft"),
        (WAVES.replace("-x @", "x @"), MOST, "opposite sign"),
    ],
}


@pytest.fixture(scope="module")
def grade(training_dist):
    handout = json.loads((training_dist / "student/en/training.ipynb").read_bytes())
    with (
        Bundle.unpacked(training_dist / "autograder.zip") as bundle,
        Sandbox(bundle.equipment, "landlock") as sandbox,
    ):

        def grade_answers(answers):
            result = grade_upload([File("training.ipynb", filled_in(handout, **answers))], bundle, sandbox)
            assert result.status not in ("grader_fault", "rejected"), result.traceback + result.message
            return {question.id: question for question in result.questions}

        yield grade_answers


@pytest.mark.parametrize("answers", [RIGHT, RIGHT | ALSO_RIGHT], ids=["first", "second"])
def test_right_answers_in_other_styles_get_full_marks(grade, answers):
    marks = grade(answers | {"why_regularise": "Small weights carry over to new digits."})
    assert sum(question.points for question in marks.values()) == 100
    assert marks.pop("why_regularise").finding.outcome == "pending"
    assert {
        name: question.finding.text() for name, question in marks.items() if question.score != question.points
    } == {}


@pytest.fixture(scope="module")
def wrong_marks(grade):
    """Upload i holds each question's i-th wrong answer, since one upload for each would be slow."""
    rounds = range(max(map(len, WRONG.values())))
    return [grade({name: rows[i][0] for name, rows in WRONG.items() if i < len(rows)}) for i in rounds]


@pytest.mark.parametrize(("name", "i"), [(name, i) for name, rows in WRONG.items() for i in range(len(rows))])
def test_a_wrong_answer_keeps_its_share_and_is_told_why(wrong_marks, name, i):
    marked, (_, (least, most), said) = wrong_marks[i][name], WRONG[name][i]
    text = marked.public.text() + marked.finding.text()
    assert least * marked.points - 0.01 <= marked.score <= most * marked.points + 0.01, text
    assert marked.finding.outcome not in ("passed", "unattempted") and said in text


def test_a_blank_written_answer_is_not_attempted(wrong_marks):
    assert wrong_marks[0]["why_regularise"].finding.outcome == "unattempted"


def test_the_handout_holds_the_first_1297_digits_and_the_solutions_hold_the_rest(training_dist):
    pixels, labels = load_digits(return_X_y=True)
    with zipfile.ZipFile(training_dist / "training-en.zip") as handout:
        (table,) = [name for name in handout.namelist() if name.endswith(".csv")]
        given = np.loadtxt(handout.read(table).decode().splitlines(), delimiter=",")
        assert not [name for name in handout.namelist() if "held_out" in name]
    kept = np.loadtxt(ROOT / "solutions/training/test_digits.csv", delimiter=",")
    assert len(given) == 1297
    assert np.array_equal(np.vstack([given, kept]), np.column_stack([labels, pixels]))


def test_a_worker_is_sent_the_test_images_and_not_their_labels(training_dist):
    kept = np.loadtxt(ROOT / "solutions/training/test_digits.csv", np.int64, delimiter=",")
    with Bundle.unpacked(training_dist / "autograder.zip") as bundle:
        (checks,) = (checks for checks in bundle.checks if checks.id == "digits_model")
        sent = pack_cases(checks.cases)
    images, labels = kept[:, 1:].tobytes(), kept[:, 0].tobytes()
    assert images in sent and labels not in sent
    assert labels in codec.dumps(checks.judge)

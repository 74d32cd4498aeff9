"""The grader agrees with a real kernel's Run All, on synthetic notebooks composed from students' habits."""

import json
import random

import nbformat
import pytest
from nbformat.v4 import new_code_cell, new_notebook

from kernels import run_all, shown, unzip_handout
from mini import POINTS, zipped

SETUP = 'import numpy as np\nfrom fenshu_student import Grader\ngrader = Grader("mini", language="en")'
FUNCTIONS = {
    "positive_part": ("x", "np.maximum(x, 0) + {}"),
    "positive_total": ("x", "x[x > 0].sum() + {}"),
    "row_means": ("X", "X.mean(1) + {}"),
}
# Each habit leaves the expression that it names at the value V, which is 0 in a right answer. N is a fresh name.
HABITS = [
    ("N", ["N = V"]),
    ("N", ["N = 5", "N = V"]),
    ("N", ["N = V", "# %%time\n# N = 1 - V"]),
    ("N", ["N = V", "'''\nN = 1 - V\n'''"]),
    ("N", ["N = V", "1 / 0\nM = 1"]),
    ("N", ["N = V", "%%timeit -n 1 -r 1\nN = 1 - V"]),
    ("N", ["N = %time V"]),
    ("N", ["%%time\nN = V"]),
    ("N", ["%%capture out\nprint(V)", "N = int(out.stdout)"]),
    ("N", ["V + 0", "N = _"]),
    ("N", ["!echo hello\nN = V"]),
    ("N", ["import asyncio\nawait asyncio.sleep(0)\nN = V"]),
    ("N['k']", ["N = {'k': 7}\nalias = N", "alias['k'] = V"]),
    ("N[0]", ["N = np.full(2, 9.0)", "N.fill(V)"]),
    ("N", ["def setup():\n    global N\n    N = V", "setup()"]),
    ("N", ["globals()['N'] = V"]),
    ("N", ["np.random.seed(7)", "np.random.rand(3)", "N = np.random.randint(1000) * 0 + V"]),
    (
        "N",
        [
            "import random\nrandom.seed(1); a = random.random()\nrandom.seed(1)",
            "N = (random.random() != a) + V",
        ],
    ),
    (
        "N",
        [
            "rng = np.random.default_rng(0)\nA = rng.normal(size=3)",
            "B = rng.normal(size=3)\nN = V + int(A[0] == B[0])",
        ],
    ),
    ("N.zero", ["%%writefile N.py\nzero = 5", "%%writefile -a N.py\nzero = V", "import N"]),
    ("N", ["%%writefile set_N.py\nN = base + V", "base = 0\n%run -i set_N.py"]),
    ("np.load('N/v.npy')", ["import os\nos.makedirs('N', exist_ok=True)\nnp.save('N/v.npy', V)"]),
    (
        "N()",
        ["import shutil\nnp.save('N.npy', V)\nshutil.copy('N.npy', 'N2.npy')\nN = lambda: np.load('N2.npy')"],
    ),
    ("N", ["import matplotlib.pyplot as plt\nfig, (a, b, c) = plt.subplots(1, 3)\nN = c.get_xlim()[0] + V"]),
    (
        "N",
        [
            "%matplotlib inline\nimport matplotlib.pyplot as plt\nplt.plot([1])",
            "N = len(plt.gca().lines) + V",
        ],
    ),
    ("N", ["import matplotlib.pyplot as plt\nplt.title('$x$')\nplt.savefig('N.png')\nN = V"]),
    ("N", ["from PIL import Image\nN = Image.new('L', (2, 2), V).getpixel((0, 0))"]),
    ("N", ["from tqdm.auto import tqdm\nfor N in tqdm([3, V]):\n    pass"]),
    (
        "N.submit(int, V).result()",
        [
            "from concurrent.futures import ThreadPoolExecutor\nN = ThreadPoolExecutor(2)\nN.submit(int).result()"
        ],
    ),
    (
        "N()",
        [
            "from multiprocessing.pool import ThreadPool\ndef N():\n    with ThreadPool(2) as pool:\n        return pool.map(int, [V])[0]"
        ],
    ),
    ("N().v", ["from dataclasses import dataclass\n@dataclass\nclass N:\n    v: int = V"]),
    ("N", ["import pickle\nclass Box:\n    v = V\nN = pickle.loads(pickle.dumps(Box())).v"]),
    ("N", ["N = V if __name__ == '__main__' else 1 - V"]),
    ("N", ["try:\n    import google.colab\n    N = 1 - V\nexcept ImportError:\n    N = V"]),
    ("N", ["N = V\nT = np.ones((3, 3)).T\nmean = linalg = 3"]),
]
SCRATCH = [
    "print(undefined)",
    "np.sum?",
    "def broken(:",
    "%pip --version",
    "x = np.arange(3); x",
    "del nothing",
    "",
]
# The kernel judges by the contract, on inputs of its own.
ORACLE = """
def right(name):
    x, X = np.array([-1.0, 2.0]), np.array([[1.0, 2.0, 6.0], [0.0, 0.0, 3.0]])
    argument, want = {"positive_part": (x, [0, 2]), "positive_total": (x, 2), "row_means": (X, [3, 1])}[name]
    try:
        return bool(np.allclose(globals()[name](argument), want))
    except Exception:
        return False
verdicts = {}
"""


def composed(seed):
    """The habits are dealt out in turn, so that every one of them occurs both in a right and a wrong answer."""
    rng, cells = random.Random(seed), []
    for position, (name, (parameter, body)) in enumerate(FUNCTIONS.items()):
        turn, number = divmod(len(FUNCTIONS) * seed + position, len(HABITS))
        expression, habit = HABITS[number]

        def filled(text, value=str((number + turn) % 2), fresh=f"own_{name}"):
            return text.replace("V", value).replace("N", fresh)

        cells += [*map(filled, habit), rng.choice(SCRATCH)]
        cells.append(f"def {name}({parameter}):\n    return {body.format(filled(expression))}")
        is_checked = rng.random() < 0.6
        if is_checked:
            cells.append(f'grader.check("{name}")')
        if rng.random() < 0.4 and (is_checked or (number + turn) % 2 or turn > 1):
            cells.append(
                rng.choice(
                    [
                        filled("N = 0.5" if expression == "N" else "N_too = 1"),
                        f"def {name}({parameter}):\n    return {body.format(2)}",
                    ]
                )
            )
    return cells


@pytest.mark.parametrize("seed", range(len(HABITS) // len(FUNCTIONS) + 4))
def test_an_answer_has_full_marks_exactly_if_it_is_right_under_run_all(grade, mini_dist, tmp_path, seed):
    cells = [SETUP, *composed(seed)]
    watched = [SETUP + ORACLE]
    for cell in cells[1:]:
        watched.append(
            f"verdicts[{cell[13:-1]}] = right({cell[13:-1]})" if cell.startswith("grader.check") else cell
        )
    report = f"import json; print(json.dumps({{name: verdicts.get(name) or right(name) for name in {list(FUNCTIONS)}}}))"
    folder = unzip_handout(mini_dist / "mini-en.zip", tmp_path).parent
    document = run_all(
        new_notebook(cells=[*map(new_code_cell, [*watched, report])]), folder, allow_errors=True
    )
    in_the_kernel = json.loads(shown(document, report))

    upload = nbformat.writes(new_notebook(cells=[*map(new_code_cell, cells)]))
    marked = grade(zipped({"mini.ipynb": upload}), "work.zip").questions[: len(FUNCTIONS)]
    assert {question.id: question.score == POINTS[question.id] for question in marked} == in_the_kernel, (
        cells,
        marked,
    )
